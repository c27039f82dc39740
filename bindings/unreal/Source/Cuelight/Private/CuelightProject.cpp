#include "CuelightProject.h"
#include "EditorFramework/AssetImportData.h"

void UCuelightProject::PostInitProperties()
{
#if WITH_EDITORONLY_DATA
	if (!HasAnyFlags(RF_ClassDefaultObject))
		AssetImportData = NewObject<UAssetImportData>(this, TEXT("AssetImportData"));
#endif
	Super::PostInitProperties();
}
