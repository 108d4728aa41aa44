// Reading a rule: birth and survival in any order and notation, or a name, and then a grid.
#include "life/rule.h"

#include "base/memory.h"
#include "life/rule_letters.h"
#include "life/rule_names.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define SEPARATORS "/_\\"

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

// Birth or survival: for each count of neighbours, a bit for each of its letters.
typedef struct Half {
    char label; // 'b', 's' or none
    unsigned letters[9];
} Half;

static bool is_one_of(char c, const char *set) {
    return c && strchr(set, c);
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

static bool unsupported(Error *error, const char *kind) {
    return error_set(error, ERROR_UNSUPPORTED, "%s are not supported", kind);
}

static bool starts_with_numbered(const char *text, char letter) {
    return text[0] == letter && isdigit((unsigned char)text[1]);
}

// The family of rules that the text belongs to, unless that is birth and survival.
static const char *other_family(const char *text) {
    bool commas_between_numbers = strchr(text, ',') && !text[strspn(text, DIGITS ",")];
    if (strncmp(text, "map", 3) == 0)
        return "non-isotropic (MAP) rules";
    if (starts_with_numbered(text, 'r') || commas_between_numbers)
        return "Larger than Life rules";
    if (starts_with_numbered(text, 'w'))
        return "one-dimensional (Wolfram) rules";
    if (starts_with_numbered(text, 'g'))
        return "Generations rules";
    if (starts_with_numbered(text, 'm'))
        return "Margolus rules";
    if (strstr(text, "investigator"))
        return "Investigator rules";
    return NULL;
}

static bool looks_like_notation(const char *text) {
    text += strspn(text, "bs");
    return !*text || is_one_of(*text, DIGITS SEPARATORS);
}

// Reads a count and its letters: "3", "2ak" or "4-it".
static bool parse_count(const char **at, Half *half, Error *error) {
    int count = *(*at)++ - '0';
    if (count > 8)
        return error_set(error, ERROR_BAD_REQUEST, "a cell has at most 8 neighbours");
    bool negated = **at == '-';
    *at += negated;
    const char *letters = rule_letters(count);
    unsigned named = 0;
    for (; is_one_of(**at, rule_letters(4)); ++*at) {
        const char *letter = strchr(letters, **at);
        if (!letter)
            return error_set(error, ERROR_BAD_REQUEST, "no arrangement of %d neighbours is '%c'",
                             count, **at);
        named |= 1U << (letter - letters);
    }
    if (negated && !named)
        return error_set(error, ERROR_BAD_REQUEST, "letters must follow \"%d-\"", count);
    half->letters[count] |= negated || !named ? ~named : named;
    return true;
}

static bool parse_half(const char **at, Half *half, Error *error) {
    if (is_one_of(**at, "bs"))
        half->label = *(*at)++;
    while (isdigit((unsigned char)**at))
        if (!parse_count(at, half, error))
            return false;
    return true;
}

// Whatever follows birth and survival names another family, unless it asks for two states.
static bool parse_ending(const char *at, Error *error) {
    if (is_one_of(*at, SEPARATORS "g")) {
        const char *states = at + 1 + is_one_of(at[1], "cg");
        if (isdigit((unsigned char)*states) && strcmp(states, "2") != 0)
            return unsupported(error, "Generations rules");
        if (*states == '2')
            return true;
    }
    if (*at == 'v')
        return unsupported(error, "von Neumann neighbourhoods");
    if (*at == 'h')
        return unsupported(error, "hexagonal neighbourhoods");
    if (*at == 'l')
        return unsupported(error, "triangular neighbourhoods");
    return !*at || error_set(error, ERROR_BAD_REQUEST,
                             "\"%.20s\" is out of place; rules look like B3/S23", at);
}

static Rule rule_from_halves(const Half *birth, const Half *survival) {
    Rule rule = {0};
    for (unsigned cells = 0; cells < NEIGHBORHOOD_COUNT; cells++) {
        bool alive = cells & NEIGHBORHOOD_CENTER;
        int count = rule_count_neighbors(cells);
        if ((alive ? survival : birth)->letters[count] >> rule_letter_index(cells) & 1) {
            rule.next[cells] = true;
            *(alive ? &rule.survival : &rule.birth) |= 1 << count;
        }
    }
    Rule by_counts = rule_from_counts(rule.birth, rule.survival);
    rule.totalistic = rule_equal(&rule, &by_counts);
    return rule;
}

static bool parse_notation(const char *at, Rule *rule, Error *error) {
    Half first = {0};
    Half second = {0};
    if (!parse_half(&at, &first, error))
        return false;
    bool separated = is_one_of(*at, SEPARATORS) || (*at == ',' && is_one_of(at[1], "bs"));
    at += separated;
    if (!parse_half(&at, &second, error) || !parse_ending(at, error))
        return false;
    if (first.label == second.label && (first.label || !separated))
        return error_set(error, ERROR_BAD_REQUEST,
                         "it needs one birth part and one survival part, as in B3/S23");

    // With no labels, as in "23/3", survival comes first.
    bool birth_first = first.label == 'b' || second.label == 's';
    *rule = birth_first ? rule_from_halves(&first, &second) : rule_from_halves(&second, &first);
    return !rule->next[0] || unsupported(error, "rules with birth on no neighbours (B0)");
}

static bool parse_transitions(const char *text, Rule *rule, Error *error) {
    const char *notation = rule_find_name(text);
    if (notation)
        return parse_notation(notation, rule, error);
    const char *family = other_family(text);
    if (family)
        return unsupported(error, family);
    if (looks_like_notation(text)) {
        // Hexagonal rules have letters of their own, which would otherwise be the complaint.
        if (strchr(text, '/') && text[strlen(text) - 1] == 'h')
            return parse_ending("h", error);
        return parse_notation(text, rule, error);
    }
    if (!isalpha((unsigned char)*text))
        return error_set(error, ERROR_BAD_REQUEST, "rules look like B3/S23");
    return unsupported(error, "no built-in rule has this name, and rule tables");
}

static bool parse_side(const char **at, int64_t *side) {
    size_t digits = strspn(*at, DIGITS);
    *side = strtoll(*at, NULL, 10);
    *at += digits;
    return digits > 0 && *side <= GRID_MAX_SIDE;
}

static bool parse_grid(const char *text, Grid *grid, Error *error) {
    if (!*text)
        return true;
    if (is_one_of(*text, "kcs") && isdigit((unsigned char)text[1]))
        return unsupported(error, *text == 'k'   ? "Klein bottles"
                                  : *text == 'c' ? "cross-surfaces"
                                                 : "spheres");
    if (*text == 't' && isdigit((unsigned char)text[1]) && strpbrk(text, "+-"))
        return unsupported(error, "shifted tori");

    const char *at = text + 1;
    bool valid = is_one_of(*text, "pt") && parse_side(&at, &grid->w);
    grid->h = grid->w;
    if (valid && *at == ',') {
        at++;
        valid = parse_side(&at, &grid->h);
    }
    if (!valid || *at)
        return error_set(error, ERROR_BAD_REQUEST,
                         "a grid looks like :T64,48 (a torus) or :P64,48 (a plane), with sides "
                         "from 0 (infinite) to %" PRId64,
                         GRID_MAX_SIDE);
    if (grid->w || grid->h)
        grid->kind = *text == 't' ? GRID_TORUS : GRID_PLANE;
    return true;
}

bool rule_parse(const char *text, Rule *rule, Error *error) {
    Spelling spelling;
    take_apart(text, &spelling);
    bool is_bare_suffix = spelling.states > 2 && !*spelling.transitions;
    Rule parsed;
    if (parse_transitions(is_bare_suffix ? "life" : spelling.transitions, &parsed, error) &&
        (!spelling.cut_short || error_set(error, ERROR_BAD_REQUEST, "it is too long")) &&
        parse_grid(spelling.grid, &parsed.grid, error)) {
        *rule = parsed;
        return true;
    }
    return error_set(error, error->code, "rule \"%.100s\": %s", text, error->message);
}

int rule_count_states(const char *text) {
    Spelling spelling;
    take_apart(text, &spelling);
    return spelling.states;
}
