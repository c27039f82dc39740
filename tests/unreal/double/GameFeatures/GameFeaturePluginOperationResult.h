#pragma once

#include "CoreMinimal.h"

namespace UE::GameFeatures
{
struct FResult
{
	FString Test;
	bool HasError() const { return !Test.IsEmpty(); }
	FString GetError() const { return Test; }
};
} // namespace UE::GameFeatures
