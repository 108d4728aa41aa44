// MCell (.mcl): "#GAME", "#RULE", "#BOARD" and "#WRAP" lines, and runs of cells on "#L" lines.
// '.' is dead, 'A' to 'X' are the states 1 to 24, and "aA" is 25.
#include "pattern/format/mcell.h"

#include "pattern/format/rle.h"
#include "pattern/several.h"

#define ITEMS DIGITS ".$ " RLE_STATE_LETTERS "abcdefghij"

typedef struct Header {
    Span game, rule;
    Span golly_rule; // for a game that Golly knows under another name
    Grid board;
    bool wraps;
} Header;

// A walk over the cells, which either measures or draws them.
typedef struct Walk {
    Reader *reader;
    bool draws;
    bool only_colors; // in a two-state game, the states only colour live cells
    Point corner;
    Point cell;  // from the corner
    Rect bounds; // likewise, of the cells that are not dead
} Walk;

static bool read_board(Reader *reader, Span line, Grid *board) {
    const char *at = line.at;
    bool valid = span_take_integer(&line, &board->w) && span_take_prefix(&line, "x") &&
                 span_take_integer(&line, &board->h) && span_is_empty(line) &&
                 number_min(board->w, board->h) >= 0 &&
                 number_max(board->w, board->h) <= GRID_MAX_SIDE;
    return valid || reader_expected(reader, at, "a size such as #BOARD 200x100");
}

// The body is cut short at a second file.
static bool read_header(Reader *reader, Header *header) {
    Span rest = reader->body;
    for (Span line; span_take_comment(&rest, &line);) {
        if (line.at > reader->body.at && span_starts_with(line, "#MCell")) {
            several_check_skipped(reader, (Span){line.at, reader->body.end});
            reader->body.end = line.at;
            break;
        }
        if (span_take_prefix(&line, "#GAME"))
            header->game = line;
        else if (span_take_prefix(&line, "#GOLLY"))
            header->golly_rule = line;
        else if (!header->rule.at && span_take_prefix(&line, "#RULE"))
            header->rule = line;
        else if (span_take_prefix(&line, "#WRAP"))
            header->wraps = !span_is_made_of(line, "0");
        else if (span_take_prefix(&line, "#BOARD") && !read_board(reader, line, &header->board))
            return false;
    }
    return true;
}

// Its digits are the totals, of the cell and its neighbours, on which a cell lives.
static bool set_vote_rule(Reader *reader, Span digits) {
    if (!span_is_made_of(digits, DIGITS))
        return reader_expected(reader, digits.at, "the digits of a vote, such as 46789");
    unsigned totals = 0;
    for (const char *at = digits.at; at < digits.end; at++)
        totals |= 1U << (*at - '0');
    Rule rule = rule_from_counts(totals & 0777, (uint16_t)(totals >> 1));
    reader_adopt_rule(reader, &rule);
    return true;
}

static bool is_two_state_game(Span game) {
    return span_is_empty(game) || span_starts_with(game, "Life") || span_starts_with(game, "Vote");
}

static bool set_game(Reader *reader, const Header *header) {
    Span game = header->game;
    if (!span_is_empty(header->golly_rule))
        return reader_set_rule(reader, header->golly_rule);
    if (span_starts_with(game, "Vote") && !span_is_empty(header->rule))
        return set_vote_rule(reader, header->rule);
    if (is_two_state_game(game) || span_starts_with(game, "Generations") || reader->forced_rule)
        return reader_set_rule(reader, header->rule);
    return reader_fail(reader, game.at, ERROR_UNSUPPORTED,
                       "MCell's game \"%.*s\" is not supported; Life, Vote for Life and "
                       "Generations are",
                       (int)number_min(game.end - game.at, 40), game.at);
}

static void set_board(Reader *reader, const Header *header) {
    if (!header->board.w && !header->board.h)
        return;
    Rule rule = reader->pattern->rule;
    rule.grid = header->board;
    rule.grid.kind = header->wraps ? GRID_TORUS : GRID_PLANE;
    reader_adopt_rule(reader, &rule);
}

static bool take_state(const Walk *walk, Span *items, int *state) {
    Reader *reader = walk->reader;
    const char *at = items->at;
    int prefix = *at >= 'a' && *at <= 'j' ? *items->at++ - 'a' + 1 : 0;
    if (!is_one_of(*items->at, RLE_STATE_LETTERS))
        return reader_expected(reader, items->at, "a count, '.', '$' or a letter from 'A' to 'X'");
    int written = prefix * RLE_STATES_PER_PREFIX + *items->at++ - 'A' + 1;
    *state = 1;
    return walk->only_colors || reader_judge_state(reader, at, written, state);
}

static int64_t advance(int64_t coordinate, int64_t count) {
    return number_min(coordinate + count, COORDINATE_LIMIT);
}

static bool walk_item(Walk *walk, Span *items) {
    Reader *reader = walk->reader;
    const char *at = items->at;
    int64_t count = 1;
    if (is_digit(*at) && span_take_integer(items, &count) && count == 0)
        return reader_fail(reader, at, ERROR_BAD_PATTERN, "a count cannot be 0");
    if (span_take_prefix(items, "$")) {
        walk->cell = (Point){0, advance(walk->cell.y, count)};
        return true;
    }
    int state = 0;
    if (!span_take_prefix(items, ".") && !take_state(walk, items, &state))
        return false;
    Point start = walk->cell;
    walk->cell.x = advance(start.x, count);
    if (!state)
        return true;
    walk->bounds = rect_union(walk->bounds, (Rect){start.x, start.y, walk->cell.x - start.x, 1});
    return !walk->draws ||
           reader_add_run(reader, at, (Point){walk->corner.x + start.x, walk->corner.y + start.y},
                          count, state);
}

// The space after it may be missing, if only cells follow.
static bool take_cells_mark(Span *line) {
    Span cells = *line;
    if (!span_take_prefix(&cells, "#L") || !(cells.at[-1] == ' ' || span_is_made_of(cells, ITEMS)))
        return false;
    *line = cells;
    return true;
}

// Mail may have wrapped a line, whose rest then has no "#L", and may have put a blank line after
// each. A wider gap than the one above the "#L" ends the cells, since a signature may follow.
static bool walk_lines(Walk *walk) {
    Span rest = walk->reader->body;
    bool has_cells = false;
    size_t gap = 0;
    size_t spacing = 0;
    for (Span line; span_take_line(&rest, &line);) {
        if (span_is_empty(line)) {
            gap++;
            continue;
        }
        bool is_marked = take_cells_mark(&line);
        if (is_marked)
            spacing = gap;
        has_cells = is_marked || (has_cells && gap <= spacing && span_is_made_of(line, ITEMS));
        gap = 0;
        for (; has_cells && !span_is_empty(line); span_skip(&line, " "))
            if (!walk_item(walk, &line))
                return false;
    }
    return true;
}

// Where a side of the pattern begins, so that it is centred as in MCell and Golly.
static int64_t center(int64_t grid_side, int64_t pattern_side) {
    return -(grid_side / 2) + number_max(0, (grid_side + 1 - pattern_side) / 2);
}

bool mcell_read(Reader *reader) {
    Header header = {0};
    if (!read_header(reader, &header) || !set_game(reader, &header))
        return false;
    set_board(reader, &header);
    bool only_colors = reader->states == 2 && is_two_state_game(header.game);
    Walk measuring = {.reader = reader, .only_colors = only_colors};
    if (!walk_lines(&measuring))
        return false;
    Grid grid = reader->pattern->rule.grid;
    Point corner = {center(grid.w, measuring.bounds.w), center(grid.h, measuring.bounds.h)};
    return walk_lines(
        &(Walk){.reader = reader, .draws = true, .only_colors = only_colors, .corner = corner});
}
