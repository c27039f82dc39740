#pragma once

#include "CuelightNative.h"
#include "Subsystems/EngineSubsystem.h"
#include "CuelightFeatures.generated.h"

/** Game Feature plugins are active for the whole process, so their users are counted across game instances. */
UCLASS()
class UCuelightFeatures : public UEngineSubsystem
{
	GENERATED_BODY()
public:
	/** Done is given why it failed, or nothing. Either way, call Release once. */
	void Acquire(const FString& Name, const std::function<void(const FString&)>& Done);
	void Release(const FString& Name);

private:
	std::map<std::string, int32> UsersByUrl;
};
