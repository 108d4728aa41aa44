// A rule's outcome for each 3x3 square, in the two forms that the kernels look it up in.
#pragma once

#include "rule/rule.h"

typedef struct Table {
    // bits[square % 64] has bit square / 64.
    uint8_t bits[NEIGHBORHOOD_COUNT / 8];
    // A polynomial over GF(2) in the nine cells. The product of those that are set in n is one of
    // its terms if terms[n / 4] has bit n % 4.
    uint8_t terms[NEIGHBORHOOD_COUNT / 4];
} Table;
