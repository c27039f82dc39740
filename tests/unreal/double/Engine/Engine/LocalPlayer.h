#pragma once

class ULocalPlayer
{
};
