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

void circuit_compile(Circuit *circuit, const Rule *rule) {
    *circuit = (Circuit){.kind = CIRCUIT_TABLE};
    for (int neighborhood = 0; neighborhood < NEIGHBORHOOD_COUNT; neighborhood++)
        circuit->table[neighborhood % 64] |= rule->next[neighborhood] << neighborhood / 64;
    if (!rule->totalistic)
        return;

    bool life = rule->birth == 1 << 3 && rule->survival == (1 << 2 | 1 << 3);
    circuit->kind = life ? CIRCUIT_LIFE : CIRCUIT_POLYNOMIAL;
    fit_polynomial(circuit->terms[0], rule->birth);
    fit_polynomial(circuit->terms[1], rule->birth ^ rule->survival);
}
