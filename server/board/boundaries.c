// Locks, walls and the arena.
#include "board/boundaries.h"

#include "board/committer.h"
#include "board/edit/writes.h"
#include "board/events.h"
#include "board/game.h"
#include "board/history/timeline.h"
#include "store/status.h"
#include "system/limits.h"

#include <inttypes.h>
#include <string.h>

// Committing

// Dropped cells cannot be put back, so the change is stored first and applied afterwards.
static bool store_change(const Parts *parts, const Entry *entry, const Status *status,
                         Error *error) {
    store_add_entry(parts->store, entry);
    store_put_status(parts->store, status, entry->seq);
    if (store_commit(parts->store, error))
        return true;
    committer_refuse(parts->committer, error);
    return false;
}

static bool change_world(const Parts *parts, Command *command, Status status) {
    Game *game = parts->game;
    World *world = game_world(game);
    Boundaries boundaries = game_boundaries_of(&status);
    Buffer writes = {0};
    writes_add_boundaries(&writes, &boundaries);
    Entry entry = timeline_make_entry(parts->timeline, command);
    entry.writes = writes.data;
    entry.writes_length = writes.length;
    int64_t population = world_population(world);
    status.population = world_count_cells(world, boundaries_clip(&boundaries, RECT_EVERYWHERE));
    if (!rect_is_empty(status.arena))
        status.reason[0] = '\0'; // whatever stopped the board would do so no longer
    bool is_stored = store_change(parts, &entry, &status, &command->result.error);
    buffer_free(&writes);
    if (!is_stored)
        return false;

    // An arena fits by itself, but perhaps not beside the tree that its cells are taken from.
    world_set_memory_limit(world, 0);
    world_set_boundaries(world, &boundaries);
    world_set_memory_limit(world, game_world_config(game)->max_memory_bytes);
    game_set_status(game, &status);
    game_set_seq(game, entry.seq);
    game_note_edit(game);
    committer_end_sync(parts->committer, NULL);
    timeline_add_backlog(parts->timeline, backlog_of_entry(&entry, 0));
    game_warn_of_dropped(&command->result, population - status.population, entry.seq);
    return true;
}

bool boundaries_commit(const Parts *parts, Command *command, const Status *status) {
    Boundaries old = game_boundaries_of(game_status(parts->game));
    Boundaries wanted = game_boundaries_of(status);
    bool is_stored = boundaries_equal(&old, &wanted)
                         ? committer_commit(parts->committer, status, &command->result.error)
                         : change_world(parts, command, *status);
    if (is_stored)
        events_send_status(parts->events);
    return is_stored;
}

// The arena

static int64_t find_largest_side(Rect arena, double bytes) {
    int64_t side = 0;
    for (int64_t step = INT64_C(1) << 40; step > 0; step /= 2)
        if (world_arena_bytes((Rect){arena.x, arena.y, side + step, side + step},
                              RULE_MAX_STATES) <= bytes)
            side += step;
    return side;
}

// It must fit under any rule, so that no later rule, load or restore can make it too large.
bool boundaries_check_arena(const Parts *parts, Rect arena, Error *error) {
    const Game *game = parts->game;
    double most_bytes = (double)game_most_memory_bytes(game);
    if (world_arena_bytes(arena, RULE_MAX_STATES) > most_bytes) {
        int64_t side = find_largest_side(arena, most_bytes);
        return error_set(error, ERROR_TOO_LARGE,
                         "an arena of %" PRId64 "x%" PRId64 " could pass the memory limit (%s, "
                         "%.1f MiB); the largest square that fits is %" PRId64 "x%" PRId64,
                         arena.w, arena.h, game_memory_flag(game), most_bytes / MIB, side, side);
    }
    return world_arena_bytes(arena, game_status(game)->rule.states) <=
               (double)game_world_config(game)->max_memory_bytes ||
           error_set(error, ERROR_TOO_LARGE,
                     "other boards have left too little memory (%s) for an arena of that size",
                     game_memory_flag(game));
}

void boundaries_review_arena(const Parts *parts) {
    Error error;
    if (!rect_is_empty(game_status(parts->game)->arena) &&
        !game_arena_fits(parts->game, game_most_memory_bytes(parts->game)) &&
        !boundaries_check_arena(parts, game_status(parts->game)->arena, &error))
        log_write(&parts->log, log_owners_level(&parts->log, LOG_LEVEL_WARNING),
                  "a pattern may stop this board: %s", error.message);
}

Outcome handle_arena(const Parts *parts, Command *command) {
    Rect area = command->request.area;
    bool lifts = rect_equal(area, RECT_EVERYWHERE);
    if (!lifts && !boundaries_check_arena(parts, area, &command->result.error))
        return OUTCOME_DONE;
    Status status = *game_status(parts->game);
    status.arena = lifts ? (Rect){0} : area;
    store_begin(parts->store);
    boundaries_commit(parts, command, &status);
    return OUTCOME_DONE;
}

// Locks and walls

static bool check_wall(const Status *status, Rect area, Error *error) {
    for (const Lock *lock = status->locks; lock < status->locks + status->lock_count; lock++)
        if (lock->is_wall && !rect_is_empty(rect_intersect(lock->area, area)))
            return error_set(error, ERROR_CONFLICT,
                             "walls may touch but not overlap, and this one overlaps the %" PRId64
                             "x%" PRId64 " wall at %" PRId64 ",%" PRId64,
                             lock->area.w, lock->area.h, lock->area.x, lock->area.y);
    return true;
}

// A wall drops no cell, so the world can be given it on trial.
static bool check_tiles(Game *game, const Status *status, Error *error) {
    World *world = game_world(game);
    if (world_engine(world) == ENGINE_TILES)
        return true;
    if (!game_fit_world(game, world, status, error))
        return false;
    return game_fit_world(game, world, game_status(game), error);
}

Outcome handle_lock(const Parts *parts, Command *command) {
    Error *error = &command->result.error;
    Status status = *game_status(parts->game);
    Lock wanted = {.area = command->request.area, .is_wall = flag_is_set(command->request.wall)};
    if (status.lock_count == MAX_LOCKS)
        return command_refuse(command, ERROR_TOO_LARGE, "a board may have at most %d locks",
                              MAX_LOCKS);
    Lock *lock = &status.locks[status.lock_count++];
    *lock = wanted;
    if (lock->is_wall && !(check_wall(game_status(parts->game), lock->area, error) &&
                           check_tiles(parts->game, &status, error)))
        return OUTCOME_DONE;
    store_begin(parts->store);
    lock->id = store_add_lock(parts->store, lock);
    if (boundaries_commit(parts, command, &status))
        command->result.lock = lock->id;
    return OUTCOME_DONE;
}

Outcome handle_unlock(const Parts *parts, Command *command) {
    int64_t id = command->request.lock;
    Status status = *game_status(parts->game);
    size_t index = 0;
    while (index < status.lock_count && status.locks[index].id != id)
        index++;
    if (index == status.lock_count)
        return command_refuse(command, ERROR_NOT_FOUND, "there is no lock %" PRId64, id);
    status.lock_count--;
    memmove(&status.locks[index], &status.locks[index + 1],
            (status.lock_count - index) * sizeof(Lock));
    store_begin(parts->store);
    store_delete_lock(parts->store, id);
    boundaries_commit(parts, command, &status);
    return OUTCOME_DONE;
}
