#pragma once

#include "CoreMinimal.h"
#include <filesystem>

struct FTCHARToUTF8
{
	std::string Test;
	FTCHARToUTF8(const TCHAR* Text, int32 Count) : Test(std::filesystem::path(Text, Text + Count).string()) {}
	const char* Get() const { return Test.data(); }
	int32 Length() const { return static_cast<int32>(Test.size()); }
};
struct FUTF8ToTCHAR
{
	std::u16string Test;
	FUTF8ToTCHAR(const char* Text, int32 Count) : Test(std::filesystem::path(Text, Text + Count).u16string()) {}
	const TCHAR* Get() const { return Test.data(); }
	int32 Length() const { return static_cast<int32>(Test.size()); }
};
