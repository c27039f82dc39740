#pragma once

#include "CoreMinimal.h"

struct FPlatformProcess
{
	static inline FString TestLoaded;
	static void* GetDllHandle(const TCHAR* Path) { return &(TestLoaded = Path); }
};
