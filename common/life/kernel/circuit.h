// A rule, compiled to the form that a kernel evaluates on whole blocks.
#pragma once

#include "cells/block.h"
#include "life/kernel/table.h"

typedef enum CircuitKind {
    CIRCUIT_LIFE,       // two-state B3/S23 has gates of its own
    CIRCUIT_POLYNOMIAL, // any other rule that only counts
    CIRCUIT_TABLE,      // the rest
} CircuitKind;

enum {
    TERM_COUNT = 9 // a cell has from 0 to 8 live neighbours
};

// What chooses a kernel's code. Where its members are constants, the other code folds away.
typedef struct Variant {
    CircuitKind kind;
    Neighborhood neighborhood;
    bool has_ages;
} Variant;

#define VARIANT_LIFE ((Variant){CIRCUIT_LIFE, NEIGHBORHOOD_MOORE, false})
#define VARIANT_POLYNOMIAL(neighborhood) ((Variant){CIRCUIT_POLYNOMIAL, neighborhood, false})

typedef struct Circuit {
    // The next state is p[0] ^ (alive & p[1]), where each p is a polynomial over GF(2) in the bits
    // of the neighbour count. terms[i][n], all ones or all zeros, multiplies the bits set in n.
    _Alignas(sizeof(Block)) Block terms[2][TERM_COUNT];
    Table table;
    Variant variant;
    int age_bits;
    int last_age; // after which a cell is dead
} Circuit;

// For the step from `generation`. No circuit gives birth to a cell that has no live neighbour.
void circuit_compile(Circuit *circuit, const Rule *rule, int64_t generation);
