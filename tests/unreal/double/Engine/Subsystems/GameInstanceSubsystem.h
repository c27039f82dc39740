#pragma once

#include "UObject/Object.h"

class UGameInstance;
struct FSubsystemCollectionBase
{
};
class UGameInstanceSubsystem : public UObject
{
public:
	virtual void Initialize(FSubsystemCollectionBase&) {}
	virtual void Deinitialize() {}
	UGameInstance* GetGameInstance() const { return TestInstance; }
	UGameInstance* TestInstance = nullptr;
};
