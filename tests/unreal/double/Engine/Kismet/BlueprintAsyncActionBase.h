#pragma once

#include "UObject/Object.h"

class UBlueprintAsyncActionBase : public UObject
{
public:
	virtual void Activate() {}
	void RegisterWithGameInstance(const UObject*) { TestKept = true; }
	void SetReadyToDestroy() { TestKept = false; }
	bool TestKept = false;
};
