#pragma once

#include "UObject/Object.h"

class FFeedbackContext;
class UFactory : public UObject
{
public:
	virtual UObject* FactoryCreateFile(UClass*, UObject*, FName, EObjectFlags, const FString&, const TCHAR*,
	                                   FFeedbackContext*, bool&) = 0;
	UClass* SupportedClass = nullptr;
	bool bCreateNew = true, bEditorImport = false;
	TArray<FString> Formats;
};
