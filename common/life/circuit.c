// Compiles a rule for the kernels.
#include "life/circuit.h"

#include <string.h>

// A term's coefficient is the parity of the function over all subsets of the term's bits.
static void fit_polynomial(Block terms[TOTAL_COUNT], unsigned true_totals) {
    for (unsigned term = 0; term < TOTAL_COUNT; term++) {
        unsigned parity = 0;
        for (unsigned total = 0; total <= term; total++)
            if ((total & ~term) == 0)
                parity ^= true_totals >> total & 1;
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
    // A live cell counts itself in the total.
    fit_polynomial(circuit->terms[0], rule->birth);
    fit_polynomial(circuit->terms[1], rule->birth ^ (unsigned)rule->survival << 1);
}
