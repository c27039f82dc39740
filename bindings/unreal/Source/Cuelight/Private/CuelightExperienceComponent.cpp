#include "CuelightExperienceComponent.h"
#include "CuelightGameMode.h"
#include "CuelightSubsystem.h"
#include "Engine/World.h"
#include "Net/UnrealNetwork.h"

UCuelightExperienceComponent::UCuelightExperienceComponent()
{
	SetIsReplicatedByDefault(true);
}

void UCuelightExperienceComponent::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(UCuelightExperienceComponent, Message);
}

void UCuelightExperienceComponent::BeginPlay()
{
	if (UCuelightSubsystem* Subsystem = UCuelightSubsystem::Find(this))
	{
		Subsystem->Enter(this);
		Experiences = Subsystem->GetStage().experiences();
	}
	Super::BeginPlay();
	// The first message may have come before play began.
	if (GetWorld()->GetNetMode() == NM_Client) OnRep_Message();
}

void UCuelightExperienceComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	if (UCuelightSubsystem* Subsystem = UCuelightSubsystem::Find(this)) Subsystem->Leave(this);
	Super::EndPlay(EndPlayReason);
}

void UCuelightExperienceComponent::OnRep_Message()
{
	const UCuelightSubsystem* Subsystem = UCuelightSubsystem::Find(this);
	if (Subsystem && HasBegunPlay()) Subsystem->Succeeded(Experiences.receive(Cuelight::ToBytes(Message)));
}

void UCuelightExperienceComponent::BindAction(const FString& Type, FCuelightHandler Run, FCuelightHandler Undo)
{
	Actions[Cuelight::ToUtf8(Type)] = {MoveTemp(Run), MoveTemp(Undo)};
}

bool UCuelightExperienceComponent::LoadExperience(const FString& Id, const FString& Options)
{
	const UCuelightSubsystem* Subsystem = UCuelightSubsystem::Find(this);
	return Subsystem && Subsystem->Succeeded(
	                        Subsystem->GetStage().experiences().load(Cuelight::ToUtf8(Id), Cuelight::ToUtf8(Options)));
}

bool UCuelightExperienceComponent::ShouldShowLoadingScreen(double& Progress) const
{
	const cue::Result<cue::ExperienceStatus> Status = Experiences.status();
	Progress = Status->progress;
	return !HasBegunPlay() || Status->loading_screen != CUE_WAIT_NONE;
}

std::function<void()> UCuelightExperienceComponent::Perform(const cue::Request& Request)
{
	if (Request.kind == CUE_REQUEST_START_PLAYER)
	{
		if (ACuelightGameMode* Mode = GetWorld()->GetAuthGameMode<ACuelightGameMode>())
			return Mode->StartPlayer(Request);
		(void)Request.fail("the game mode is not a CuelightGameMode");
		return nullptr;
	}
	const auto Found = Actions.find(std::string(Request.name));
	if (Found == Actions.end())
	{
		(void)Request.fail("no handler is bound to this type of action");
		return nullptr;
	}
	// Copied, since a handler may bind another in its place.
	const auto Handlers = Found->second;
	const FCuelightCommand Action = FCuelightCommand::From(Request.name, {}, Request.args);
	Handlers.first.ExecuteIfBound(Action);
	(void)Request.complete();
	return [Undo = Handlers.second, Action] { Undo.ExecuteIfBound(Action); };
}

void UCuelightExperienceComponent::Notice(const CueEvent& Event)
{
	if (Event.kind == CUE_EVENT_EXPERIENCE_MESSAGE || Event.kind == CUE_EVENT_LOST)
	{
		if (GetWorld()->GetNetMode() != NM_Client) Message = Cuelight::ToArray(Experiences.message());
	}
	else if (Event.kind == CUE_EVENT_EXPERIENCE_LOADED)
	{
		OnLoaded.Broadcast(Cuelight::ToEngine(Experiences.status()->current));
	}
	else if (Event.kind == CUE_EVENT_EXPERIENCE_FAILED)
	{
		const FString Failure = Cuelight::ToEngine(Experiences.failure());
		UE_LOG(LogCuelight, Error, TEXT("%s"), *Failure);
		OnFailed.Broadcast(Failure);
	}
}
