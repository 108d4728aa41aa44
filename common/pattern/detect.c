// Telling a pattern's format from its text, and where it begins below any prose.
//
// A signature or an RLE header settles it. Failing those, the first line that looks like cells
// does. "Looks like" is generous on purpose: a damaged first row must reach a reader and be
// refused, not be skipped as prose.
#include "pattern/detect.h"

#include "pattern/format/apgcode.h"
#include "pattern/format/dblife.h"
#include "pattern/format/life105.h"
#include "pattern/format/life106.h"
#include "pattern/format/macrocell.h"
#include "pattern/format/mcell.h"
#include "pattern/format/plaintext.h"
#include "pattern/format/rle.h"
#include "pattern/format/rle_header.h"
#include "pattern/script.h"

#include <ctype.h>
#include <string.h>

#define PICTURE_CELLS ".Oo*"
#define RLE_ITEMS DIGITS "boBO.ACDEFxyz$ "

enum {
    SAMPLE_LENGTH = 200,      // of a line, to judge its looks by
    MAX_JUDGED_LINES = 10000, // not counting comments
    MAX_SIGNATURE_WORDS = 3,  // as in "[M2] (golly 3.3)"
};

// What a walk down the lines has found so far. Pointers are to lines, or NULL.
typedef struct Findings {
    bool many_states;     // whether text that names no rule is in a Generations rule
    FormatReader *format; // by the first line of cells
    const char *cells;
    const char *life_signature;
    FormatReader *signed_format;
    bool block_comments;      // "#P" or "#R", which plaintext does not have
    const char *bang_comment; // the first since any prose
    const char *loose_header; // within prose, or without its size
    bool in_fields;           // whether the last line was fields of that header
    const char *apgcode;
    const char *prose; // the last above the cells
} Findings;

static Span before_bang(Span line) {
    const char *bang = memchr(line.at, '!', span_length(line));
    return (Span){line.at, bang ? bang : line.end};
}

static Span sample(Span line) {
    return (Span){line.at, line.at + number_min(line.end - line.at, SAMPLE_LENGTH)};
}

static bool is_mostly(Span span, const char *set, size_t percent) {
    size_t spaces = span_count(span, " ");
    size_t matches = span_count(span, set) - (strchr(set, ' ') ? spaces : 0);
    return matches > 0 && matches * 100 >= (span_length(span) - spaces) * percent;
}

static bool looks_like_rle(Span line) {
    Span items = before_bang(line);
    if (span_has_any(items, "$"))
        return is_mostly(items, RLE_ITEMS, 60);
    bool ended = items.end < line.end;
    if (span_is_made_of(items, DIGITS "bo "))
        return span_has_any(items, ended ? "bo" : "b") ||
               (span_has_any(items, "o") && span_has_any(items, DIGITS));
    if (span_is_made_of(items, DIGITS "BO.A") && span_has_any(items, "BOA"))
        return ended ||
               (span_has_any(items, DIGITS) && span_has_any(items, "BA") && span_length(items) > 3);
    return span_has_any(items, DIGITS) && span_count(items, "bo") >= 3 &&
           is_mostly(items, DIGITS "bo", 80);
}

// 'O' alone is a picture's live cell.
static bool looks_like_states(Span line) {
    Span items = before_bang(line);
    return span_is_made_of(items, DIGITS ".$pqrstuvwxy" RLE_STATE_LETTERS) &&
           !span_is_made_of(items, DIGITS ".O") && span_has_any(items, RLE_STATE_LETTERS) &&
           (items.end < line.end || span_has_any(items, DIGITS ".$"));
}

// What follows RLE's '!' is not to be searched for a header. But a title may be "boo!".
static bool ends_rle(Span line, const Findings *found) {
    Span items = before_bang(line);
    if (items.end == line.end)
        return false;
    items = sample(items);
    return line.at == found->cells ? span_has_any(items, "$" DIGITS)
                                   : span_is_made_of(items, RLE_ITEMS);
}

static bool looks_like_picture(Span line) {
    bool is_word = isalpha((unsigned char)*line.at) && !is_one_of(*line.at, "OoXx") &&
                   span_count(line, PICTURE_CELLS) + 1 < span_length(line);
    if (is_word)
        return false; // such as "Look..."
    return span_is_made_of(line, PICTURE_CELLS "Xx#@ ") || is_mostly(line, ".O*", 60) ||
           (span_has_any(line, ".") && !span_has_any(line, " ") &&
            is_mostly(line, PICTURE_CELLS, 50));
}

// Below "!" comments, counts are what sets dblife apart from plaintext.
static bool is_counted_row(Span line, const Findings *found) {
    line = sample(line);
    return found->bang_comment && *line.at != '!' && span_has_any(line, DIGITS) &&
           span_has_any(line, "O") && span_is_made_of(line, DIGITS ".O");
}

static FormatReader *format_of_cells(Span line, const Findings *found) {
    int64_t x;
    int64_t y;
    Span rest = line;
    if (span_take_pair(&rest, &x, &y) && span_is_made_of(rest, DIGITS "+-,. "))
        return life106_read;
    if (dblife_is_placement(line) || is_counted_row(line, found))
        return dblife_read;
    if (looks_like_rle(line) || (found->many_states && looks_like_states(line)))
        return rle_read;
    if (looks_like_picture(line))
        return found->life_signature || found->block_comments ? life105_read : plaintext_read;
    return NULL;
}

// A row drawn with '#' for live cells is no comment.
static bool is_comment(Span line) {
    return *line.at == '!' ||
           (*line.at == '#' && !(span_is_made_of(line, "#.") && span_has_any(line, ".")));
}

static void note_comment(Span line, Findings *found) {
    const char *start = line.at;
    if (*start == '!' && !found->bang_comment) {
        found->bang_comment = start;
    } else if (span_take_prefix(&line, "#Life") && span_take_prefix(&line, "1.0")) {
        found->life_signature = found->life_signature ? found->life_signature : start;
        found->signed_format = *line.at == '6' ? life106_read : life105_read;
    } else if (span_take_prefix(&line, "#P")) {
        found->block_comments |= span_is_made_of(line, DIGITS "+-, ");
    } else {
        found->block_comments |= span_starts_with(line, "#R ");
    }
}

// Takes in a line that lies above any cells, or is their first.
static void note_line(Span line, Findings *found) {
    if (is_comment(line)) {
        note_comment(line, found);
        return;
    }
    const char *header = rle_header_find_loose(line);
    const char *apgcode = apgcode_find(line);
    if (header) {
        // Fields on lines of their own are one header.
        if (!found->in_fields || header > line.at)
            found->loose_header = header;
    } else if (apgcode) {
        found->apgcode = found->apgcode ? found->apgcode : apgcode;
    } else if ((found->format = format_of_cells(sample(line), found))) {
        found->cells = line.at;
    } else {
        found->prose = line.at;
        found->bang_comment = NULL;
    }
    found->in_fields = header == line.at;
}

static const char *unsupported_format(Span line) {
    if (span_starts_with(line, "@RULE"))
        return "rule tables";
    if (span_starts_with(line, "[M1]"))
        return "macrocell files of version 1";
    return NULL;
}

static bool is_below_rule(const Findings *found) {
    return found->in_fields && is_one_of(*found->loose_header, "Rr");
}

static FormatReader *begin(Reader *reader, const char *at, FormatReader *format) {
    reader->body = (Span){at, reader->text.end};
    return format;
}

static bool is_just_above(const char *line, const char *other) {
    const char *next = strchr(line, '\n') + 1;
    return next + strspn(next, " ") == other;
}

static bool take_only_line(Span text, Span *line) {
    return span_take_line(&text, line) && span_is_made_of(text, " \n");
}

// Some chats drop line ends, so that a first comment swallows the whole pattern.
static const char *find_header_in_only_line(Span text) {
    Span line;
    return take_only_line(text, &line) ? rle_header_find_loose(line) : NULL;
}

// A signature swallows one likewise, which would then be read as empty.
static FormatReader *begin_at_signature(Reader *reader, const char *at, FormatReader *format) {
    Span line;
    size_t words = 0;
    if (take_only_line((Span){at, reader->text.end}, &line))
        for (Span word; span_take_word(&line, &word);)
            words++;
    if (words <= MAX_SIGNATURE_WORDS)
        return begin(reader, at, format);
    error_format(reader->error, ERROR_BAD_PATTERN,
                 "the whole pattern is on one line; its line ends seem to have been lost");
    reader_locate_error(reader, at);
    return NULL;
}

static FormatReader *conclude(Reader *reader, const Findings *found) {
    bool may_be_rle = !found->format || found->format == rle_read;
    if (found->loose_header && may_be_rle)
        return begin(reader, found->loose_header, rle_read);
    if (found->life_signature && found->format != rle_read)
        return begin_at_signature(reader, found->life_signature,
                                  found->format == life105_read || found->format == life106_read
                                      ? found->format
                                      : found->signed_format);
    if (found->format) {
        if (found->prose && is_just_above(found->prose, found->cells))
            reader_warn(reader, found->prose, "this is taken for prose, and skipped");
        // Blank lines below plaintext's comments are rows already.
        bool from_comment = found->format == plaintext_read && found->bang_comment;
        return begin(reader, from_comment ? found->bang_comment : found->cells, found->format);
    }
    if (found->apgcode)
        return begin(reader, found->apgcode, apgcode_read);
    const char *swallowed = find_header_in_only_line(reader->text);
    if (swallowed)
        return begin(reader, swallowed, rle_read);

    error_format(reader->error, ERROR_BAD_PATTERN,
                 "no pattern found: expected RLE, plaintext, Life 1.05 or 1.06, dblife, macrocell, "
                 "MCell or an apgcode");
    reader_locate_error(reader, found->prose ? found->prose : reader->text.at);
    return NULL;
}

static FormatReader *find_format(Reader *reader) {
    const Findings nothing = {.many_states = reader_keeps_states(reader)};
    Findings found = nothing;
    Span rest = reader->text;
    size_t judged = 0;
    for (Span line; judged < MAX_JUDGED_LINES && span_take_line(&rest, &line);) {
        if (span_is_empty(line))
            continue;
        judged += !is_comment(line);
        // These count even below what looked like cells, such as a title underlined with stars.
        if (isalpha((unsigned char)*line.at) && rle_header_begins(line))
            return begin(reader, is_below_rule(&found) ? found.loose_header : line.at, rle_read);
        if (*line.at == '[' && span_starts_with(line, "[M2]"))
            return begin_at_signature(reader, line.at, macrocell_read);
        if (*line.at == '#' && span_starts_with(line, "#MCell") && !found.format)
            return begin_at_signature(reader, line.at, mcell_read);
        if (*line.at == '#' && !found.life_signature && span_starts_with(line, "#Life 1.0"))
            found = nothing;

        const char *unsupported = found.format ? NULL : unsupported_format(line);
        if (unsupported) {
            error_format(reader->error, ERROR_UNSUPPORTED, "%s are not supported", unsupported);
            return NULL;
        }
        if (!found.format)
            note_line(line, &found);
        else if (found.format == plaintext_read && is_counted_row(line, &found))
            found.format = dblife_read;
        if (found.format == rle_read ? ends_rle(line, &found)
                                     : found.format && found.life_signature)
            break;
    }
    return conclude(reader, &found);
}

// The kind of Golly script that the text is, or NULL. `rle` is where its RLE begins, if it has any.
// Code below that is only text after the '!', unless the RLE lies in a quote.
static const char *find_script(Span text, const char *rle) {
    bool quoted = false;
    size_t judged = 0;
    for (Span line; judged < MAX_JUDGED_LINES && span_take_line(&text, &line);) {
        if (rle && line.at > rle && !quoted)
            break;
        if (span_is_empty(line) || is_comment(line))
            continue;
        judged++;
        const char *kind = script_kind(line);
        if (kind)
            return kind;
        quoted |= script_opens_quote(line);
    }
    return NULL;
}

FormatReader *detect_format(Reader *reader) {
    FormatReader *format = find_format(reader);
    const char *script = find_script(reader->text, format == rle_read ? reader->body.at : NULL);
    if (!script)
        return format;
    error_format(reader->error, ERROR_UNSUPPORTED,
                 "%s are not supported; run it in Golly, and save the pattern that it makes",
                 script);
    return NULL;
}
