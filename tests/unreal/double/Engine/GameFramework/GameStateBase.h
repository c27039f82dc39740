#pragma once

#include "GameFramework/Actor.h"

class AGameStateBase : public AActor
{
};
