// Reads birth and survival in any order and notation, or by a name, and spells them.
#include "rule/notation.h"

#include "rule/letters.h"
#include "rule/names.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define SEPARATORS "/_\\"
#define HEXAGONAL_LETTERS "mop"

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
    if (starts_with_numbered(text, 'r') || commas_between_numbers)
        return "Larger than Life rules";
    if (starts_with_numbered(text, 'w'))
        return "one-dimensional (Wolfram) rules";
    if (starts_with_numbered(text, 'm'))
        return "Margolus rules";
    if (strstr(text, "investigator"))
        return "Investigator rules";
    return NULL;
}

static bool looks_like_notation(const char *text) {
    if (starts_with_numbered(text, 'g'))
        return true;
    text += strspn(text, "bs");
    return !*text || is_one_of(*text, DIGITS SEPARATORS);
}

// Reads a count and its letters: "3", "2ak" or "4-it".
static bool parse_count(const char **at, Neighborhood neighborhood, Half *half, Error *error) {
    int count = *(*at)++ - '0';
    int most = __builtin_popcount(neighborhood_mask(neighborhood));
    if (count > most)
        return error_set(error, ERROR_BAD_REQUEST, "a cell has at most %d neighbours", most);
    if (neighborhood != NEIGHBORHOOD_MOORE &&
        (is_one_of(**at, "-" HEXAGONAL_LETTERS) || is_one_of(**at, rule_letters(4))))
        return unsupported(error, neighborhood == NEIGHBORHOOD_HEXAGONAL
                                      ? "letters in hexagonal rules"
                                      : "letters in von Neumann rules");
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

// 'c' is one of Hensel's letters too, but "S345C4" would name a count twice.
static bool seems_to_be_states(const char *digit, const Half *half) {
    int count = *digit - '0';
    return count < NOTATION_COUNTS && half->letters[count] && digit[-1] == 'c' &&
           !digit[strspn(digit, DIGITS)];
}

static bool parse_half(const char **at, Neighborhood neighborhood, Half *half, Error *error) {
    if (is_one_of(**at, "bs"))
        half->label = *(*at)++;
    while (isdigit((unsigned char)**at)) {
        if (seems_to_be_states(*at, half))
            return error_set(error, ERROR_BAD_REQUEST,
                             "a number of states needs a slash before it, as in B2/S345/C4");
        if (!parse_count(at, neighborhood, half, error))
            return false;
    }
    return true;
}

bool notation_parse_states(const char **at, int *states, Error *error) {
    if (!is_one_of(**at, SEPARATORS "gG"))
        return true;
    const char *digits = *at + 1 + is_one_of((*at)[1], "cgCG");
    if (!isdigit((unsigned char)*digits))
        return true;
    long number = strtol(digits, NULL, 10);
    if (number < 2 || number > RULE_MAX_STATES)
        return error_set(error, ERROR_BAD_REQUEST, "a Generations rule has from 2 to %d states",
                         RULE_MAX_STATES);
    *states = (int)number;
    *at = digits + strspn(digits, DIGITS);
    return true;
}

// It is written last, but decides how the counts are read. 'l' begins a triangular one.
static Neighborhood find_neighborhood(const char *text) {
    const char *letter = strpbrk(text, "hvl");
    return !letter || *letter == 'l' ? NEIGHBORHOOD_MOORE
           : *letter == 'h'          ? NEIGHBORHOOD_HEXAGONAL
                                     : NEIGHBORHOOD_VON_NEUMANN;
}

// After birth and survival come the states, unless they came first, and the neighbourhood.
static bool parse_ending(const char *at, Notation *notation, Error *error) {
    bool letter_first = is_one_of(*at, "hv");
    at += letter_first;
    if (!notation->states && !notation_parse_states(&at, &notation->states, error))
        return false;
    at += !letter_first && is_one_of(*at, "hv");
    if (!notation->states)
        notation->states = 2;
    if (*at == 'l')
        return unsupported(error, "triangular neighbourhoods");
    if (*at == 't' && notation->neighborhood == NEIGHBORHOOD_HEXAGONAL)
        return unsupported(error, "tripod neighbourhoods");
    return !*at || error_set(error, ERROR_BAD_REQUEST,
                             "\"%.20s\" is out of place; rules look like B3/S23", at);
}

static bool parse_halves(const char *at, Notation *notation, Error *error) {
    *notation = (Notation){.neighborhood = find_neighborhood(at)};
    if (*at == 'g') { // Catagolue's "g3b2s"
        if (!notation_parse_states(&at, &notation->states, error))
            return false;
        at += is_one_of(*at, SEPARATORS) && is_one_of(at[1], "bs");
    }
    Half first = {0};
    Half second = {0};
    if (!parse_half(&at, notation->neighborhood, &first, error))
        return false;
    bool separated = is_one_of(*at, SEPARATORS) || (*at == ',' && is_one_of(at[1], "bs"));
    at += separated;
    if (!parse_half(&at, notation->neighborhood, &second, error) ||
        !parse_ending(at, notation, error))
        return false;
    if (first.label == second.label && (first.label || !separated))
        return error_set(error, ERROR_BAD_REQUEST,
                         "it needs one birth part and one survival part, as in B3/S23");

    // With no labels, as in "23/3", survival comes first.
    bool birth_first = first.label == 'b' || second.label == 's';
    memcpy(notation->birth, birth_first ? first.letters : second.letters, sizeof notation->birth);
    memcpy(notation->survival, birth_first ? second.letters : first.letters,
           sizeof notation->survival);
    return true;
}

bool notation_parse(const char *text, Notation *notation, Error *error) {
    const char *named = rule_find_name(text);
    if (named)
        return parse_halves(named, notation, error);
    const char *family = other_family(text);
    if (family)
        return unsupported(error, family);
    if (looks_like_notation(text))
        return parse_halves(text, notation, error);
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

static char *format_half(char *out, const char *prefix, const unsigned chosen[NOTATION_COUNTS]) {
    out = stpcpy(out, prefix);
    for (int count = 0; count < NOTATION_COUNTS; count++)
        if (chosen[count])
            out = format_count(out, count, chosen[count]);
    return out;
}

char *notation_format_states(int states, char *out) {
    return states > 2 ? out + snprintf(out, sizeof "/256", "/%d", states) : out;
}

char *notation_format(const Notation *notation, char *out) {
    if (notation->states > 2) {
        out = format_half(out, "", notation->survival);
        out = format_half(out, "/", notation->birth);
        out = notation_format_states(notation->states, out);
    } else {
        out = format_half(out, "B", notation->birth);
        out = format_half(out, "/S", notation->survival);
    }
    if (notation->neighborhood != NEIGHBORHOOD_MOORE)
        *out++ = notation->neighborhood == NEIGHBORHOOD_HEXAGONAL ? 'H' : 'V';
    return out;
}
