// The undo log.
//
// Records are numbered in the order made. A stack is a chain of numbers, and ends where it reaches
// one that has been forgotten. Undoing makes a record like any edit, and redoing undoes that.
#include "board/edit/undo.h"

#include "base/map.h"
#include "base/memory.h"
#include "system/limits.h"

#include <stdlib.h>
#include <string.h>

// The number of the top record of each; 0 if it is empty.
typedef struct Stacks {
    int64_t undo, redo;
} Stacks;

typedef struct Record {
    int64_t player;
    Stacks before;  // the player's, before this record was made
    Buffer reverse; // writes that put back just the cells that it changed
    Rect bounds;
} Record;

struct Undo {
    Record *records;
    size_t count, capacity;
    size_t settled_count;
    int64_t first_number;
    size_t bytes, max_bytes;
    Map stacks; // player -> Stacks
};

Undo *undo_create(size_t max_bytes) {
    Undo *undo = memory_alloc(sizeof *undo);
    undo->max_bytes = max_bytes;
    undo->first_number = 1;
    undo->stacks = map_make(sizeof(int64_t));
    return undo;
}

void undo_destroy(Undo *undo) {
    undo_clear(undo);
    free(undo);
}

static void free_record(Undo *undo, Record *record) {
    undo->bytes -= record->reverse.capacity;
    buffer_free(&record->reverse);
}

void undo_clear(Undo *undo) {
    for (size_t i = 0; i < undo->count; i++)
        free_record(undo, &undo->records[i]);
    free(undo->records);
    map_free_with_values(&undo->stacks);
    *undo = (Undo){.first_number = 1, .max_bytes = undo->max_bytes, .stacks = undo->stacks};
}

void undo_forget(Undo *undo, int64_t player) {
    free(map_remove(&undo->stacks, &player));
}

// NULL if the stack is empty.
static const Record *top_record(const Undo *undo, const Stacks *stacks, UndoMove move) {
    int64_t number = !stacks ? 0 : move == MOVE_UNDO ? stacks->undo : stacks->redo;
    return number < undo->first_number ? NULL : &undo->records[number - undo->first_number];
}

// Maps each chunk of the record to those of its cells that nobody else has changed since.
static Map find_untouched(const Undo *undo, const Record *record) {
    Map untouched = map_make(sizeof(Point));
    Write write;
    for (WriteReader reader = writes_read(&record->reverse); writes_next(&reader, &write);)
        if (!map_get(&untouched, &write.position))
            map_put(&untouched, &write.position,
                    memset(memory_alloc(sizeof(Bitmap)), 0xFF, sizeof(Bitmap)));

    for (const Record *later = record + 1; later < undo->records + undo->count; later++) {
        if (later->player == record->player ||
            rect_is_empty(rect_intersect(later->bounds, record->bounds)))
            continue;
        for (WriteReader reader = writes_read(&later->reverse); writes_next(&reader, &write);) {
            Bitmap *cells = map_get(&untouched, &write.position);
            for (int y = 0; cells && y < CHUNK_SIDE; y++)
                cells->rows[y] &= ~write.chunk.alive.rows[y];
        }
    }
    return untouched;
}

bool undo_resolve(Undo *undo, int64_t player, UndoMove move, Edit *edit) {
    const Record *record = top_record(undo, map_get(&undo->stacks, &player), move);
    if (!record)
        return false;
    Map untouched = find_untouched(undo, record);
    Write write;
    for (WriteReader reader = writes_read(&record->reverse); writes_next(&reader, &write);) {
        chunk_keep(&write.chunk, map_get(&untouched, &write.position));
        if (write.kind == WRITE_KILL)
            edit_kill(edit, write.position, &write.chunk.alive);
        else
            edit_paint(edit, write.position, &write.chunk);
    }
    map_free_with_values(&untouched);
    return true;
}

// `before` is spoilt.
static void add_reverse(Buffer *reverse, Point position, Chunk *before, const Chunk *after) {
    Bitmap born;
    Bitmap lost;
    chunk_find_altered(before, after, &lost);
    for (int y = 0; y < CHUNK_SIDE; y++) {
        born.rows[y] = after->alive.rows[y] & ~before->alive.rows[y];
        lost.rows[y] |= before->alive.rows[y] & ~after->alive.rows[y];
    }
    chunk_keep(before, &lost);
    writes_add_kill(reverse, position, &born);
    writes_add_paint(reverse, position, before);
}

// Returns the writes that would put the world back.
static Buffer apply_reversibly(World *world, const Edit *edit) {
    const ChunkList *chunks = &edit->chunks;
    Chunk **images = memory_resize(NULL, (chunks->count + 1) * sizeof(Chunk *));
    Chunk before;
    for (size_t i = 0; i < chunks->count; i++) {
        world_read_chunk(world, 0, chunks->positions[i], &before);
        images[i] = memory_copy(&before, chunk_size(&before));
    }

    writes_apply(writes_read(&edit->writes), world);

    Buffer reverse = {0};
    for (size_t i = 0; i < chunks->count; i++) {
        Chunk after;
        world_read_chunk(world, 0, chunks->positions[i], &after);
        add_reverse(&reverse, chunks->positions[i], images[i], &after);
        free(images[i]);
    }
    free((void *)images);
    return reverse;
}

bool undo_apply(Undo *undo, World *world, int64_t player, UndoMove move, const Edit *edit) {
    Stacks *stacks = map_get(&undo->stacks, &player);
    if (!stacks) {
        stacks = memory_alloc(sizeof *stacks);
        map_put(&undo->stacks, &player, stacks);
    }
    Record record = {player, *stacks, apply_reversibly(world, edit), edit->bounds};

    int64_t number = undo->first_number + (int64_t)undo->count;
    if (move == MOVE_EDIT)
        *stacks = (Stacks){.undo = number};
    else if (move == MOVE_UNDO)
        *stacks = (Stacks){.undo = top_record(undo, stacks, move)->before.undo, .redo = number};
    else
        *stacks = (Stacks){.undo = number, .redo = top_record(undo, stacks, move)->before.redo};

    undo->records =
        memory_reserve(undo->records, &undo->capacity, undo->count + 1, sizeof *undo->records);
    undo->records[undo->count++] = record;
    undo->bytes += record.reverse.capacity;
    return record.reverse.length > 0;
}

static bool drop_if_empty(void *value, void *context) {
    Stacks *stacks = value;
    const Undo *undo = context;
    if (number_max(stacks->undo, stacks->redo) >= undo->first_number)
        return false;
    free(stacks);
    return true;
}

// Goes well under the limits, so that it is seldom needed.
static void forget_oldest(Undo *undo) {
    size_t gone = 0;
    while (undo->count - gone > MAX_UNDO_EDITS / 4 * 3 || undo->bytes > undo->max_bytes / 4 * 3)
        free_record(undo, &undo->records[gone++]);
    undo->count -= gone;
    undo->first_number += (int64_t)gone;
    memmove(undo->records, undo->records + gone, undo->count * sizeof *undo->records);
    map_remove_if(&undo->stacks, drop_if_empty, undo);
}

void undo_settle(Undo *undo) {
    if (undo->count > MAX_UNDO_EDITS || undo->bytes > undo->max_bytes)
        forget_oldest(undo);
    undo->settled_count = undo->count;
}

void undo_roll_back(Undo *undo, World *world) {
    while (undo->count > undo->settled_count) {
        Record *record = &undo->records[--undo->count];
        writes_apply(writes_read(&record->reverse), world);
        *(Stacks *)map_get(&undo->stacks, &record->player) = record->before;
        free_record(undo, record);
    }
    map_remove_if(&undo->stacks, drop_if_empty, undo);
}
