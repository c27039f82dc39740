#pragma once

#include "GameFramework/Pawn.h"

class ULocalPlayer;
class AController : public AActor
{
public:
	APawn* GetPawn() const { return TestPawn.Get(); }
	TWeakObjectPtr<APawn> TestPawn;
};
class APlayerController : public AController
{
public:
	ULocalPlayer* GetLocalPlayer() const { return TestLocal; }
	ULocalPlayer* TestLocal = nullptr;
};
