// Writing RLE, with the position and generation in Golly's #CXRLE line.
#include "pattern/rle_write.h"

#include <inttypes.h>

enum {
    MAX_LINE_LENGTH = 70
};

typedef struct Encoder {
    Writer *writer;
    Point next; // the first cell not yet written
    size_t line_length;
    char line[MAX_LINE_LENGTH];
} Encoder;

static void end_line(Encoder *encoder) {
    if (writer_has_room(encoder->writer, (int64_t)encoder->line_length)) {
        buffer_append(encoder->writer->text, encoder->line, encoder->line_length);
        buffer_append_char(encoder->writer->text, '\n');
    }
    encoder->line_length = 0;
}

// A count and its tag stay on one line.
static void write_item(Encoder *encoder, int64_t count, char tag) {
    if (count == 0)
        return;
    size_t digits = count > 1;
    for (int64_t rest = count; rest >= 10; rest /= 10)
        digits++;
    if (encoder->line_length + digits >= MAX_LINE_LENGTH)
        end_line(encoder);
    char *item = encoder->line + encoder->line_length;
    encoder->line_length += digits + 1;
    for (item[digits] = tag; digits > 0; count /= 10)
        item[--digits] = (char)('0' + count % 10);
}

static void write_run(void *context, Point start, int64_t length, int state) {
    (void)state;
    Encoder *encoder = context;
    if (start.y != encoder->next.y) {
        write_item(encoder, start.y - encoder->next.y, '$');
        encoder->next.x = encoder->writer->bounds.x;
    }
    write_item(encoder, start.x - encoder->next.x, 'b');
    write_item(encoder, length, 'o');
    encoder->next = (Point){start.x + length, start.y};
}

void rle_write(Writer *writer) {
    Rect bounds = writer->bounds;
    buffer_printf(writer->text, "#CXRLE Pos=%" PRId64 ",%" PRId64 " Gen=%" PRId64 "\n", bounds.x,
                  bounds.y, writer->pattern->generation);
    buffer_printf(writer->text, "x = %" PRId64 ", y = %" PRId64 ", rule = %s\n", bounds.w, bounds.h,
                  writer->rule);
    Encoder encoder = {.writer = writer, .next = {bounds.x, bounds.y}};
    shape_visit_runs(writer->pattern->shape, write_run, &encoder);
    write_item(&encoder, 1, '!');
    end_line(&encoder);
}
