// Plaintext (.cells): "!" comments, and a picture in which a blank line is an empty row.
#include "pattern/format/plaintext.h"

#include <inttypes.h>
#include <string.h>

static bool take_row(Span *rest, Span *row) {
    while (span_take_line(rest, row)) {
        // A row drawn with '#' must be refused, not skipped.
        bool hash_comment = *row->at == '#' && !span_is_made_of(*row, "#.");
        if (*row->at != '!' && !hash_comment)
            return true;
    }
    return false;
}

static size_t indentation(const Reader *reader, Span row) {
    const char *start = row.at;
    while (start > reader->text.at && start[-1] == ' ')
        start--;
    return (size_t)(row.at - start);
}

// Measures the picture. Indentation is ignored, unless it may be what stands for dead cells.
static bool measure(Reader *reader, int64_t *w, int64_t *h) {
    Span rest = reader->body;
    size_t first_indentation = 0;
    const char *uneven = NULL;
    bool has_dots = false;
    *w = *h = 0;
    int64_t rows = 0;
    for (Span row; take_row(&rest, &row); rows++) {
        if (span_is_empty(row))
            continue;
        if (*w == 0)
            first_indentation = indentation(reader, row);
        else if (!uneven && indentation(reader, row) != first_indentation)
            uneven = row.at;
        has_dots = has_dots || memchr(row.at, '.', span_length(row));
        *w = number_max(*w, row.end - row.at);
        *h = rows + 1;
    }
    return has_dots || !uneven ||
           reader_fail(reader, uneven, ERROR_BAD_PATTERN,
                       "the rows are indented unevenly; write dead cells as '.', not as spaces");
}

bool plaintext_read(Reader *reader) {
    int64_t w;
    int64_t h;
    if (!measure(reader, &w, &h))
        return false;
    Point start = reader_default_corner(reader, w, h);
    Span rest = reader->body;
    for (Span row; take_row(&rest, &row); start.y++)
        if (!reader_add_row(reader, row, start))
            return false;
    return true;
}

void plaintext_write(Writer *writer) {
    buffer_printf(writer->text, "!Generation %" PRId64 " in %s\n", writer->pattern->generation,
                  writer->rule);
    Diagram diagram = diagram_begin(writer, (Point){writer->bounds.x, writer->bounds.y}, 'O');
    shape_visit_runs(writer->pattern->shape, diagram_add_run, &diagram);
    diagram_end(&diagram);
}
