#pragma once

#include "UObject/Object.h"

class UDeveloperSettings : public UObject
{
};
