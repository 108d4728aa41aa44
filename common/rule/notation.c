// Reads birth and survival in any order and notation, or by a name, and spells them.
#include "rule/notation.h"

#include "rule/letters.h"
#include "rule/names.h"

#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"
#define SEPARATORS "/_\\"

// Birth or survival: for each count of neighbours, a bit for each of its letters.
typedef struct Half {
    char label; // 'b', 's' or none
    unsigned letters[NOTATION_COUNTS];
} Half;

static bool is_one_of(char c, const char *set) {
    return c && strchr(set, c);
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

static bool parse_halves(const char *at, Notation *notation, Error *error) {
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
    memcpy(notation->birth, birth_first ? first.letters : second.letters, sizeof notation->birth);
    memcpy(notation->survival, birth_first ? second.letters : first.letters,
           sizeof notation->survival);
    return !notation->birth[0] || unsupported(error, "rules with birth on no neighbours (B0)");
}

bool notation_parse(const char *text, Notation *notation, Error *error) {
    const char *named = rule_find_name(text);
    if (named)
        return parse_halves(named, notation, error);
    const char *family = other_family(text);
    if (family)
        return unsupported(error, family);
    if (looks_like_notation(text)) {
        // Hexagonal rules have letters of their own, which would otherwise be the complaint.
        if (strchr(text, '/') && text[strlen(text) - 1] == 'h')
            return parse_ending("h", error);
        return parse_halves(text, notation, error);
    }
    if (!isalpha((unsigned char)*text))
        return error_set(error, ERROR_BAD_REQUEST, "rules look like B3/S23");
    return unsupported(error, "no built-in rule has this name, and rule tables");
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

static char *format_half(char *out, char label, const unsigned chosen[NOTATION_COUNTS]) {
    *out++ = label;
    for (int count = 0; count < NOTATION_COUNTS; count++)
        if (chosen[count])
            out = format_count(out, count, chosen[count]);
    return out;
}

char *notation_format(const Notation *notation, char *out) {
    out = format_half(out, 'B', notation->birth);
    *out++ = '/';
    return format_half(out, 'S', notation->survival);
}
