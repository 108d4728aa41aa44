// Finding causes by trial: the game is replayed without one suspect at a time.
//
// A suspect is an edit that wrote nothing in the area, but was near enough for light to have
// reached it since. The nearest are tried first, and players take turns, so that one who built much
// beside the area cannot hide one who sent a single glider.
#include "board/query/causes.h"

#include "base/map.h"
#include "base/memory.h"
#include "board/billing.h"
#include "board/edit/chunk_list.h"
#include "board/edit/writes.h"
#include "board/history/difference.h"
#include "board/history/replay.h"
#include "board/query/journal_walk.h"
#include "store/roster.h"
#include "system/limits.h"

#include <stdlib.h>

typedef struct Suspect {
    int64_t seq, player;
    int64_t distance;
    int64_t turn; // how many of the player's come before it
} Suspect;

typedef struct Trials {
    JournalWalk walk;
    Result *result;
    Rect area;
    World *cells; // of the area, as the request found them
    bool wraps;   // so that no edit is too far away
    int64_t last_seq;

    Suspect *suspects;
    size_t count, capacity, tried;
    Spans omitted;
    Replay *replay;
    int64_t spent_ns; // on the earlier replays
} Trials;

// Suspects

static int64_t distance_between(Rect a, Rect b) {
    int64_t dx = number_max(a.x - (b.x + b.w - 1), b.x - (a.x + a.w - 1));
    int64_t dy = number_max(a.y - (b.y + b.h - 1), b.y - (a.y + a.h - 1));
    return number_max(number_max(dx, dy), 0);
}

static void consider(void *context, const Entry *entry) {
    Trials *self = context;
    if (!entry->is_edit || entry->writes_length == 0)
        return;
    int64_t distance = distance_between(entry->bounds, self->area);
    int64_t generations = world_generation(self->cells) - entry->generation;
    if (generations == 0 || (distance > generations && !self->wraps) ||
        writes_touch((WriteReader){entry->writes, entry->writes_length, false}, self->area))
        return;
    self->suspects =
        memory_reserve(self->suspects, &self->capacity, self->count + 1, sizeof(Suspect));
    self->suspects[self->count++] = (Suspect){entry->seq, entry->player, distance, 0};
}

static int compare_suspects(const void *left, const void *right) {
    const Suspect *a = left;
    const Suspect *b = right;
    if (a->turn != b->turn)
        return number_compare(a->turn, b->turn);
    return a->distance != b->distance ? number_compare(a->distance, b->distance)
                                      : number_compare(b->seq, a->seq);
}

static void rank_suspects(Suspect *suspects, size_t count) {
    if (count == 0)
        return;
    qsort(suspects, count, sizeof *suspects, compare_suspects);
    Map last = map_make(sizeof(int64_t)); // player -> their last suspect so far
    for (Suspect *each = suspects; each < suspects + count; each++) {
        const Suspect *earlier = map_get(&last, &each->player);
        each->turn = earlier ? earlier->turn + 1 : 0;
        map_put(&last, &each->player, each);
    }
    map_free(&last);
    qsort(suspects, count, sizeof *suspects, compare_suspects);
}

// Trials

static Stage try_next;

static Next finish(Task *task, Trials *self) {
    Result *result = self->result;
    int64_t untried = (int64_t)(self->count - self->tried);
    result->untried = memory_copy(&untried, sizeof untried);
    store_name_edits(self->walk.parts->store, result->edits, result->count, task_error(task));
    return TASK_DONE;
}

static bool list_cause(void *context, const Entry *entry) {
    Result *result = context;
    result->edits[result->count++] = entry_describe(entry);
    return true;
}

static Next run_trial(Task *task, void *state) {
    Trials *self = state;
    if (!replay_work_beside(self->replay, task_error(task)))
        return task_failed(task);
    if (!replay_is_done(self->replay))
        return self->spent_ns + replay_spent_ns(self->replay) < MAX_CAUSES_REPLAY_NS
                   ? NEXT(run_trial, self, .needs = RESOURCE_STORE)
                   : finish(task, self);

    if (difference_find(self->cells, replay_world(self->replay), self->area) != DIFFERENCE_NONE &&
        !store_read_entries(self->walk.parts->store, &self->omitted, 1, LINE_END, list_cause,
                            self->result, task_error(task)))
        return task_failed(task);
    self->spent_ns += replay_spent_ns(self->replay);
    self->tried++;
    return NEXT(try_next, self, .needs = RESOURCE_STORE);
}

static Next try_next(Task *task, void *state) {
    Trials *self = state;
    const Parts *parts = self->walk.parts;
    if (self->tried == 0)
        rank_suspects(self->suspects, self->count);
    if (self->tried == self->count || self->tried == MAX_CAUSES_TRIED)
        return finish(task, self);

    int64_t seq = self->suspects[self->tried].seq;
    Route route = {.entries = &self->walk.line.entries,
                   .omitted = &self->omitted,
                   .last_seq = self->last_seq,
                   .generation = world_generation(self->cells)};
    if (!store_find_checkpoint(parts->store, &self->walk.line, seq - 1, route.generation,
                               &route.from, task_error(task)))
        return task_failed(task);
    replay_destroy(self->replay);
    spans_free(&self->omitted);
    spans_add(&self->omitted, seq, seq);
    self->replay = replay_create(parts, &route);
    return NEXT(run_trial, self, .needs = RESOURCE_STORE);
}

static void release(void *state) {
    Trials *self = state;
    replay_destroy(self->replay);
    spans_free(&self->omitted);
    free(self->suspects);
    world_destroy(self->cells);
    line_free(&self->walk.line);
    free(self);
}

// NULL if the area holds too much.
static World *copy_area(World *world, Rect area) {
    ChunkList chunks = {0};
    World *copy = NULL;
    if (chunk_list_find(&chunks, world, area, MAX_CAUSES_CHUNKS)) {
        copy = world_create(&(WorldConfig){0}, world_rule(world), world_generation(world));
        chunk_list_copy_cells(&chunks, world, copy);
    }
    chunk_list_free(&chunks);
    return copy;
}

Outcome handle_causes(const Parts *parts, Command *command) {
    Result *result = &command->result;
    if (!billing_may_read(parts->billing, command, &result->error))
        return OUTCOME_DONE;
    World *cells = copy_area(game_world(parts->game), command->request.area);
    if (!cells)
        return command_refuse(command, ERROR_TOO_LARGE,
                              "causes looks at an area of at most %d live chunks of 64x64 cells",
                              MAX_CAUSES_CHUNKS);
    result->edits = memory_alloc(MAX_CAUSES_TRIED * sizeof(EditInfo));
    game_stamp(parts->game, result);
    int64_t oldest_seq = number_max(timeline_history(parts->timeline).base_seq + 1,
                                    result->seq - MAX_MARKED_ENTRIES);
    Trials *self = memory_alloc(sizeof *self);
    *self = (Trials){
        .walk = {parts, result->seq, oldest_seq, consider, self,
                 .then = NEXT(try_next, self, .needs = RESOURCE_STORE)},
        .result = result,
        .area = command->request.area,
        .cells = cells,
        .wraps = world_rule(cells)->grid.kind != GRID_UNBOUNDED,
        .last_seq = result->seq,
    };
    return scheduler_start_metered(parts->scheduler, command, RESOURCE_PAST,
                                   journal_walk(&self->walk), release, self);
}
