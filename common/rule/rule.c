// Makes, reads, spells and compares rules.
#include "rule/rule.h"

#include "base/memory.h"
#include "rule/letters.h"
#include "rule/map_notation.h"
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
    char typed[SPELLING_SIZE]; // the transitions in their own case, which matters to base64
    const char *grid;          // what followed the colon
    int marking_states;        // of a History or Super rule, or 0
    bool cut_short;
} Spelling;

Rule rule_life(void) {
    return rule_from_counts(1 << 3, 1 << 2 | 1 << 3);
}

static bool is_background_alive(const Rule *rule, bool is_odd) {
    return rule_alternates(rule) ? is_odd : rule->next[0];
}

bool rule_lives_next(const Rule *rule, unsigned cells, bool is_odd) {
    unsigned flips = is_background_alive(rule, is_odd) ? NEIGHBORHOOD_COUNT - 1 : 0;
    return rule->next[cells ^ flips] != is_background_alive(rule, !is_odd);
}

static int count_neighbors(const Rule *rule, unsigned cells) {
    return __builtin_popcount(cells & neighborhood_mask(rule->neighborhood));
}

static bool lives_by_counts(const Rule *rule, unsigned cells) {
    uint16_t counts = cells & NEIGHBORHOOD_CENTER ? rule->survival : rule->birth;
    return counts >> count_neighbors(rule, cells) & 1;
}

Rule rule_from_counts(uint16_t birth, uint16_t survival) {
    Rule rule = {.totalistic = true, .birth = birth, .survival = survival, .states = 2};
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++)
        rule.next[cells] = lives_by_counts(&rule, cells);
    return rule;
}

// Sets `birth`, `survival` and `totalistic` from the table.
static void find_counts(Rule *rule) {
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++)
        *(cells & NEIGHBORHOOD_CENTER ? &rule->survival : &rule->birth) |=
            rule->next[cells] << count_neighbors(rule, cells);
    rule->totalistic = true;
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++)
        rule->totalistic &= rule->next[cells] == lives_by_counts(rule, cells);
}

static Rule from_notation(const Notation *notation) {
    Rule rule = {.neighborhood = notation->neighborhood, .states = notation->states};
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++) {
        const unsigned *half = cells & NEIGHBORHOOD_CENTER ? notation->survival : notation->birth;
        unsigned neighbors = cells & neighborhood_mask(rule.neighborhood);
        rule.next[cells] = half[__builtin_popcount(neighbors)] >> rule_letter_index(neighbors) & 1;
    }
    return rule;
}

// A bit for each letter of that count on which a cell lives. `center` is its own bit, or 0.
static unsigned find_letters(const Rule *rule, unsigned center, int count) {
    if (rule->totalistic)
        return (center ? rule->survival : rule->birth) >> count & 1 ? UINT_MAX : 0;
    unsigned chosen = 0;
    int total = (int)strlen(rule_letters(count));
    for (int i = 0; i == 0 || i < total; i++)
        chosen |= (unsigned)rule->next[center | rule_letter_example(count, i)] << i;
    return chosen;
}

static Notation to_notation(const Rule *rule) {
    Notation notation = {.neighborhood = rule->neighborhood, .states = rule->states};
    for (int count = 0; count < NOTATION_COUNTS; count++) {
        notation.birth[count] = find_letters(rule, 0, count);
        notation.survival[count] = find_letters(rule, NEIGHBORHOOD_CENTER, count);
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
    return 0;
}

static void take_apart(const char *text, Spelling *spelling) {
    *spelling = (Spelling){.grid = ""};
    size_t length = 0;
    for (; *text && length < SPELLING_SIZE - 1; text++)
        if (!isspace((unsigned char)*text))
            spelling->typed[length++] = *text;
    for (size_t i = 0; i < length; i++)
        spelling->transitions[i] = (char)tolower((unsigned char)spelling->typed[i]);
    spelling->cut_short = *text != '\0';
    char *colon = strchr(spelling->transitions, ':');
    if (colon) {
        *colon = '\0';
        spelling->grid = colon + 1;
    }
    spelling->marking_states = remove_marking_suffix(spelling->transitions);
    spelling->typed[strlen(spelling->transitions)] = '\0';
}

static bool parse_transitions(const Spelling *spelling, Rule *rule, Error *error) {
    if (strncmp(spelling->transitions, "map", strlen("map")) == 0)
        return map_notation_parse(spelling->typed + strlen("map"), rule, error);
    bool is_bare_suffix = spelling->marking_states && !*spelling->transitions;
    Notation notation;
    if (!notation_parse(is_bare_suffix ? "life" : spelling->transitions, &notation, error))
        return false;
    *rule = from_notation(&notation);
    return true;
}

static bool parse_spelling(const Spelling *spelling, Rule *rule, Error *error) {
    if (!parse_transitions(spelling, rule, error))
        return false;
    if (spelling->cut_short)
        return error_set(error, ERROR_BAD_REQUEST, "it is too long");
    if (rule->states > 2 && rule->next[0])
        return error_set(error, ERROR_UNSUPPORTED,
                         "Generations rules with birth on no neighbours (B0) are not supported");
    if (rule->states > 2 && spelling->marking_states)
        return error_set(error, ERROR_UNSUPPORTED,
                         "History and Super forms of Generations rules are not supported");
    find_counts(rule);
    return grid_parse(spelling->grid, &rule->grid, error);
}

bool rule_parse(const char *text, Rule *rule, Error *error) {
    Spelling spelling;
    take_apart(text, &spelling);
    Rule parsed = {0};
    if (!parse_spelling(&spelling, &parsed, error))
        return error_set(error, error->code, "rule \"%.100s\": %s", text, error->message);
    *rule = parsed;
    return true;
}

int rule_count_marking_states(const char *text) {
    Spelling spelling;
    take_apart(text, &spelling);
    return spelling.marking_states;
}

void rule_format(const Rule *rule, char text[RULE_TEXT_SIZE]) {
    char *end;
    if (rule->totalistic || rule_letters_suffice(rule)) {
        Notation notation = to_notation(rule);
        end = notation_format(&notation, text);
    } else {
        end = map_notation_format(rule, text);
    }
    grid_format(rule->grid, end, (size_t)(text + RULE_TEXT_SIZE - end));
}

bool rule_equal(const Rule *a, const Rule *b) {
    return memcmp(a->next, b->next, sizeof a->next) == 0 && a->neighborhood == b->neighborhood &&
           a->states == b->states && grid_equal(a->grid, b->grid);
}
