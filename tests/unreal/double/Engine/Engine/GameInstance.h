#pragma once

#include "UObject/Object.h"

class ULocalPlayer;
class UGameInstance : public UObject
{
public:
	UWorld* GetWorld() const override { return TestWorld; }
	template <class T> T* GetSubsystem() const { return Cast<T>(TestSubsystem); }
	const TArray<ULocalPlayer*>& GetLocalPlayers() const { return TestPlayers; }
	UWorld* TestWorld = nullptr;
	UObject* TestSubsystem = nullptr;
	TArray<ULocalPlayer*> TestPlayers;
};
