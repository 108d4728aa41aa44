// Writing RLE, with the position and generation in Golly's #CXRLE line.
#include "pattern/format/rle_write.h"

#include "pattern/format/rle.h"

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

// A count, its prefix unless that is 0, and its tag stay on one line.
static void write_item(Encoder *encoder, int64_t count, char prefix, char tag) {
    if (count == 0)
        return;
    size_t digits = count > 1;
    for (int64_t rest = count; rest >= 10; rest /= 10)
        digits++;
    size_t length = digits + (prefix != 0) + 1;
    if (encoder->line_length + length > MAX_LINE_LENGTH)
        end_line(encoder);
    char *item = encoder->line + encoder->line_length;
    encoder->line_length += length;
    item[digits] = prefix;
    for (item[length - 1] = tag; digits > 0; count /= 10)
        item[--digits] = (char)('0' + count % 10);
}

static void write_run(void *context, Point start, int64_t length, int state) {
    Encoder *encoder = context;
    if (start.y != encoder->next.y) {
        write_item(encoder, start.y - encoder->next.y, 0, '$');
        encoder->next.x = encoder->writer->bounds.x;
    }
    if (encoder->writer->pattern->rule.states > 2) {
        int prefix = (state - 1) / RLE_STATES_PER_PREFIX;
        write_item(encoder, start.x - encoder->next.x, 0, '.');
        write_item(encoder, length, (char)(prefix ? 'o' + prefix : 0),
                   RLE_STATE_LETTERS[(state - 1) % RLE_STATES_PER_PREFIX]);
    } else {
        write_item(encoder, start.x - encoder->next.x, 0, 'b');
        write_item(encoder, length, 0, 'o');
    }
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
    write_item(&encoder, 1, 0, '!');
    end_line(&encoder);
}
