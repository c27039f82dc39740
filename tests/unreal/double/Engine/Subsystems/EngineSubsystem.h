#pragma once

#include "UObject/Object.h"

class UEngineSubsystem : public UObject
{
};
