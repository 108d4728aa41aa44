// apgcodes, as in "xq4_153": strips five cells high, with a base-32 digit for each column.
#include "pattern/format/apgcode.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum {
    STRIP_HEIGHT = 5,
    // The base-36 digits above the columns.
    TWO_BLANKS = 32,
    THREE_BLANKS,
    MORE_BLANKS,
    NEXT_STRIP,
};

static int digit_value(char c) {
    if (is_digit(c))
        return c - '0';
    return isalpha((unsigned char)c) ? tolower((unsigned char)c) - 'a' + 10 : -1;
}

// Takes "xs4_", "xp2_" or "xq4_".
static bool take_prefix(Span *code, int64_t *number) {
    return (span_take_prefix(code, "xs") || span_take_prefix(code, "xp") ||
            span_take_prefix(code, "xq")) &&
           span_take_integer(code, number) && span_take_prefix(code, "_");
}

static bool names_no_cells(Span code) {
    return span_starts_with(code, "ov_") || span_starts_with(code, "zz_") ||
           span_starts_with(code, "methuselah_") || span_starts_with(code, "messless_") ||
           span_starts_with(code, "megasized_") || span_starts_with(code, "PATHOLOGICAL") ||
           (span_starts_with(code, "yl") && is_digit(code.at[2]));
}

// What follows `mark` in the span, or NULL.
static const char *find_after(Span span, const char *mark) {
    const char *found = memmem(span.at, span_length(span), mark, strlen(mark));
    return found ? found + strlen(mark) : NULL;
}

// The value of a parameter such as "rule=" in an address's query. It is empty if there is none.
static Span find_parameter(Span address, const char *key) {
    Span query = address;
    Span part;
    span_take_until(&address, '#', &query);
    span_take_until(&query, '?', &part);
    while (span_take_until(&query, '&', &part))
        if (span_take_prefix(&part, key))
            return part;
    return query;
}

const char *apgcode_find(Span line) {
    const char *start = find_after(line, "/object/");
    if (!start)
        start = find_after(line, "/object?") ? find_parameter(line, "apgcode=").at : line.at;
    Span code = {start, line.end};
    int64_t number;
    return names_no_cells(code) || take_prefix(&code, &number) ? start : NULL;
}

// Catagolue puts the rule after a slash, or in the query.
static Span find_rule(Span address, const char *code_end) {
    Span rule = {code_end, code_end};
    if (*code_end == '/')
        rule = (Span){code_end + 1, code_end + strcspn(code_end, "?# \n")};
    while (!span_is_empty(rule) && rule.end[-1] == '/')
        rule.end--;
    return span_is_empty(rule) ? find_parameter(address, "rule=") : rule;
}

static bool read_strips(Reader *reader, Span code, int64_t *population) {
    Point corner = reader_default_corner(reader, 0, 0);
    Point top = corner;
    for (const char *at = code.at; at < code.end; at++) {
        int value = digit_value(*at);
        if (*at == '_')
            return reader_fail(reader, at, ERROR_UNSUPPORTED,
                               "apgcodes with more than two states are not supported");
        if (value < 0 || (value == MORE_BLANKS && digit_value(*++at) < 0))
            return reader_expected(reader, at, "a digit or a letter");

        if (value == NEXT_STRIP) {
            top = (Point){corner.x, top.y + STRIP_HEIGHT};
        } else if (value >= TWO_BLANKS) {
            top.x += 2 + value - TWO_BLANKS + (value == MORE_BLANKS ? digit_value(*at) : 0);
        } else {
            for (int y = 0; y < STRIP_HEIGHT; y++)
                if (value >> y & 1 && !reader_add_run(reader, at, (Point){top.x, top.y + y}, 1, 1))
                    return false;
            *population += __builtin_popcount((unsigned)value);
            top.x++;
        }
    }
    return true;
}

bool apgcode_read(Reader *reader) {
    const char *start = reader->body.at;
    Span word = {start, start + strcspn(start, " \n")};
    while (word.at > reader->text.at && !is_one_of(word.at[-1], " \n"))
        word.at--;
    Span code = {start, start + strcspn(start, word.at < start ? " \n/?#&" : " \n/")};
    int64_t number;
    if (!take_prefix(&code, &number))
        return reader_fail(reader, start, ERROR_UNSUPPORTED,
                           "this kind of apgcode holds no cells; only xs, xp and xq codes do");
    if (span_is_empty(code))
        return reader_expected(reader, code.at, "a digit or a letter");
    const char *after = word.end + strspn(word.end, " \n");
    if (after < reader->body.end)
        return reader_expected(reader, after, "nothing after the apgcode");

    if (!reader_set_rule(reader, find_rule(word, code.end)))
        return false;
    int64_t population = 0;
    if (!read_strips(reader, code, &population))
        return false;
    if (span_starts_with(reader->body, "xs") && population != number)
        reader_warn(reader, start, "the apgcode promises %" PRId64 " cells but holds %" PRId64,
                    number, population);
    return true;
}
