// The stepper: takes a tile map through generations, on one thread or several.
#pragma once

#include "life/kernel/kernel.h"
#include "life/lender.h"
#include "life/tiles/tilemap.h"

typedef struct Stepper Stepper;

// The tile map must outlive it. It needs a rule before it steps.
Stepper *stepper_create(TileMap *map, Kernel kernel, int threads, ThreadLender lender);
void stepper_destroy(Stepper *stepper);
size_t stepper_memory_bytes(const Stepper *stepper);
// About what the next generation will take, in a meter's units.
double stepper_effort(const Stepper *stepper);

// `generation` is the present one.
void stepper_set_rule(Stepper *stepper, const Rule *rule, int64_t generation);
// One generation. It keeps the threads that it borrows.
void stepper_step(Stepper *stepper);
// Sends them back.
void stepper_rest(Stepper *stepper);
