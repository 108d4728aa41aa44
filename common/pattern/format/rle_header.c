// RLE's header line, "x = 3, y = 3, rule = B3/S23", and the comments that mean something.
#include "pattern/format/rle_header.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS " ,;"

typedef struct Header {
    int64_t w, h;
    Span rule, comment_rule;
    enum {
        CORNER_UNKNOWN,
        CORNER_FROM_XLIFE,
        CORNER_FROM_CXRLE,
    } corner_source;
    Point corner;
} Header;

static bool is_key(Span key, const char *name) {
    return span_length(key) == strlen(name) && span_starts_with(key, name);
}

// Takes "key =".
static bool take_key(Span *span, Span *key) {
    Span rest = *span;
    while (rest.at < rest.end && (isalpha((unsigned char)*rest.at) || *rest.at == '_'))
        rest.at++;
    *key = (Span){span->at, rest.at};
    span_skip(&rest, " ");
    if (span_is_empty(*key) || !span_take_prefix(&rest, "="))
        return false;
    *span = rest;
    return true;
}

// Whether the word at the front is cells, and cannot be more of a rule.
static bool begins_with_items(Span line) {
    Span word = {line.at, line.at};
    while (word.end < line.end && !is_one_of(*word.end, SEPARATORS))
        word.end++;
    if (span_has_any(word, "$!"))
        return true;
    return span_is_made_of(word, DIGITS "boBO.ACDEF") &&
           (span_has_any(word, "oO.") || (!span_is_empty(word) && word.end[-1] == 'b'));
}

// A value may hold spaces and commas, so it runs until another key, the cells or the line's end.
static Span take_value(Span *line) {
    Span value = {line->at, line->at};
    Span key;
    do {
        while (line->at < line->end && !is_one_of(*line->at, SEPARATORS))
            line->at++;
        value.end = line->at;
        span_skip(line, SEPARATORS);
    } while (!span_is_empty(*line) && !take_key(&(Span){line->at, line->end}, &key) &&
             !begins_with_items(*line));
    return value;
}

bool rle_header_begins(Span line) {
    bool has_x = false;
    bool has_y = false;
    for (Span key; take_key(&line, &key);) {
        Span value = take_value(&line);
        int64_t size;
        bool is_size = span_take_integer(&value, &size) && !isalpha((unsigned char)*value.at);
        has_x |= is_size && is_key(key, "x");
        has_y |= is_size && is_key(key, "y");
    }
    return has_x && has_y;
}

const char *rle_header_find_loose(Span line) {
    Span key;
    if (take_key(&(Span){line.at, line.end}, &key) &&
        (is_key(key, "x") || is_key(key, "y") || is_key(key, "rule")))
        return line.at;
    if (!memchr(line.at, '=', span_length(line)))
        return NULL;
    for (const char *at = line.at + 1; at < line.end; at++) {
        Span rest = {at, line.end};
        int64_t size;
        if (span_take_prefix(&rest, "x") && span_take_prefix(&rest, "=") &&
            span_take_integer(&rest, &size) && span_take_prefix(&rest, ",") &&
            span_take_prefix(&rest, "y") && span_take_prefix(&rest, "="))
            return at;
    }
    return NULL;
}

static bool read_field(Reader *reader, Span key, Span value, Header *header) {
    if (is_key(key, "rule") || is_key(key, "rules"))
        header->rule = value;
    if (!is_key(key, "x") && !is_key(key, "y"))
        return true;
    int64_t *size = is_key(key, "x") ? &header->w : &header->h;
    return (span_take_integer(&value, size) && span_is_empty(value)) ||
           reader_expected(reader, value.at, "the digits of a size");
}

// Reads the fields at the front of the line, and leaves it at whatever follows them.
static bool read_fields(Reader *reader, Span *line, Span *rest, Header *header) {
    for (Span key; take_key(line, &key);) {
        // Mail and narrow pages may have wrapped the line after the "=".
        Span after = *rest;
        Span next;
        if (span_is_empty(*line) && span_take_line(&after, &next) && *next.at != '#' &&
            !begins_with_items(next)) {
            *line = next;
            *rest = after;
        }
        if (!read_field(reader, key, take_value(line), header))
            return false;
    }
    return true;
}

static bool read_cxrle(Reader *reader, Span line, Header *header) {
    for (Span key, word; !span_is_empty(line = span_trim(line));) {
        bool keyed = take_key(&line, &key);
        if (keyed && is_key(key, "pos")) {
            header->corner_source = CORNER_FROM_CXRLE;
            if (!span_take_pair(&line, &header->corner.x, &header->corner.y) ||
                !(span_is_empty(line) || line.at[-1] == ' ' || *line.at == ','))
                return reader_expected(reader, line.at, "a position such as Pos=-3,14");
            continue;
        }
        if (!span_take_word(&line, &word))
            word = line;
        if (keyed && is_key(key, "gen") && !reader_set_generation(reader, word))
            return false;
    }
    return true;
}

// "#P x y" and "#R x y" are the corner, and "#r 23/3" is the rule.
static bool read_comment(Reader *reader, Span line, Header *header) {
    if (span_take_prefix(&line, "#CXRLE"))
        return read_cxrle(reader, line, header);
    bool may_be_rule = span_take_prefix(&line, "#R");
    if (!may_be_rule && !span_take_prefix(&line, "#P"))
        return true;

    Span rest = line;
    Point corner;
    if (span_take_pair(&rest, &corner.x, &corner.y) && span_is_empty(rest)) {
        if (header->corner_source != CORNER_FROM_CXRLE) {
            header->corner_source = CORNER_FROM_XLIFE;
            header->corner = corner;
        }
    } else if (may_be_rule && (line.at[-1] == ' ' || is_digit(*line.at))) {
        header->comment_rule = line;
    }
    return true;
}

// Walks every line up to the '!', since a comment that places the cells may stand anywhere.
static bool read_lines(Reader *reader, Header *header, Span *items) {
    Span rest = reader->text;
    *items = (Span){NULL, rest.end};
    for (Span line; span_take_line(&rest, &line);) {
        const char *body = reader->body.at;
        bool holds_start = line.at < body && body < line.end;
        if (*line.at == '#' &&
            !read_comment(reader, (Span){line.at, holds_start ? body : line.end}, header))
            return false;
        if (holds_start)
            line.at = body;
        if (*line.at == '#' || line.end <= body)
            continue;
        if (!items->at && !read_fields(reader, &line, &rest, header))
            return false;
        if (!items->at && !span_is_empty(line))
            items->at = line.at;
        const char *bang = memchr(line.at, '!', span_length(line));
        if (bang) {
            items->end = bang;
            break;
        }
    }
    if (!items->at)
        items->at = items->end;
    return true;
}

bool rle_header_read(Reader *reader, RleLayout *layout) {
    Header header = {0};
    if (!read_lines(reader, &header, &layout->items) ||
        !reader_set_rule(reader, span_is_empty(header.rule) ? header.comment_rule : header.rule))
        return false;
    if (llabs(header.corner.x) > COORDINATE_LIMIT || llabs(header.corner.y) > COORDINATE_LIMIT)
        return error_set(reader->error, ERROR_TOO_LARGE,
                         "the position is past the limit of 2^61 from the origin");
    layout->rows = header.h;
    layout->corner = header.corner_source == CORNER_UNKNOWN
                         ? reader_default_corner(reader, header.w, header.h)
                         : header.corner;
    return true;
}
