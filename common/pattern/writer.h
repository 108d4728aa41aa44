// What the writers of all formats share: text that stops growing at a limit.
#pragma once

#include "pattern/pattern.h"

typedef struct Writer {
    const Pattern *pattern;
    Rect bounds;
    char rule[RULE_TEXT_SIZE];
    Buffer *text;
    size_t max_length;
    bool full; // once set, the text is thrown away, so there is no need to write more
} Writer;

// Whether `length` more bytes fit. Ask before anything long, and now and then between short things.
bool writer_has_room(Writer *writer, int64_t length);

// Cells being drawn in characters: a line for each row, up to its last live cell.
typedef struct Diagram {
    Writer *writer;
    char live;
    int64_t left;
    Point next; // the first cell not yet written
} Diagram;

Diagram diagram_begin(Writer *writer, Point corner, char live);
// A RunVisitor, for runs in reading order.
void diagram_add_run(void *context, Point start, int64_t length, int state);
void diagram_end(Diagram *diagram);

// A copy of the pattern's cells, moved. Its chunks come in the same order for the same cells.
Shape *writer_copy_moved(const Writer *writer, int64_t dx, int64_t dy);
