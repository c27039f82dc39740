#pragma once

#include "Components/ActorComponent.h"
#include "CuelightNative.h"
#include "CuelightPlayerComponent.generated.h"

/** The game mode adds it to each player controller. It tells the server what that client has loaded. */
UCLASS()
class CUELIGHT_API UCuelightPlayerComponent : public UActorComponent
{
	GENERATED_BODY()
public:
	UCuelightPlayerComponent();
	void BeginPlay() override;
	void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

	/** Empty on a client. */
	cue::Player Player;

private:
	UFUNCTION(Server, Reliable)
	void ServerReport(const TArray<uint8>& Report);
	void ServerReport_Implementation(const TArray<uint8>& Report);
	void ReportChanges();

	std::vector<uint8> Reported;
};
