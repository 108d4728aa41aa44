// The stepper: takes a field through generations, on one thread or several.
#pragma once

#include "life/field.h"
#include "life/kernel.h"
#include "life/pool.h"

typedef struct Stepper {
    Program program;
    Kernel kernel;
    Field *field;
    int thread_limit;
    int pool_size;
    Pool *pool;           // started when first needed
    struct Share *shares; // one for each thread
    uint64_t steps;
    uint64_t next_sort_step;
    size_t due_blocks; // at the last sweep
} Stepper;

void stepper_init(Stepper *stepper, Field *field, Kernel kernel, int threads);
void stepper_free(Stepper *stepper);

// One generation.
void stepper_step(Stepper *stepper);
