// Finds the other patterns in a text. Unlike detect.c it wants firm signs, since what lies around a
// pattern is mostly prose.
#include "pattern/several.h"

#include "pattern/format/apgcode.h"
#include "pattern/format/dblife.h"
#include "pattern/format/rle_header.h"

#include <ctype.h>

static void warn(Reader *reader, const char *at) {
    reader_warn(reader, at, "the text holds more than one pattern, and the one here is left out");
}

static bool is_comment(Span line) {
    return *line.at == '#' || *line.at == '!';
}

// Whether the line is one that only the top of a file has.
static bool is_heading(Span line) {
    switch (*line.at) {
    case '#':
        return span_starts_with(line, "#Life 1.0") || span_starts_with(line, "#MCell");
    case '[':
        return span_starts_with(line, "[M2]");
    case '!':
        span_take_prefix(&line, "!");
        return span_starts_with(line, "Name:") ||
               (span_take_prefix(&line, "Generation ") && is_digit(*line.at));
    default:
        return is_one_of(*line.at, "XxYyRr") && rle_header_begins(line);
    }
}

// Looking at the first character spares a search in each row of cells.
static bool is_apgcode(Span line) {
    return isalpha((unsigned char)*line.at) && *line.at != 'O' && apgcode_find(line);
}

void several_end_at_second(Reader *reader) {
    bool has_cells = false;
    const char *comments = NULL; // where those below the latest cells begin
    Span rest = reader->body;
    for (Span line; span_take_line(&rest, &line);) {
        // Most lines are more cells, and begin with a digit or a sign.
        bool is_more_cells = has_cells && !comments && *line.at >= '$' && *line.at <= '9';
        if (is_more_cells || span_is_empty(line))
            continue;
        bool is_dblife_top = comments && dblife_is_placement(line);
        if (has_cells && (is_heading(line) || is_apgcode(line) || is_dblife_top)) {
            warn(reader, line.at);
            reader->text.end = reader->body.end = comments ? comments : line.at;
            return;
        }
        if (!is_comment(line)) {
            if (has_cells && comments && *comments == '!' && *reader->body.at == '!')
                reader_warn(reader, comments,
                            "another pattern may begin at this comment, but its rows are read as "
                            "part of the first");
            has_cells = true;
            comments = NULL;
        } else if (!comments) {
            comments = line.at;
        }
    }
}

// Whether the line ends in a word such as "bo$2bo$3o!" or "3o!".
static bool ends_in_rle(Span line) {
    const char *space = memrchr(line.at, ' ', span_length(line));
    Span word = {space ? space + 1 : line.at, line.end};
    return span_is_made_of(word, DIGITS "bo.ABCDEF$!") && span_has_any(word, "oA") &&
           (span_has_any(word, "$") || (word.end[-1] == '!' && span_has_any(word, DIGITS)));
}

// A row of a picture, or a cell of a list. Stars alone may be an ornament.
static bool is_row(Span line) {
    int64_t x;
    int64_t y;
    if (span_is_made_of(line, ".O*"))
        return span_has_any(line, ".O");
    return span_take_pair(&line, &x, &y) && span_is_empty(line);
}

static bool begins_pattern(Span line, bool is_below) {
    if (span_is_empty(line))
        return false;
    if (dblife_is_placement(line) && line.end[-1] == '!')
        return true;
    // Above a pattern, a heading is its own and an apgcode is its title.
    if (is_below && (is_heading(line) || apgcode_find(line) == line.at))
        return true;
    // Where a chat has dropped the line ends, a comment holds a whole file.
    return ends_in_rle(line) && (!is_comment(line) || (is_below && rle_header_find_loose(line)));
}

void several_check_skipped(Reader *reader, Span skipped) {
    bool is_below = skipped.at > reader->body.at;
    const char *row_above = NULL; // or a comment of plaintext
    for (Span line; span_take_line(&skipped, &line);) {
        bool is_second_row = row_above && is_row(line);
        if (is_second_row || begins_pattern(line, is_below)) {
            warn(reader, is_second_row ? row_above : line.at);
            return;
        }
        row_above = is_row(line) || *line.at == '!' ? line.at : NULL;
    }
}
