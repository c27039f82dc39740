#pragma once

#include "Engine/World.h"

class AActor : public UObject
{
public:
	template <class T> T* FindComponentByClass() const
	{
		for (const auto& Object : TestObjects)
			if (Object->TestOuter == this && Cast<T>(Object.get())) return Cast<T>(Object.get());
		return nullptr;
	}
	UGameInstance* GetGameInstance() const { return GetWorld()->GetGameInstance(); }
	FVector GetActorLocation() const { return TestLocation; }
	FQuat GetActorQuat() const { return {0, 0, 0, 1}; }
	bool Destroy() { return TestGarbage = true; }
	FVector TestLocation;
};
