#pragma once

#include <memory>

struct IModuleInterface
{
	virtual ~IModuleInterface() = default;
	virtual void StartupModule() {}
};
struct FDefaultModuleImpl : IModuleInterface
{
};
#define IMPLEMENT_MODULE(Class, Name)                                                                                  \
	void TestStart##Name()                                                                                             \
	{                                                                                                                  \
		std::make_unique<Class>()->StartupModule();                                                                    \
	}
