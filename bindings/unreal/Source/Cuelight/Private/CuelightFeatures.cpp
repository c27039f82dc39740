#include "CuelightFeatures.h"

#if CUELIGHT_GAME_FEATURES
#include "GameFeaturePluginOperationResult.h"
#include "GameFeaturesSubsystem.h"

void UCuelightFeatures::Acquire(const FString& Name, const std::function<void(const FString&)>& Done)
{
	FString Url;
	// A feature need not be a plugin: it may only group assets.
	if (!UGameFeaturesSubsystem::Get().GetPluginURLByName(Name, Url)) return Done(FString());
	UsersByUrl[Cuelight::ToUtf8(Url)]++;
	UGameFeaturesSubsystem::Get().LoadAndActivateGameFeaturePlugin(
	    Url, FGameFeaturePluginLoadComplete::CreateLambda([Done](const UE::GameFeatures::FResult& Result) {
		    Done(Result.HasError() ? Result.GetError() : FString());
	    }));
}

void UCuelightFeatures::Release(const FString& Name)
{
	FString Url;
	if (!UGameFeaturesSubsystem::Get().GetPluginURLByName(Name, Url)) return;
	int32& Users = UsersByUrl[Cuelight::ToUtf8(Url)];
	if (Users > 0 && --Users == 0) UGameFeaturesSubsystem::Get().DeactivateGameFeaturePlugin(Url);
}
#else
void UCuelightFeatures::Acquire(const FString&, const std::function<void(const FString&)>& Done)
{
	Done(FString());
}

// With no plugins to activate, nothing was counted.
void UCuelightFeatures::Release(const FString&) {}
#endif
