#pragma once

#include "Components/ActorComponent.h"
#include "CuelightTypes.h"
#include "CuelightExperienceComponent.generated.h"

/** On the game state: runs one world's actions, and carries its experience to the clients. */
UCLASS(ClassGroup = (Cuelight), meta = (BlueprintSpawnableComponent))
class CUELIGHT_API UCuelightExperienceComponent : public UActorComponent
{
	GENERATED_BODY()
public:
	UCuelightExperienceComponent();
	void BeginPlay() override;
	void EndPlay(const EEndPlayReason::Type EndPlayReason) override;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override;

	/** Call it in BeginPlay. An action whose type is not bound fails the load. */
	UFUNCTION(BlueprintCallable, Category = "Cuelight")
	void BindAction(const FString& Type, FCuelightHandler Run, FCuelightHandler Undo);
	/** Switches in place. */
	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly, Category = "Cuelight")
	bool LoadExperience(const FString& Id, const FString& Options);
	UFUNCTION(BlueprintPure, Category = "Cuelight")
	bool ShouldShowLoadingScreen(double& Progress) const;

	/** The text is the experience's id. */
	UPROPERTY(BlueprintAssignable, Category = "Cuelight")
	FCuelightTextSignal OnLoaded;
	UPROPERTY(BlueprintAssignable, Category = "Cuelight")
	FCuelightTextSignal OnFailed;

	/** Answers a request to run an action or start a player, and gives what undoes it, if it succeeded. */
	std::function<void()> Perform(const cue::Request& Request);
	void Notice(const CueEvent& Event);

private:
	UFUNCTION()
	void OnRep_Message();

	UPROPERTY(ReplicatedUsing = OnRep_Message)
	TArray<uint8> Message;

	std::map<std::string, std::pair<FCuelightHandler, FCuelightHandler>> Actions;
	cue::Experiences Experiences;
};
