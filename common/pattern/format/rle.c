// Reading RLE's cells: runs of dead ('b') and live ('o') ones, or of states, with '$' between rows.
#include "pattern/format/rle.h"

#include "pattern/format/rle_header.h"
#include "pattern/several.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef enum TagKind {
    TAG_OTHER,
    TAG_DEAD,
    TAG_ALIVE,
} TagKind;

typedef struct Scanner {
    Reader *reader;
    const char *at;
    Point cell;
    bool capitals; // whether 'B' and 'O' stand for 'b' and 'o', not for states
    // What each letter has proved to mean, if that is the same wherever it stands, and no cell can
    // be dying.
    uint8_t letters[UINT8_MAX + 1];
} Scanner;

static int64_t advance(int64_t coordinate, int64_t count) {
    return number_min(coordinate + count, COORDINATE_LIMIT);
}

static bool is_state_letter(char c) {
    return c >= 'A' && c <= 'X';
}

static bool is_state_prefix(char c) {
    return c >= 'p' && c <= 'y';
}

// Skips spaces, line ends and the comment lines among them.
static const char *skip_blanks(const char *at) {
    for (bool line_start = false;; at++) {
        if (line_start && *at == '#')
            at += strcspn(at, "\n");
        if (*at != ' ' && *at != '\n')
            return at;
        line_start |= *at == '\n';
    }
}

// Reads a count. Old programs wrapped lines anywhere, so one may go on after a line end.
static bool read_count(Scanner *scanner, int64_t *count) {
    const char *at = scanner->at;
    if (*at == '0')
        return reader_fail(scanner->reader, at, ERROR_BAD_PATTERN, "a count cannot begin with 0");
    for (*count = 0; is_digit(*at);) {
        *count = *count < SPAN_HUGE / 10 ? *count * 10 + (*at - '0') : SPAN_HUGE;
        scanner->at = ++at;
        if (*at <= ' ' && at[strspn(at, " ")] == '\n')
            at = skip_blanks(at);
    }
    if (*at == ' ' || *at == '!' || *at == '\0')
        return reader_expected(scanner->reader, scanner->at,
                               "'b', 'o' or '$' right after the count");
    scanner->at = at;
    return true;
}

// The letters besides 'b' and 'o' that stand for a dead or a live cell, and not for a state.
static const char *stateless_letters(const Scanner *scanner) {
    const Reader *reader = scanner->reader;
    if (reader_keeps_states(reader))
        return scanner->capitals ? "BO" : ".";
    if (reader->states == RULE_SUPER_STATES)
        return ".";
    if (scanner->capitals)
        return "BOXYZxyz";
    return reader->marked ? ".xyz" : ".Oxyz";
}

// Reads any cell but 'b' and 'o', leaving the scanner on its last letter.
static bool read_other_cell(Scanner *scanner, int *state) {
    Reader *reader = scanner->reader;
    const char *at = scanner->at;
    *state = *at != '.' && *at != 'B';
    // As with a count, a line may end between a state's two letters.
    const char *next = reader_keeps_states(reader) && at[1] == '\n' ? skip_blanks(at + 1) : at + 1;
    if (is_state_prefix(*at) && is_state_letter(*next)) {
        scanner->at = next;
        int written = (*at - 'o') * RLE_STATES_PER_PREFIX + *next - 'A' + 1;
        return reader_judge_state(reader, at, written, state);
    }
    if (is_one_of(*at, stateless_letters(scanner)))
        return true;
    // Small letters are safe for LifeHistory's states, since 'b' is dead either way.
    if (is_state_letter(*at) || (reader->marked && is_one_of(*at, "acdef")))
        return reader_judge_state(reader, at, toupper((unsigned char)*at) - 'A' + 1, state);
    return reader_expected(reader, at,
                           reader_keeps_states(reader)
                               ? "a count, '.', a state in capitals, '$' or '!'"
                               : "a count, 'b', 'o', '$' or '!'");
}

// Text that was put in capitals has "X =" or 'O', but not the '.' and 'A' of many-state RLE. In a
// Generations rule 'B' is a state, so only an 'O' that cannot be one tells.
static bool is_in_capitals(const Reader *reader, Span items) {
    if (!memchr(items.at, 'B', span_length(items)))
        return false;
    if (reader_keeps_states(reader) && reader->states > 'O' - 'A' + 1)
        return false;
    bool capitals = *reader->body.at == 'X' && !reader_keeps_states(reader);
    for (Span line; span_take_line(&items, &line);) {
        if (*line.at == '#')
            continue;
        if (span_has_any(line, ".A"))
            return false;
        capitals |= span_has_any(line, "O");
    }
    return capitals;
}

static bool read_item(Scanner *scanner, int64_t left) {
    const char *start = scanner->at;
    int64_t count = 1;
    if (is_digit(*start) && !read_count(scanner, &count))
        return false;

    char tag = *scanner->at;
    if (tag == '$') {
        scanner->cell = (Point){left, advance(scanner->cell.y, count)};
    } else {
        int state = tag == 'o';
        if (tag != 'o' && tag != 'b' && !read_other_cell(scanner, &state))
            return false;
        if (!is_state_prefix(tag) && !reader_keeps_states(scanner->reader))
            scanner->letters[(unsigned char)tag] = state ? TAG_ALIVE : TAG_DEAD;
        if (state && !reader_add_run(scanner->reader, start, scanner->cell, count, state))
            return false;
        scanner->cell.x = advance(scanner->cell.x, count);
    }
    scanner->at++;
    return true;
}

// Near a grid's edge items go singly, so that an error points to the right one.
static bool is_at_short_items(const Scanner *scanner) {
    const char *tag = scanner->at + (*scanner->at >= '1' && *scanner->at <= '9');
    return scanner->letters[(unsigned char)*tag] != TAG_OTHER &&
           canvas_has_word(scanner->reader->canvas, scanner->cell);
}

// Dense patterns are nearly all items such as "b", "o" and "3o", in no order that a processor can
// predict. This gathers a word's worth of those without branching on which they are.
static bool read_short_items(Scanner *scanner) {
    enum {
        MAX_COUNT = 9
    };
    const char *start = scanner->at;
    const unsigned char *at = (const unsigned char *)start;
    uint64_t bits = 0;
    unsigned width = 0;
    while (width <= 64 - MAX_COUNT) {
        unsigned more = *at - (unsigned)'1';
        unsigned counted = more < MAX_COUNT;
        TagKind letter = scanner->letters[at[counted]];
        if (letter == TAG_OTHER)
            break;
        unsigned count = 1 + (more & -counted);
        uint64_t alive = letter == TAG_ALIVE;
        bits |= ((alive << count) - alive) << width;
        width += count;
        at += 1 + counted;
    }
    Point first = scanner->cell;
    scanner->at = (const char *)at;
    scanner->cell.x += width;
    return reader_add_bits(scanner->reader, start, first, bits);
}

// The '!' may be missing and the header wrong, but both at once suggest that text was lost.
static bool judge_open_end(Reader *reader, const RleLayout *layout, Point end) {
    int64_t rows = end.y - layout->corner.y + (end.x != layout->corner.x);
    if (rows >= layout->rows)
        return true;
    const char *at = layout->items.end - 1;
    if (end.y == layout->corner.y)
        return reader_fail(reader, at, ERROR_BAD_PATTERN,
                           "the header promises %" PRId64
                           " rows, but the text ends with no '$' or '!'",
                           layout->rows);
    reader_warn(reader, at,
                "the text ends with no '!' after %" PRId64 " of %" PRId64
                " rows, so it may be cut short",
                rows, layout->rows);
    return true;
}

bool rle_read(Reader *reader) {
    RleLayout layout;
    if (!rle_header_read(reader, &layout))
        return false;
    Scanner scanner = {
        .reader = reader,
        .at = layout.items.at,
        .cell = layout.corner,
        .capitals = is_in_capitals(reader, layout.items),
    };
    while (scanner.at < layout.items.end) {
        if (*scanner.at == ' ' || *scanner.at == '\n')
            scanner.at = skip_blanks(scanner.at);
        else if (!(is_at_short_items(&scanner) ? read_short_items(&scanner)
                                               : read_item(&scanner, layout.corner.x)))
            return false;
    }

    if (*layout.items.end != '!')
        return judge_open_end(reader, &layout, scanner.cell);
    several_check_skipped(reader, (Span){layout.items.end + 1, reader->text.end});
    return true;
}
