// dblife: "!" comments, a placement such as "4k28h@!", and rows of '.' and 'O' with run counts.
#include "pattern/format/dblife.h"

// The placement moves a cursor from the origin to the top-left, with the keys of vi.
static bool parse_placement(Span line, Point *corner) {
    Point at = {0, 0};
    while (!span_take_prefix(&line, "@")) {
        int64_t count = 1;
        if (is_digit(*line.at))
            span_take_integer(&line, &count);
        char key = *line.at;
        if (span_is_empty(line) || !is_one_of(key, "hjklHJKL"))
            return false;
        int64_t *moved = is_one_of(key, "hlHL") ? &at.x : &at.y;
        *moved += is_one_of(key, "jlJL") ? count : -count;
        if (*moved < -COORDINATE_LIMIT || *moved > COORDINATE_LIMIT)
            return false;
        line.at++;
    }
    if (!span_is_empty(line) && *line.at != '!')
        return false;
    *corner = at;
    return true;
}

bool dblife_is_placement(Span line) {
    return parse_placement(line, &(Point){0});
}

static bool read_row(Reader *reader, Span row, Point cell) {
    while (!span_is_empty(row)) {
        const char *start = row.at;
        int64_t count = 1;
        if (*start != '0' && is_digit(*start))
            span_take_integer(&row, &count);
        if (span_is_empty(row) || !is_one_of(*row.at, ".Oo*"))
            return reader_expected(reader, row.at, "'.' or 'O', with or without a count");
        if (*row.at++ != '.' && !reader_add_run(reader, start, cell, count, 1))
            return false;
        cell.x = number_min(cell.x + count, COORDINATE_LIMIT);
    }
    return true;
}

bool dblife_read(Reader *reader) {
    Point start = reader_default_corner(reader, 0, 0);
    Span rest = reader->body;
    for (Span line; span_take_line(&rest, &line);) {
        if (*line.at == '!' || (line.at == reader->body.at && parse_placement(line, &start)))
            continue;
        if (!read_row(reader, line, start))
            return false;
        start.y++;
    }
    return true;
}
