#pragma once

#include "CoreMinimal.h"
#include "UObject/Object.h"
#include "CuelightProject.generated.h"

class UAssetImportData;

/** A baked .cueproj. */
UCLASS(BlueprintType)
class CUELIGHT_API UCuelightProject : public UObject
{
	GENERATED_BODY()
public:
	void PostInitProperties() override;

	UPROPERTY()
	TArray<uint8> Pack;

#if WITH_EDITORONLY_DATA
	UPROPERTY(VisibleAnywhere, Instanced, Category = "Import")
	TObjectPtr<UAssetImportData> AssetImportData;
#endif
};
