// The `export` request.
#include "board/query/export.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/edit/chunk_list.h"
#include "board/game.h"
#include "board/scheduler.h"
#include "system/limits.h"

#include <stdlib.h>

#define CHUNKS_PER_SLICE 2048
// So many bytes of the text make a unit of reading.
#define WRITTEN_BYTES_PER_UNIT 16

typedef struct Export {
    const Parts *parts;
    Command *command;
    ChunkList chunks;
    size_t copied;
    Pattern pattern;
    int64_t spent_ns;
} Export;

static Next write_text(Task *task, void *state) {
    Export *self = state;
    Command *command = self->command;
    int64_t began_ns = parts_now_ns(self->parts);
    size_t max_bytes = command->role == ROLE_ADMIN ? PATTERN_MAX_TEXT_BYTES : MAX_EXPORT_BYTES;
    buffer_extend(&command->result.pattern, 0); // the ack has it even if it is empty
    pattern_write(&self->pattern, (PatternFormat)command->request.format, max_bytes,
                  &command->result.pattern, task_error(task));
    pattern_free(&self->pattern);
    self->pattern = (Pattern){0};
    self->spent_ns += parts_now_ns(self->parts) - began_ns;
    return TASK_DONE;
}

static Next write_on_worker(Export *self) {
    return NEXT(write_text, self, .on = thread_for_patterns(self->command));
}

static Next copy_cells(Task *task, void *state) {
    Export *self = state;
    int64_t began_ns = parts_now_ns(self->parts);
    for (int i = 0; i < CHUNKS_PER_SLICE && self->copied < self->chunks.count; i++) {
        Point position = self->chunks.positions[self->copied++];
        Chunk chunk;
        world_read_chunk(game_world(self->parts->game), 0, position, &chunk);
        chunk_clip(&chunk, position, self->command->request.area);
        shape_add_chunk(self->pattern.shape, position, &chunk);
    }
    self->spent_ns += parts_now_ns(self->parts) - began_ns;
    if (self->copied < self->chunks.count)
        return NEXT(copy_cells, self);
    task_release(task, RESOURCE_WORLD);
    return write_on_worker(self);
}

static void release(void *state) {
    Export *self = state;
    int64_t price = READING_PER_REQUEST + (int64_t)self->chunks.count * READING_PER_CHUNK +
                    (int64_t)(self->command->result.pattern.length / WRITTEN_BYTES_PER_UNIT);
    billing_charge_reading(self->parts->billing, self->command, price, self->spent_ns);
    pattern_free(&self->pattern);
    chunk_list_free(&self->chunks);
    free(self);
}

static bool goes_by_tree(World *world, const Request *request) {
    return world_prefers_tree(world) &&
           (request->format == FORMAT_MACROCELL ||
            world_count_chunks(world, request->area, MAX_EXPORT_CHUNKS + 1) > MAX_EXPORT_CHUNKS);
}

static void take_tree(Export *self) {
    self->pattern.tree =
        world_take_tree(game_world(self->parts->game), self->command->request.area);
    billing_charge_pause(self->parts->billing, self->command,
                         (int64_t)quadtree_node_count(self->pattern.tree) / NODES_PER_CHUNK);
}

// Finds the chunks, or takes the cells as a tree if there may be too many of those.
static bool find_cells(Export *self, Error *error) {
    Billing *billing = self->parts->billing;
    World *world = game_world(self->parts->game);
    const Command *command = self->command;
    size_t limit = command->role == ROLE_ADMIN ? SIZE_MAX : MAX_EXPORT_CHUNKS;
    if (!billing_may_read(billing, command, error))
        return false;
    if (!chunk_list_find(&self->chunks, world, command->request.area, FEW_COPIED_CHUNKS)) {
        // Even finding that there are too many takes time, so the shared allowance is asked first.
        if (!billing_may_pause(billing, command, error))
            return false;
        self->chunks.count = 0;
        if (goes_by_tree(world, &command->request)) {
            take_tree(self);
            return true;
        }
        chunk_list_find(&self->chunks, world, command->request.area, limit);
        billing_charge_pause(billing, command, (int64_t)self->chunks.count);
    }
    return self->chunks.count <= limit ||
           error_set(error, ERROR_TOO_LARGE,
                     "only an admin may export more than %d chunks of 64x64 cells at once",
                     MAX_EXPORT_CHUNKS);
}

Outcome handle_export(const Parts *parts, Command *command) {
    Export *self = memory_alloc(sizeof *self);
    *self = (Export){.parts = parts, .command = command};
    int64_t began_ns = parts_now_ns(parts);
    bool found = find_cells(self, &command->result.error);
    self->spent_ns = parts_now_ns(parts) - began_ns;
    if (!found) {
        release(self);
        return OUTCOME_DONE;
    }
    const Status *status = game_status(parts->game);
    self->pattern.rule = status->rule;
    self->pattern.has_rule = true;
    self->pattern.generation = status->generation;
    game_stamp(parts->game, &command->result);
    if (self->pattern.tree)
        return scheduler_start(parts->scheduler, command, RESOURCE_EXPORT, write_on_worker(self),
                               release);
    self->pattern.shape = shape_create();
    return scheduler_start(parts->scheduler, command, RESOURCE_EXPORT | RESOURCE_WORLD,
                           NEXT(copy_cells, self), release);
}
