// Reads and spells MAP rules. The table has a bit for each arrangement of the cell and its
// neighbours, which are numbered in reading order with the first cell as the top bit.
#include "rule/map_notation.h"

#include "base/memory.h"
#include "rule/notation.h"

#include <string.h>

enum {
    DIGIT_BITS = 6,
    SQUARE_CELLS = 9
};

static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// The place in the table of a 3x3 square, which is numbered as in Rule.next.
static unsigned table_index(Neighborhood neighborhood, unsigned cells) {
    unsigned counted = neighborhood_mask(neighborhood) | NEIGHBORHOOD_CENTER;
    unsigned index = 0;
    for (int bit = 0; bit < SQUARE_CELLS; bit++)
        if (counted >> bit & 1)
            index = index << 1 | (cells >> bit & 1);
    return index;
}

static size_t count_digits(Neighborhood neighborhood) {
    return table_index(neighborhood, NEIGHBORHOOD_COUNT - 1) / DIGIT_BITS + 1;
}

// The bit of its digit that holds that place in the table.
static unsigned digit_bit(unsigned index) {
    return 1U << (DIGIT_BITS - 1 - index % DIGIT_BITS);
}

// Only the table's length tells the neighbourhood. Returns what follows the table, or NULL.
static const char *measure_table(const char *text, Neighborhood *neighborhood) {
    // Longest first, because '/' is a digit too.
    static const Neighborhood kinds[] = {NEIGHBORHOOD_MOORE, NEIGHBORHOOD_HEXAGONAL,
                                         NEIGHBORHOOD_VON_NEUMANN};
    for (size_t i = 0; i < ARRAY_LENGTH(kinds); i++) {
        size_t length = count_digits(kinds[i]);
        if (strspn(text, BASE64) >= length) {
            *neighborhood = kinds[i];
            return text + length + (strncmp(text + length, "==", 2) == 0 ? 2 : 0);
        }
    }
    return NULL;
}

bool map_notation_parse(const char *text, Rule *rule, Error *error) {
    const char *rest = measure_table(text, &rule->neighborhood);
    rule->states = 2;
    if (rest && !notation_parse_states(&rest, &rule->states, error))
        return false;
    if (!rest || *rest)
        return error_set(error, ERROR_BAD_REQUEST,
                         "a MAP rule has 86 base64 digits, or 22 if it is hexagonal, or 6 if it is "
                         "von Neumann");
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++) {
        unsigned index = table_index(rule->neighborhood, cells);
        unsigned digit = (unsigned)(strchr(BASE64, text[index / DIGIT_BITS]) - BASE64);
        rule->next[cells] = digit & digit_bit(index);
    }
    return true;
}

char *map_notation_format(const Rule *rule, char *out) {
    uint8_t digits[NEIGHBORHOOD_COUNT / DIGIT_BITS + 1] = {0};
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++) {
        unsigned index = table_index(rule->neighborhood, cells);
        digits[index / DIGIT_BITS] |= rule->next[cells] ? digit_bit(index) : 0;
    }
    out = stpcpy(out, "MAP");
    for (size_t i = 0; i < count_digits(rule->neighborhood); i++)
        *out++ = BASE64[digits[i]];
    return notation_format_states(rule->states, out);
}
