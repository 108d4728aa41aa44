// Life 1.06: a line of "x y" for each live cell.
#include "pattern/format/life106.h"

#include "pattern/format/life105.h"

#include <string.h>

bool life106_read(Reader *reader) {
    if (!life105_read_rule(reader))
        return false;
    Span rest = reader->body;
    for (Span line; span_take_line(&rest, &line);) {
        if (span_is_empty(line) || *line.at == '#' || *line.at == '!')
            continue;
        const char *start = line.at;
        Point cell;
        if (!span_take_pair(&line, &cell.x, &cell.y)) {
            span_take_integer(&line, &cell.x);
            return reader_expected(reader, line.at, "two whole numbers");
        }
        if (!span_is_empty(line))
            return reader_expected(reader, line.at, "the end of the line after two whole numbers");
        if (!reader_add_run(reader, start, cell, 1, 1))
            return false;
    }
    return true;
}

static void write_run(void *context, Point start, int64_t length, int state) {
    (void)state;
    Writer *writer = context;
    for (int64_t x = start.x; x < start.x + length && writer_has_room(writer, 0); x++) {
        buffer_append_integer(writer->text, x);
        buffer_append_char(writer->text, ' ');
        buffer_append_integer(writer->text, start.y);
        buffer_append_char(writer->text, '\n');
    }
}

void life106_write(Writer *writer) {
    buffer_append_text(writer->text, "#Life 1.06\n");
    // The format has no rule line, but Golly reads the one of Life 1.05 here too.
    if (strcmp(writer->rule, "B3/S23") != 0)
        buffer_printf(writer->text, "#R %s\n", writer->rule);
    shape_visit_runs(writer->pattern->shape, write_run, writer);
}
