// Making, comparing and spelling rules. rule_parse.c reads them.
#include "life/rule.h"

#include "life/rule_letters.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

Rule rule_life(void) {
    return rule_from_counts(1 << 3, 1 << 2 | 1 << 3);
}

Rule rule_from_counts(uint16_t birth, uint16_t survival) {
    Rule rule = {.totalistic = true, .birth = birth, .survival = survival};
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++) {
        uint16_t counts = cells & NEIGHBORHOOD_CENTER ? survival : birth;
        rule.next[cells] = counts >> rule_count_neighbors(cells) & 1;
    }
    return rule;
}

// Writes a count with the `chosen` letters, or with "-" and the others if that is shorter.
static char *format_count(char *out, int count, unsigned chosen) {
    const char *letters = rule_letters(count);
    int total = (int)strlen(letters);
    int taken = __builtin_popcount(chosen);
    *out++ = (char)('0' + count);
    if (taken >= total)
        return out;
    bool negated = total - taken + 1 < taken;
    if (negated)
        *out++ = '-';
    for (int i = 0; i < total; i++)
        if ((chosen >> i & 1) != negated)
            *out++ = letters[i];
    return out;
}

static char *format_half(char *out, const Rule *rule, unsigned center) {
    unsigned chosen[9] = {0};
    // Finding the letters is slow, and every commit and every status spells the rule.
    if (rule->totalistic) {
        unsigned counts = center ? rule->survival : rule->birth;
        for (int count = 0; count <= 8; count++)
            chosen[count] = counts >> count & 1 ? UINT_MAX : 0;
    } else {
        for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++)
            if ((cells & NEIGHBORHOOD_CENTER) == center && rule->next[cells])
                chosen[rule_count_neighbors(cells)] |= 1U << rule_letter_index(cells);
    }
    *out++ = center ? 'S' : 'B';
    for (int count = 0; count <= 8; count++)
        if (chosen[count])
            out = format_count(out, count, chosen[count]);
    return out;
}

void rule_format(const Rule *rule, char text[RULE_TEXT_SIZE]) {
    char *out = format_half(text, rule, 0);
    *out++ = '/';
    out = format_half(out, rule, NEIGHBORHOOD_CENTER);
    *out = '\0';
    if (rule->grid.kind != GRID_UNBOUNDED)
        snprintf(out, (size_t)(text + RULE_TEXT_SIZE - out), ":%c%" PRId64 ",%" PRId64,
                 rule->grid.kind == GRID_TORUS ? 'T' : 'P', rule->grid.w, rule->grid.h);
}

bool rule_equal(const Rule *a, const Rule *b) {
    return memcmp(a->next, b->next, sizeof a->next) == 0 && a->grid.kind == b->grid.kind &&
           a->grid.w == b->grid.w && a->grid.h == b->grid.h;
}

Rect grid_bounds(Grid grid) {
    Rect bounds = RECT_EVERYWHERE;
    if (grid.w) {
        bounds.x = -(grid.w / 2);
        bounds.w = grid.w;
    }
    if (grid.h) {
        bounds.y = -(grid.h / 2);
        bounds.h = grid.h;
    }
    return bounds;
}
