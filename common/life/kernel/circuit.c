// Compiles a rule for the kernels.
#include "life/kernel/circuit.h"

#include <string.h>

// Turns a function's values into the coefficients of its polynomial over GF(2). Each is the parity
// of the function over all subsets of the term's bits.
static void fit_polynomial(bool *values, unsigned count) {
    for (unsigned bit = 1; bit < count; bit *= 2)
        for (unsigned term = 0; term < count; term++)
            if (term & bit)
                values[term] ^= values[term ^ bit];
}

static void fit_counts(Block terms[TERM_COUNT], unsigned true_counts) {
    bool values[TERM_COUNT];
    for (unsigned count = 0; count < TERM_COUNT; count++)
        values[count] = true_counts >> count & 1;
    fit_polynomial(values, TERM_COUNT);
    for (unsigned term = 0; term < TERM_COUNT; term++)
        memset(&terms[term], values[term] ? 0xFF : 0, sizeof terms[term]);
}

// Spoils `next`.
static void fill_table(Table *table, bool next[NEIGHBORHOOD_COUNT]) {
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++)
        table->bits[cells % 64] |= next[cells] << cells / 64;
    fit_polynomial(next, NEIGHBORHOOD_COUNT);
    for (unsigned term = 0; term < NEIGHBORHOOD_COUNT; term++)
        table->terms[term / 4] |= next[term] << term % 4;
}

void circuit_compile(Circuit *circuit, const Rule *rule, int64_t generation) {
    *circuit = (Circuit){
        .variant = {CIRCUIT_TABLE, rule->neighborhood, rule->states > 2},
        .age_bits = age_bits_for(rule->states),
        .last_age = rule->states - 2,
    };
    bool next[NEIGHBORHOOD_COUNT];
    unsigned birth = 0;
    unsigned survival = 0;
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++) {
        next[cells] = rule_lives_next(rule, cells, generation & 1);
        *(cells & NEIGHBORHOOD_CENTER ? &survival : &birth) |=
            next[cells] << __builtin_popcount(cells & neighborhood_mask(rule->neighborhood));
    }
    if (!rule->totalistic) {
        fill_table(&circuit->table, next);
        return;
    }

    bool is_life = birth == 1 << 3 && survival == (1 << 2 | 1 << 3) &&
                   rule->neighborhood == NEIGHBORHOOD_MOORE && rule->states == 2;
    circuit->variant.kind = is_life ? CIRCUIT_LIFE : CIRCUIT_POLYNOMIAL;
    fit_counts(circuit->terms[0], birth);
    fit_counts(circuit->terms[1], birth ^ survival);
}
