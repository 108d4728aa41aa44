// What the readers of all formats share: the text, the pattern so far, and errors with a place.
#include "pattern/reader.h"

#include "base/text.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    BOUNDARY_STATE = 6, // of History and Super rules; it kills its neighbours
    MAX_RULE_TEXT_BYTES = 400,
    MAX_WARNING_BYTES = 256,
};

// Returns the number of the line that `at` is in, and finds its start.
static size_t find_line(const Reader *reader, const char *at, const char **start) {
    size_t line = 1;
    *start = reader->text.at;
    for (const char *end; (end = memchr(*start, '\n', (size_t)(at - *start))); line++)
        *start = end + 1;
    return line;
}

void reader_locate_error(Reader *reader, const char *at) {
    const char *start;
    size_t line = find_line(reader, at, &start);
    size_t column = 1;
    for (; start < at; start++)
        column += ((unsigned char)*start & 0xC0) != 0x80;
    error_format(reader->error, reader->error->code, "line %zu, column %zu: %s", line, column,
                 reader->error->message);
}

void reader_note_expected(Reader *reader, const char *at, const char *what) {
    char found[24];
    if (*at == '\0' || *at == '\n')
        snprintf(found, sizeof found, "the end of the %s", *at ? "line" : "text");
    else if (*at == ' ')
        snprintf(found, sizeof found, "a space");
    else if (*at > ' ' && *at <= '~')
        snprintf(found, sizeof found, "'%c'", *at);
    else
        snprintf(found, sizeof found, "a %s character", *at & 0x80 ? "non-ASCII" : "control");
    error_format(reader->error, ERROR_BAD_PATTERN, "expected %s, but found %s", what, found);
    reader_locate_error(reader, at);
}

void reader_warn(Reader *reader, const char *at, const char *format, ...) {
    for (size_t i = 0; i < reader->warned_count; i++)
        if (reader->warned[i] == format)
            return;
    assert(reader->warned_count < READER_WARNING_KINDS);
    reader->warned[reader->warned_count++] = format;

    char message[MAX_WARNING_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    char *warning = reader->pattern->warning;
    size_t length = strlen(warning);
    const char *start;
    snprintf(warning + length, sizeof reader->pattern->warning - length, "%sline %zu: %s",
             length ? "; " : "", find_line(reader, at, &start), message);
    text_make_plain(warning);
}

void reader_adopt_rule(Reader *reader, const Rule *rule) {
    if (reader->forced_rule)
        return;
    reader->pattern->rule = *rule;
    reader->pattern->has_rule = true;
    if (!reader->marked)
        reader->states = rule->states;
    canvas_set_rule(reader->canvas, rule);
}

bool reader_set_rule(Reader *reader, Span text) {
    if (span_is_empty(text))
        return true;
    char spelling[MAX_RULE_TEXT_BYTES + 1] = {0};
    memcpy(spelling, text.at, (size_t)number_min(text.end - text.at, MAX_RULE_TEXT_BYTES));
    int marking_states = rule_count_marking_states(spelling);
    if (marking_states) {
        reader->states = marking_states;
        reader->marked = true;
    }
    if (reader->forced_rule)
        return true;

    Rule rule;
    Error *error = reader->error;
    if (span_length(text) > MAX_RULE_TEXT_BYTES && rule_parse(spelling, &rule, error))
        return reader_fail(reader, text.at, ERROR_BAD_PATTERN, "the rule is too long");
    if (!rule_parse(spelling, &rule, error))
        return reader_fail(reader, text.at,
                           error->code == ERROR_UNSUPPORTED ? error->code : ERROR_BAD_PATTERN, "%s",
                           error->message);
    reader_adopt_rule(reader, &rule);
    return true;
}

bool reader_set_generation(Reader *reader, Span text) {
    const char *at = text.at;
    int64_t *generation = &reader->pattern->generation;
    if (*at == '-' || !span_take_integer(&text, generation) || !span_is_empty(text))
        return reader_expected(reader, text.at, "the digits of a generation");
    return *generation <= PATTERN_MAX_GENERATION ||
           reader_fail(reader, at, ERROR_TOO_LARGE, "the generation is past the limit of 2^60");
}

Point reader_default_corner(const Reader *reader, int64_t w, int64_t h) {
    Grid grid = reader->pattern->rule.grid;
    if (grid.kind == GRID_UNBOUNDED)
        return (Point){0, 0};
    bool fits = w > 0 && h > 0 && (!grid.w || w <= grid.w) && (!grid.h || h <= grid.h);
    return fits ? (Point){-(w / 2), -(h / 2)} : (Point){-(grid.w / 2), -(grid.h / 2)};
}

bool reader_judge_state(Reader *reader, const char *at, int64_t written, int *state) {
    int states = reader->states;
    if (written < 0 || written >= states)
        return reader_fail(reader, at, ERROR_BAD_PATTERN,
                           "this cell has state %" PRId64 ", but the rule has only %d states",
                           written, states);
    if (reader->marked && written == BOUNDARY_STATE)
        reader_warn(
            reader, at,
            "boundary cells (state 6) are read as dead, so the pattern may run differently");
    *state = (int)(reader->marked ? written % 2 : written);
    return true;
}

bool reader_add_run(Reader *reader, const char *at, Point start, int64_t length, int state) {
    if (canvas_add_run(reader->canvas, start, length, state, reader->error))
        return true;
    reader_locate_error(reader, at);
    return false;
}

bool reader_add_bits(Reader *reader, const char *at, Point start, uint64_t bits) {
    if (canvas_add_bits(reader->canvas, start, bits, NULL, reader->error))
        return true;
    reader_locate_error(reader, at);
    return false;
}

bool reader_add_row(Reader *reader, Span row, Point start) {
    enum {
        LIVE = 1,
        DEAD = 2
    };
    static const uint8_t kinds[UINT8_MAX + 1] = {
        ['O'] = LIVE, ['o'] = LIVE, ['*'] = LIVE, ['.'] = DEAD};
    while (!span_is_empty(row)) {
        // Near a grid's edge cells go singly, so that an error points to the right one.
        int64_t length =
            canvas_has_word(reader->canvas, start) ? number_min(row.end - row.at, 64) : 1;
        uint64_t bits = 0;
        for (int i = 0; i < length; i++) {
            uint64_t kind = kinds[(unsigned char)row.at[i]];
            if (!kind)
                return reader_expected(reader, row.at + i,
                                       "'.' for a dead cell, or 'O' or '*' for a live one");
            bits |= (kind & LIVE) << i;
        }
        if (!reader_add_bits(reader, row.at, start, bits))
            return false;
        row.at += length;
        start.x += length;
    }
    return true;
}
