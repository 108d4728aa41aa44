// Compiles a rule for the kernels.
#include "life/kernel/circuit.h"

#include <string.h>

// A term's coefficient is the parity of the function over all subsets of the term's bits.
static void fit_polynomial(Block terms[TERM_COUNT], unsigned true_counts) {
    for (unsigned term = 0; term < TERM_COUNT; term++) {
        unsigned parity = 0;
        for (unsigned count = 0; count <= term; count++)
            if ((count & ~term) == 0)
                parity ^= true_counts >> count & 1;
        memset(&terms[term], parity ? 0xFF : 0, sizeof terms[term]);
    }
}

bool circuit_alternates(const Rule *rule) {
    return rule->next[0] && !rule->next[NEIGHBORHOOD_COUNT - 1];
}

// Whether a B0 rule's background is alive. The cells that differ from it are the ones that we keep.
static bool is_inverted(const Rule *rule, bool is_odd) {
    return circuit_alternates(rule) ? is_odd : rule->next[0];
}

static bool lives_next(const Rule *rule, bool is_odd, unsigned cells) {
    unsigned flips = is_inverted(rule, is_odd) ? NEIGHBORHOOD_COUNT - 1 : 0;
    return rule->next[cells ^ flips] != is_inverted(rule, !is_odd);
}

void circuit_compile(Circuit *circuit, const Rule *rule, int64_t generation) {
    *circuit = (Circuit){
        .variant = {CIRCUIT_TABLE, rule->neighborhood, rule->states > 2},
        .age_bits = age_bits_for(rule->states),
        .last_age = rule->states - 2,
    };
    unsigned birth = 0;
    unsigned survival = 0;
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++) {
        unsigned lives = lives_next(rule, generation & 1, cells);
        circuit->table[cells % 64] |= lives << cells / 64;
        *(cells & NEIGHBORHOOD_CENTER ? &survival : &birth) |=
            lives << __builtin_popcount(cells & neighborhood_mask(rule->neighborhood));
    }
    if (!rule->totalistic)
        return;

    bool is_life = birth == 1 << 3 && survival == (1 << 2 | 1 << 3) &&
                   rule->neighborhood == NEIGHBORHOOD_MOORE && rule->states == 2;
    circuit->variant.kind = is_life ? CIRCUIT_LIFE : CIRCUIT_POLYNOMIAL;
    fit_polynomial(circuit->terms[0], birth);
    fit_polynomial(circuit->terms[1], birth ^ survival);
}
