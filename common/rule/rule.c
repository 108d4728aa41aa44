// Makes, reads, spells and compares rules.
#include "rule/rule.h"

#include "base/memory.h"
#include "rule/letters.h"
#include "rule/notation.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

enum {
    SPELLING_SIZE = 256
};

// A rule's text in lower case and without spaces, taken apart.
typedef struct Spelling {
    char transitions[SPELLING_SIZE];
    const char *grid; // what followed the colon
    int states;       // that its patterns may use
    bool cut_short;
} Spelling;

Rule rule_life(void) {
    return rule_from_counts(1 << 3, 1 << 2 | 1 << 3);
}

Rule rule_from_counts(uint16_t birth, uint16_t survival) {
    Rule rule = {.totalistic = true, .birth = birth, .survival = survival, .states = 2};
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++) {
        uint16_t counts = cells & NEIGHBORHOOD_CENTER ? survival : birth;
        rule.next[cells] = counts >> rule_count_neighbors(cells) & 1;
    }
    return rule;
}

static Rule from_notation(const Notation *notation) {
    Rule rule = {.states = 2};
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++) {
        bool alive = cells & NEIGHBORHOOD_CENTER;
        int count = rule_count_neighbors(cells);
        if ((alive ? notation->survival : notation->birth)[count] >> rule_letter_index(cells) & 1) {
            rule.next[cells] = true;
            *(alive ? &rule.survival : &rule.birth) |= 1 << count;
        }
    }
    Rule by_counts = rule_from_counts(rule.birth, rule.survival);
    rule.totalistic = rule_equal(&rule, &by_counts);
    return rule;
}

static Notation to_notation(const Rule *rule) {
    Notation notation = {0};
    // Finding the letters is slow, and every commit and every status spells the rule.
    if (rule->totalistic) {
        for (int count = 0; count < NOTATION_COUNTS; count++) {
            notation.birth[count] = rule->birth >> count & 1 ? UINT_MAX : 0;
            notation.survival[count] = rule->survival >> count & 1 ? UINT_MAX : 0;
        }
        return notation;
    }
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++) {
        unsigned *half = cells & NEIGHBORHOOD_CENTER ? notation.survival : notation.birth;
        if (rule->next[cells])
            half[rule_count_neighbors(cells)] |= 1U << rule_letter_index(cells);
    }
    return notation;
}

// Takes "history" or "super" off the end, and returns the number of states that it stands for.
static int remove_marking_suffix(char *text) {
    static const struct {
        const char *suffix;
        int states;
    } kinds[] = {{"history", RULE_HISTORY_STATES}, {"super", RULE_SUPER_STATES}};
    for (size_t i = 0; i < ARRAY_LENGTH(kinds); i++) {
        size_t length = strlen(kinds[i].suffix);
        if (strlen(text) >= length && strcmp(text + strlen(text) - length, kinds[i].suffix) == 0) {
            text[strlen(text) - length] = '\0';
            return kinds[i].states;
        }
    }
    return 2;
}

static void take_apart(const char *text, Spelling *spelling) {
    *spelling = (Spelling){.grid = ""};
    size_t length = 0;
    for (; *text && length < SPELLING_SIZE - 1; text++)
        if (!isspace((unsigned char)*text))
            spelling->transitions[length++] = (char)tolower((unsigned char)*text);
    spelling->cut_short = *text != '\0';
    char *colon = strchr(spelling->transitions, ':');
    if (colon) {
        *colon = '\0';
        spelling->grid = colon + 1;
    }
    spelling->states = remove_marking_suffix(spelling->transitions);
}

bool rule_parse(const char *text, Rule *rule, Error *error) {
    Spelling spelling;
    take_apart(text, &spelling);
    bool is_bare_suffix = spelling.states > 2 && !*spelling.transitions;
    Notation notation;
    Grid grid = {0};
    if (notation_parse(is_bare_suffix ? "life" : spelling.transitions, &notation, error) &&
        (!spelling.cut_short || error_set(error, ERROR_BAD_REQUEST, "it is too long")) &&
        grid_parse(spelling.grid, &grid, error)) {
        *rule = from_notation(&notation);
        rule->grid = grid;
        return true;
    }
    return error_set(error, error->code, "rule \"%.100s\": %s", text, error->message);
}

int rule_count_states(const char *text) {
    Spelling spelling;
    take_apart(text, &spelling);
    return spelling.states;
}

void rule_format(const Rule *rule, char text[RULE_TEXT_SIZE]) {
    Notation notation = to_notation(rule);
    char *end = notation_format(&notation, text);
    grid_format(rule->grid, end, (size_t)(text + RULE_TEXT_SIZE - end));
}

bool rule_equal(const Rule *a, const Rule *b) {
    return memcmp(a->next, b->next, sizeof a->next) == 0 && a->neighborhood == b->neighborhood &&
           a->states == b->states && grid_equal(a->grid, b->grid);
}
