#pragma once

#include "CoreMinimal.h"
#include <filesystem>
#include <fstream>

struct FFileHelper
{
	static bool LoadFileToArray(TArray<uint8>& Out, const TCHAR* Path)
	{
		std::ifstream File{std::filesystem::path(Path)};
		Out.Test.assign(std::istreambuf_iterator<char>(File), {});
		return File.is_open();
	}
};
