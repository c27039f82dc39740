#include "CuelightPlayerComponent.h"
#include "CuelightSubsystem.h"
#include "Engine/World.h"

UCuelightPlayerComponent::UCuelightPlayerComponent()
{
	SetIsReplicatedByDefault(true);
}

void UCuelightPlayerComponent::BeginPlay()
{
	Super::BeginPlay();
	UCuelightSubsystem* Subsystem = UCuelightSubsystem::Find(this);
	if (Subsystem && GetWorld()->GetNetMode() == NM_Client)
		Subsystem->OnTicked.AddUObject(this, &ThisClass::ReportChanges);
}

void UCuelightPlayerComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	if (UCuelightSubsystem* Subsystem = UCuelightSubsystem::Find(this)) Subsystem->OnTicked.RemoveAll(this);
	Player.reset();
	Super::EndPlay(EndPlayReason);
}

void UCuelightPlayerComponent::ReportChanges()
{
	const UCuelightSubsystem* Subsystem = UCuelightSubsystem::Find(this);
	if (!Subsystem) return;
	const std::vector<uint8> Latest = Subsystem->GetStage().experiences().message();
	if (std::exchange(Reported, Latest) != Latest && !Latest.empty()) ServerReport(Cuelight::ToArray(Latest));
}

void UCuelightPlayerComponent::ServerReport_Implementation(const TArray<uint8>& Report)
{
	const UCuelightSubsystem* Subsystem = UCuelightSubsystem::Find(this);
	if (Subsystem && Player) Subsystem->Succeeded(Player.receive(Cuelight::ToBytes(Report)));
}
