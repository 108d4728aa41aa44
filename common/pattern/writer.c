// What the writers of all formats share: text that stops growing at a limit.
#include "pattern/writer.h"

#include <string.h>

bool writer_has_room(Writer *writer, int64_t length) {
    size_t used = writer->text->length;
    writer->full |= used > writer->max_length || (uint64_t)length > writer->max_length - used;
    return !writer->full;
}

static void repeat(Writer *writer, char c, int64_t count) {
    if (writer_has_room(writer, count))
        memset(buffer_extend(writer->text, (size_t)count), c, (size_t)count);
}

Diagram diagram_begin(Writer *writer, Point corner, char live) {
    return (Diagram){.writer = writer, .live = live, .left = corner.x, .next = corner};
}

// An empty row gets a dot, since not every reader counts blank lines.
static void end_row(Diagram *diagram) {
    buffer_append_text(diagram->writer->text, diagram->next.x == diagram->left ? ".\n" : "\n");
    diagram->next = (Point){diagram->left, diagram->next.y + 1};
}

void diagram_add_run(void *context, Point start, int64_t length, int state) {
    (void)state;
    Diagram *diagram = context;
    if (!writer_has_room(diagram->writer, start.y - diagram->next.y))
        return;
    while (diagram->next.y < start.y)
        end_row(diagram);
    repeat(diagram->writer, '.', start.x - diagram->next.x);
    repeat(diagram->writer, diagram->live, length);
    diagram->next.x = start.x + length;
}

void diagram_end(Diagram *diagram) {
    end_row(diagram);
}

typedef struct Copy {
    Shape *shape;
    int64_t dx, dy;
} Copy;

static void copy_run(void *context, Point start, int64_t length, int state) {
    Copy *copy = context;
    shape_add_run(copy->shape, (Point){start.x + copy->dx, start.y + copy->dy}, length, state);
}

Shape *writer_copy_moved(const Writer *writer, int64_t dx, int64_t dy) {
    Copy copy = {shape_create(), dx, dy};
    shape_visit_runs(writer->pattern->shape, copy_run, &copy);
    return copy.shape;
}
