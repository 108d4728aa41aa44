// The welcome scene: guns, ships, oscillators and still lifes that run for ever within its bounds.
#pragma once

#include "life/world.h"

#define DEMO_PERIOD 120

// Paints it around the origin of a world that runs B3/S23.
void demo_paint(World *world);
