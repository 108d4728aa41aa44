// Hensel's letters, which name the arrangements of a cell's live neighbours up to symmetry.
#include "rule/letters.h"

#include <assert.h>

enum {
    NW = 1 << 0,
    N = 1 << 1,
    NE = 1 << 2,
    W = 1 << 3,
    E = 1 << 5,
    SW = 1 << 6,
    S = 1 << 7,
    SE = 1 << 8,
    RING = NW | N | NE | W | E | SW | S | SE,
    MOST_LETTERS = 13,
};

// One arrangement for each letter. Those of 5 to 8 neighbours are the complements of 3 to 0.
static const struct {
    const char *letters;
    unsigned examples[MOST_LETTERS];
} ARRANGEMENTS[] = {
    {"", {0}},
    {"ce", {NE, N}},
    {"aceikn", {N | NE, NE | SE, N | E, N | S, N | SE, NE | SW}},
    {"aceijknqry",
     {N | NE | E, NE | SE | SW, N | E | S, NW | N | NE, N | NE | W, N | E | SW, N | NE | SE,
      N | NE | SW, N | NE | S, N | SE | SW}},
    {"aceijknqrtwyz",
     {N | NE | E | SE, NE | SE | SW | NW, N | E | S | W, N | NE | SE | S, N | NE | S | W,
      N | NE | SE | W, N | NE | SE | NW, N | NE | E | SW, N | NE | E | S, NW | N | NE | S,
      N | NE | SW | W, N | NE | SE | SW, N | NE | S | SW}},
};

static unsigned flip_rows(unsigned cells) {
    return (cells & (NW | N | NE)) << 6 | (cells & (W | E)) | cells >> 6;
}

static unsigned transpose(unsigned cells) {
    return (cells & (NW | SE)) | (cells & (N | E)) << 2 | (cells & (W | S)) >> 2 |
           (cells & NE) << 4 | (cells & SW) >> 4;
}

const char *rule_letters(int count) {
    return ARRANGEMENTS[count > 4 ? 8 - count : count].letters;
}

static int count_neighbors(unsigned neighborhood) {
    return __builtin_popcount(neighborhood & RING);
}

int rule_letter_index(unsigned neighborhood) {
    bool complement = count_neighbors(neighborhood) > 4;
    unsigned cells = (complement ? ~neighborhood : neighborhood) & RING;
    const unsigned *examples = ARRANGEMENTS[count_neighbors(cells)].examples;
    // Taking the two reflections in turn passes through all eight symmetries of the square.
    for (int turn = 0;; turn++) {
        assert(turn < 8);
        for (int i = 0; i < MOST_LETTERS; i++)
            if (examples[i] == cells)
                return i;
        cells = turn % 2 ? flip_rows(cells) : transpose(cells);
    }
}

unsigned rule_letter_example(int count, int index) {
    return count > 4 ? RING ^ ARRANGEMENTS[8 - count].examples[index]
                     : ARRANGEMENTS[count].examples[index];
}

bool rule_letters_suffice(const Rule *rule) {
    if (rule->neighborhood != NEIGHBORHOOD_MOORE)
        return false;
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++) {
        unsigned center = cells & NEIGHBORHOOD_CENTER;
        if (rule->next[cells] != rule->next[center | flip_rows(cells)] ||
            rule->next[cells] != rule->next[center | transpose(cells)])
            return false;
    }
    return true;
}
