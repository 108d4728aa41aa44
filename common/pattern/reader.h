// What the readers of all formats share: the text, the pattern so far, and errors with a place.
#pragma once

#include "pattern/canvas.h"
#include "pattern/pattern.h"
#include "pattern/span.h"

enum {
    READER_WARNING_KINDS = 12
};

typedef struct Reader {
    Span text; // all of it, clean
    Span body; // from where the format begins; above that are only comments and prose
    const PatternLimits *limits;
    const Rule *forced_rule; // or NULL
    bool may_give_tree;
    int states;  // that cells may have
    bool marked; // whether they are the states of a History or Super rule
    Pattern *pattern;
    Canvas *canvas;
    Error *error;
    const char *warned[READER_WARNING_KINDS]; // the `format` of each warning so far
    size_t warned_count;
} Reader;

// Reads reader->body, and those comments above it that mean something.
typedef bool FormatReader(Reader *reader);

// Puts the line and column of `at` before the reader's error.
void reader_locate_error(Reader *reader, const char *at);

// Each of these is false, for `return reader_fail(...)`.
#define reader_fail(reader, at, ...)                                                               \
    (error_format((reader)->error, __VA_ARGS__), reader_locate_error(reader, at), error_false())
#define reader_expected(reader, at, what) (reader_note_expected(reader, at, what), error_false())

void reader_note_expected(Reader *reader, const char *at, const char *what);

// Adds to the pattern's warning. Of those with the same `format`, only the first is kept.
void reader_warn(Reader *reader, const char *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// Call it once at most, before adding cells. An empty span names no rule.
bool reader_set_rule(Reader *reader, Span text);
// Makes it the pattern's rule, unless one is forced.
void reader_adopt_rule(Reader *reader, const Rule *rule);
bool reader_set_generation(Reader *reader, Span text);

// Where the top-left of a w x h pattern goes when the file does not say.
Point reader_default_corner(const Reader *reader, int64_t w, int64_t h);

// Whether cells may be dying: the rule is a Generations rule, and the text is not marked.
static inline bool reader_keeps_states(const Reader *reader) {
    return reader->states > 2 && !reader->marked;
}

// Finds the state of a cell that is `written` as that one. It fails if the rule has no such state.
bool reader_judge_state(Reader *reader, const char *at, int64_t written, int *state);

// Add cells that the text gives at `at`. Bits have state 1.
bool reader_add_run(Reader *reader, const char *at, Point start, int64_t length, int state);
bool reader_add_bits(Reader *reader, const char *at, Point start, uint64_t bits);

// Adds a row of a picture, in which '.' is dead and 'O', 'o' and '*' are alive.
bool reader_add_row(Reader *reader, Span row, Point start);
