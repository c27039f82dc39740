#include "CuelightWaitForExperience.h"
#include "CuelightSubsystem.h"

UCuelightWaitForExperience* UCuelightWaitForExperience::WaitForExperience(UObject* WorldContextObject)
{
	UCuelightWaitForExperience* Node = NewObject<UCuelightWaitForExperience>();
	Node->Subsystem = UCuelightSubsystem::Find(WorldContextObject);
	if (Node->Subsystem.IsValid()) Node->RegisterWithGameInstance(WorldContextObject);
	return Node;
}

void UCuelightWaitForExperience::Activate()
{
	if (!Subsystem.IsValid()) return Finish();
	Subsystem->OnWorldEnded.AddUObject(this, &ThisClass::Finish);
	Subsystem->WhenLoaded([Node = TWeakObjectPtr<ThisClass>(this)] {
		if (!Node.IsValid()) return;
		Node->OnReady.Broadcast();
		Node->Finish();
	});
}

void UCuelightWaitForExperience::Finish()
{
	if (Subsystem.IsValid()) Subsystem->OnWorldEnded.RemoveAll(this);
	SetReadyToDestroy();
}
