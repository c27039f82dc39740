#pragma once

#include "UObject/Object.h"

class UAssetImportData : public UObject
{
public:
	void Update(const FString& Path) { Test = Path; }
	void UpdateFilenameOnly(const FString& Path) { Test = Path; }
	FString GetFirstFilename() const { return Test; }
	void ExtractFilenames(TArray<FString>& Out) const { Out.Add(Test); }
	FString Test;
};
