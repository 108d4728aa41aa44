// Life 1.05: blocks of '.' and '*', each below a "#P x y" line that gives its top-left.
#include "pattern/format/life105.h"

#include <inttypes.h>
#include <string.h>

bool life105_read_rule(Reader *reader) {
    static const char life[] = "B3/S23";
    Span rule = {0};
    Span rest = reader->text;
    for (Span line; span_take_comment(&rest, &line);) {
        if (span_starts_with(line, "#I :") || (span_length(line) == 2 && line.at[1] == 'E'))
            return reader_fail(reader, line.at, ERROR_UNSUPPORTED,
                               "Xlife's included blocks are not supported");
        if (span_length(line) == 2 && span_starts_with(line, "#N"))
            rule = (Span){life, life + strlen(life)};
        else if (span_take_prefix(&line, "#R") && (line.at[-1] == ' ' || span_has_any(line, "/")))
            rule = line;
    }
    return reader_set_rule(reader, rule);
}

bool life105_read(Reader *reader) {
    if (!life105_read_rule(reader))
        return false;
    Point start = {0, 0};
    Span rest = reader->text;
    for (Span line; span_take_line(&rest, &line);) {
        if (span_take_prefix(&line, "#P")) {
            bool is_word = line.at[-1] != ' ' && !is_one_of(*line.at, DIGITS "+-");
            if (!is_word)
                span_take_pair(&line, &start.x, &start.y);
            if (!is_word && !span_is_empty(line))
                return reader_expected(reader, line.at, "a position such as #P -3 14");
        } else if (line.at >= reader->body.at && !span_is_empty(line) &&
                   !is_one_of(*line.at, "#!")) {
            if (!reader_add_row(reader, line, start))
                return false;
            start.y++;
        }
    }
    return true;
}

static void write_block(Writer *writer, Point corner, const Bitmap *cells) {
    Rect used = bitmap_bounds(cells);
    buffer_printf(writer->text, "#P %" PRId64 " %" PRId64 "\n", corner.x + used.x,
                  corner.y + used.y);
    Diagram diagram = diagram_begin(writer, (Point){used.x, used.y}, '*');
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (uint64_t row = cells->rows[y]; row; row &= row - 1)
            diagram_add_run(&diagram, (Point){__builtin_ctzll(row), y}, 1, 1);
    diagram_end(&diagram);
}

// A block for each chunk keeps lines within the format's 80 columns, and skips empty space.
void life105_write(Writer *writer) {
    if (strcmp(writer->rule, "B3/S23") == 0)
        buffer_append_text(writer->text, "#Life 1.05\n#N\n");
    else
        buffer_printf(writer->text, "#Life 1.05\n#R %s\n", writer->rule);

    Rect bounds = writer->bounds;
    Shape *blocks = writer_copy_moved(writer, -bounds.x, -bounds.y);
    for (size_t i = 0; i < shape_chunk_count(blocks) && writer_has_room(writer, 0); i++) {
        Point position;
        const Bitmap *cells = shape_chunk(blocks, i, &position);
        Point corner = {bounds.x + position.x * CHUNK_SIDE, bounds.y + position.y * CHUNK_SIDE};
        write_block(writer, corner, cells);
    }
    shape_destroy(blocks);
}
