#pragma once

#include "CoreMinimal.h"

struct IPlugin
{
	FString GetBaseDir() const { return u"Plugin"; }
};
struct IPluginManager
{
	static IPluginManager Get() { return {}; }
	TSharedPtr<IPlugin> FindPlugin(const FString&) { return {std::make_shared<IPlugin>()}; }
};
