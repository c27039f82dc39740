#pragma once

#include "CoreMinimal.h"

struct FPaths
{
	static FString GetPath(const FString& Path) { return Path.Test.substr(0, Path.Test.rfind('/')).c_str(); }
	static FString GetCleanFilename(const FString& Path) { return Path.Test.substr(Path.Test.rfind('/') + 1).c_str(); }
};
