#pragma once

#include "CuelightTypes.h"
#include "Kismet/BlueprintAsyncActionBase.h"
#include "CuelightWaitForExperience.generated.h"

class UCuelightSubsystem;

UCLASS()
class CUELIGHT_API UCuelightWaitForExperience : public UBlueprintAsyncActionBase
{
	GENERATED_BODY()
public:
	/** Fires on a later tick, once an experience has loaded, unless the world ends first. */
	UFUNCTION(BlueprintCallable, Category = "Cuelight",
	          meta = (BlueprintInternalUseOnly = "true", WorldContext = "WorldContextObject"))
	static UCuelightWaitForExperience* WaitForExperience(UObject* WorldContextObject);
	void Activate() override;

	UPROPERTY(BlueprintAssignable, Category = "Cuelight")
	FCuelightSignal OnReady;

private:
	void Finish();

	TWeakObjectPtr<UCuelightSubsystem> Subsystem;
};
