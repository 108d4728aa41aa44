// A rule, compiled to the form that a kernel evaluates on whole blocks.
#pragma once

#include "cells/block.h"
#include "rule/rule.h"

typedef enum CircuitKind {
    CIRCUIT_LIFE,       // B3/S23 has gates of its own
    CIRCUIT_POLYNOMIAL, // any other rule that only counts
    CIRCUIT_TABLE,      // the rest
} CircuitKind;

enum {
    TERM_COUNT = 9 // a cell has from 0 to 8 live neighbours
};

typedef struct Circuit {
    // The next state is p[0] ^ (alive & p[1]), where each p is a polynomial over GF(2) in the bits
    // of the neighbour count. terms[i][n], all ones or all zeros, multiplies the bits set in n.
    _Alignas(sizeof(Block)) Block terms[2][TERM_COUNT];
    // Rule.next as bits: table[neighborhood % 64] has bit neighborhood / 64.
    uint8_t table[NEIGHBORHOOD_COUNT / 8];
    CircuitKind kind;
} Circuit;

void circuit_compile(Circuit *circuit, const Rule *rule);
