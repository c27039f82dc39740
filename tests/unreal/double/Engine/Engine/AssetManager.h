#pragma once

#include "Engine/StreamableManager.h"

struct UAssetManager
{
	static FStreamableManager& GetStreamableManager() { return *GetMutableDefault<FStreamableManager>(); }
};
