#include "CuelightAcquireCamera.h"
#include "CuelightCameraManager.h"
#include "CuelightDialogueComponent.h"
#include "CuelightFactory.h"
#include "CuelightPlayerComponent.h"
#include "CuelightSettings.h"
#include "CuelightWaitForExperience.h"
#include "Engine/StreamableManager.h"
#include "Game.h"
#include "GameFeaturesSubsystem.h"
#include "HAL/PlatformProcess.h"
#include "Logging/MessageLog.h"
#include "Misc/FileHelper.h"
#include <cstdio>
#include <cstdlib>

#define EXPECT(Condition) Expect(Condition, #Condition, __LINE__)
static void Expect(bool bHolds, const char* Text, int Line)
{
	if (bHolds) return;
	std::fprintf(stderr, "Tests.cpp:%d: expected %s\n", Line, Text);
	std::exit(1);
}

void TestStartCuelight();

// The network: it carries the client's call to the server's copy of the component.
static UCuelightPlayerComponent* ServerEnd = nullptr;
void UCuelightPlayerComponent::ServerReport(const TArray<uint8>& Report)
{
	ServerEnd->ServerReport_Implementation(Report);
}

static UCuelightProject* Import(const TCHAR* Path)
{
	bool bCancelled = false;
	return Cast<UCuelightProject>(NewObject<UCuelightFactory>()->FactoryCreateFile(nullptr, nullptr, {}, RF_NoFlags,
	                                                                               Path, nullptr, nullptr, bCancelled));
}

static void ImportsAsCuelDoes(const char* Baked)
{
	TArray<uint8> Wanted;
	EXPECT(FFileHelper::LoadFileToArray(Wanted, *Cuelight::ToEngine(Baked)));
	UCuelightProject* Project = Import(u"examples/lantern/lantern.cueproj");
	EXPECT(Project && Project->Pack.Test == Wanted.Test);
	auto* Factory = NewObject<UCuelightFactory>();
	EXPECT(Factory->Reimport(Project) == EReimportResult::Succeeded && Project->TestDirty);
	const FString Broken = u"tests/unreal/project/broken.cueproj";
	Factory->SetReimportPaths(Project, {&Broken, 1});
	EXPECT(Factory->Reimport(Project) == EReimportResult::Failed && Project->Pack.Test == Wanted.Test);
	EXPECT(FMessageLog::TestErrors[0].Test.starts_with(u"broken.cueproj:2:"));
	EXPECT(!Import(*Broken) && !Import(u"absent.cueproj"));
}

static void PlaysDialogue()
{
	FGame Game(NM_Standalone), Other(NM_Standalone);
	auto* Dialogue = NewObject<UCuelightDialogueComponent>(Game.World);
	std::u16string Seen;
	int32 Held = 0;
	Dialogue->BindFunction(u"luck", {[&](auto&) { Dialogue->AnswerInteger(7); }});
	Dialogue->OnLine.TestAdd([&](auto& Line) { Seen = Line.Who.Test + u":" + Line.Text.Test; });
	Dialogue->OnChoice.TestAdd([&](auto& Options) { Seen = Options[1].Text.Test; });
	Dialogue->OnCommand.TestAdd([&](auto& Command) {
		Seen = Command.Arguments.Test.at(u"name").Text.Test;
		Held = Dialogue->Hold();
	});
	EXPECT(Dialogue->Play(u"talk") && Seen == u"미나:Café 🏮 7");
	Dialogue->Next();
	Game.Tick();
	EXPECT(Seen == u"bell");
	Dialogue->ReleaseHold(Held);
	Game.Tick();
	Dialogue->Next();
	EXPECT(Seen == u"Go" && Dialogue->Choose(0));
	Game.World->TestPaused = true;
	Game.Tick();
	Other.Tick();
	EXPECT(Seen == u"Go");
	Game.World->TestPaused = false;
	Game.Tick();
	EXPECT(Seen == u":Stayed.");
	Dialogue->OnLine.TestAdd([&](auto&) { Dialogue->Stop(); });
	EXPECT(Dialogue->Play(u"talk") && !Dialogue->IsPlaying());
	FCuelightValue Coins;
	Coins.Integer = 9;
	EXPECT(Game.Subsystem->SetVariable(u"coins", Coins));
	EXPECT(Other.Subsystem->GetVariable(u"coins", Coins) && Coins.Integer == 2);
	Game.Close();
	Dialogue->EndPlay(EEndPlayReason::LevelTransition);
	Game.Open(NM_Standalone);
	EXPECT(Game.Subsystem->GetVariable(u"coins", Coins) && Coins.Integer == 9);
}

static void SharesTheCamera()
{
	FGame Game(NM_Standalone);
	auto* Camera = NewObject<ACuelightCameraManager>(Game.World);
	Camera->TestController = Game.Join(true);
	Camera->TestViewTarget.Location.X = 5;
	const auto Shown = [&] {
		Camera->UpdateCamera(1);
		Game.Tick();
		Camera->UpdateCamera(1);
		return Camera->TestCache.Location.X;
	};
	EXPECT(Shown() == 5);
	auto* Boss = NewObject<AActor>(Game.World);
	Boss->TestLocation.X = 100;
	Game.Subsystem->SetShotTarget(u"boss", Boss);
	auto* First = UCuelightAcquireCamera::AcquireCamera(Boss);
	auto* Second = UCuelightAcquireCamera::AcquireCamera(Camera);
	std::string Seen;
	First->OnEnded.TestAdd([&] { Seen += "ended "; });
	Second->OnGranted.TestAdd([&] { Seen += "granted "; });
	First->Activate();
	Second->Activate();
	EXPECT(First->ShowShot(u"", u"boss", {-10, 0, 0}) && Shown() == 90 && Seen.empty());
	Boss->Destroy();
	Game.Tick();
	EXPECT(Seen == "ended granted " && !First->TestKept);
	Second->OnPaused.TestAdd([&] { Seen = "paused "; });
	Second->OnResumed.TestAdd([&] { Seen += "resumed"; });
	auto* Override = UCuelightAcquireCamera::AcquireCamera(Camera, CUE_PRIORITY_ALWAYS_OVERRIDE);
	Override->Activate();
	Game.Tick();
	Override->Release();
	Game.Tick();
	EXPECT(Seen == "paused resumed" && Second->TestKept);
	Game.Close();
	EXPECT(!Second->TestKept && Shown() == 5);
}

static void TravelsAndRestores()
{
	FGame Game(NM_Standalone, u"?Experience=Haunted");
	APlayerController* Player = Game.Join(true);
	int Ready = 0, Failed = 0;
	auto* Wait = UCuelightWaitForExperience::WaitForExperience(Player);
	Wait->OnReady.TestAdd([&] { Ready++; });
	Wait->Activate();
	FStreamableHandle::TestSlow = true;
	Game.Tick();
	double Progress = 0;
	EXPECT(!Player->GetPawn() && !Ready && !Game.Mode->PlayerCanRestart_Implementation(Player) &&
	       Game.Manager->ShouldShowLoadingScreen(Progress));
	FStreamableHandle::TestSlow = false;
	Game.Tick();
	EXPECT(Ready == 1 && !Wait->TestKept && Game.Huds == 1 && Player->GetPawn()->TestClassPath.Test == u"/Game/Ghost");
	const int Made = FStreamableHandle::TestMade;
	UCuelightExperienceComponent* Old = Game.Manager;
	Game.Close();
	EXPECT(Game.Huds == 0 && !Player->GetPawn() && FStreamableHandle::TestHeld == 1);
	Player->FindComponentByClass<UCuelightPlayerComponent>()->EndPlay(EEndPlayReason::LevelTransition);
	Game.Open(NM_Standalone);
	Old->EndPlay(EEndPlayReason::LevelTransition);
	Game.Tick();
	EXPECT(Game.Huds == 1 && FStreamableHandle::TestMade == Made && LogCuelight == 0);
	Game.Manager->OnFailed.TestAdd([&](auto&) { Failed++; });
	for (const TCHAR* Id : {u"NoAsset", u"NoFeature"})
	{
		EXPECT(Game.Manager->LoadExperience(Id, u""));
		Game.Tick();
	}
	EXPECT(Failed == 2 && Game.Huds == 1 && FStreamableHandle::TestHeld == 1 &&
	       UGameFeaturesSubsystem::Get().TestActive.size() == 1);
}

static void WaitsForTheClient()
{
	FGame Server(NM_DedicatedServer);
	APlayerController* Player = Server.Join(false);
	ServerEnd = Player->FindComponentByClass<UCuelightPlayerComponent>();
	Server.Tick();
	EXPECT(Server.Huds == 1 && !Player->GetPawn());
	{
		FGame Client(NM_Client);
		NewObject<UCuelightPlayerComponent>(Client.World)->BeginPlay();
		const auto Exchange = [&] {
			for (int Round = 0; Round < 3; Round++)
			{
				Client.Manager->Message = Server.Manager->Message;
				Client.Manager->OnRep_Message();
				Client.Tick();
				Server.Tick();
			}
		};
		Exchange();
		EXPECT(Client.Huds == 1 && Player->GetPawn()->TestClassPath.Test == u"/Game/Walker");
		EXPECT(Server.Manager->LoadExperience(u"Haunted", u""));
		Exchange();
		EXPECT(Player->GetPawn()->TestClassPath.Test == u"/Game/Ghost");
		Client.Close();
		Client.Open(NM_Client);
		Exchange();
		EXPECT(Client.Huds == 1);
	}
	EXPECT(UGameFeaturesSubsystem::Get().TestActive.contains(u"Core"));
}

int main(int Count, char** Arguments)
{
	EXPECT(Count == 2);
	TestStartCuelight();
	EXPECT(FPlatformProcess::TestLoaded.Test.ends_with(u"lib/windows-x64/cuelight.dll"));
	ImportsAsCuelDoes(Arguments[1]);
	GetMutableDefault<UCuelightSettings>()->Project.Test = Import(u"tests/unreal/project/game.cueproj");
	PlaysDialogue();
	SharesTheCamera();
	WaitsForTheClient();
	TravelsAndRestores();
	EXPECT(FStreamableHandle::TestHeld == 0 && UGameFeaturesSubsystem::Get().TestActive.empty());
	// Objects outlive their stages here, as they do until the engine collects them.
	TestObjects.clear();
	std::puts("The Unreal plugin passed against the double.");
}
