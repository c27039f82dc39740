#pragma once

#include "CoreMinimal.h"

struct FPlatformTime
{
	static uint64 Cycles64() { return 7; }
};
