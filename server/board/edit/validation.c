// The checks that an edit must pass.
#include "board/edit/validation.h"

#include "board/game.h"
#include "store/journal.h"
#include "system/limits.h"

#include <inttypes.h>

// An edit may have been on its way when its sender was banned, and a revert would miss it.
bool validation_check_sender(const Parts *parts, const Command *command, Error *error) {
    return command_manages_board(command) ||
           !access_list_find_ban(parts->access, command->player.id) ||
           error_set(error, ERROR_FORBIDDEN, "you are banned from this board");
}

size_t validation_chunk_limit(const Parts *parts, const Command *command) {
    return (size_t)number_min(billing_edit_limit(parts->billing, command) / EDIT_COST_PER_CHUNK,
                              MAX_EDIT_CHUNKS);
}

bool validation_check_cost(const Parts *parts, const Command *command, int64_t cost, Error *error) {
    int64_t limit = billing_edit_limit(parts->billing, command);
    return cost <= limit ||
           error_set(error, ERROR_TOO_LARGE,
                     "this edit costs more than %" PRId64 ", the most that one may (--cell-rate): "
                     "1 for each cell, and %d for each 64x64 chunk touched; a huge macrocell "
                     "pattern pays for its nodes instead",
                     limit, EDIT_COST_PER_CHUNK);
}

bool validation_refuse_chunks(const Parts *parts, const Command *command, Error *error) {
    return validation_check_cost(parts, command, (int64_t)MAX_EDIT_CHUNKS * EDIT_COST_PER_CHUNK,
                                 error) &&
           error_set(error, ERROR_TOO_LARGE, "an edit may touch at most %d chunks of 64x64 cells",
                     MAX_EDIT_CHUNKS);
}

static bool check_grid(const Rule *rule, Rect painted, Error *error) {
    if (rect_has_rect(grid_bounds(rule->grid), painted))
        return true;
    char text[RULE_TEXT_SIZE];
    rule_format(rule, text);
    return error_set(error, ERROR_OUT_OF_RANGE, "a live cell would lie outside the grid of %s",
                     text);
}

static bool check_arena(Rect arena, Rect painted, Error *error) {
    return rect_is_empty(arena) || rect_has_rect(arena, painted) ||
           error_set(error, ERROR_OUT_OF_RANGE,
                     "a live cell would lie outside the arena, the %" PRId64 "x%" PRId64
                     " area at %" PRId64 ",%" PRId64,
                     arena.w, arena.h, arena.x, arena.y);
}

bool validation_refuse_states(const Rule *rule, Error *error) {
    char text[RULE_TEXT_SIZE];
    rule_format(rule, text);
    return error_set(error, ERROR_OUT_OF_RANGE,
                     "some cells are dying, in states that %s does not have: it has %d", text,
                     rule->states);
}

static bool check_states(const Status *status, const Edit *edit, Error *error) {
    return !edit->has_dying ||
           !writes_have_state(writes_read(&edit->writes), status->rule.states) ||
           validation_refuse_states(&status->rule, error);
}

bool validation_check_pattern(const Status *status, const Pattern *pattern, Error *error) {
    const Rule *rule = &status->rule;
    Rect bounds = pattern_bounds(pattern);
    return check_grid(rule, bounds, error) && check_arena(status->arena, bounds, error) &&
           (shape_highest_state(pattern->shape) < rule->states ||
            validation_refuse_states(rule, error));
}

bool validation_refuse_lock(const Lock *lock, Error *error) {
    Rect area = lock->area;
    return error_set(error, ERROR_FORBIDDEN,
                     "the %" PRId64 "x%" PRId64 " area at %" PRId64 ",%" PRId64
                     " is locked: only owners and admins may edit it",
                     area.w, area.h, area.x, area.y);
}

static bool check_locks(const Status *status, const Edit *edit, Error *error) {
    for (const Lock *lock = status->locks; lock < status->locks + status->lock_count; lock++)
        if (!rect_is_empty(rect_intersect(lock->area, edit->bounds)) &&
            writes_touch(writes_read(&edit->writes), lock->area))
            return validation_refuse_lock(lock, error);
    return true;
}

// An edit must leave the board room to run on.
bool validation_check_memory(const Parts *parts, const Command *command, size_t world_bytes,
                             Error *error) {
    double limit = (double)game_world_config(parts->game)->max_memory_bytes;
    double used = (double)world_memory_bytes(game_world(parts->game));
    if (!command_manages_board(command) &&
        (used > limit * GUEST_MEMORY_PART || (double)world_bytes > limit * GUEST_PEAK_MEMORY_PART))
        return error_set(error, ERROR_TOO_LARGE,
                         "the world would take too much of its memory limit (%s), so "
                         "only owners and admins may add these cells",
                         game_memory_flag(parts->game));
    return (double)world_bytes < limit ||
           error_set(error, ERROR_TOO_LARGE,
                     "these cells would take the world past its memory limit (%s)",
                     game_memory_flag(parts->game));
}

static bool check_growth(const Parts *parts, const Command *command, const Edit *edit,
                         EditPrice *price, Error *error) {
    World *world = game_world(parts->game);
    size_t limit = game_world_config(parts->game)->max_memory_bytes;
    price->memory_bytes = edit_growth_bytes(edit, world, limit);
    size_t afterwards = world_memory_bytes(world) + price->memory_bytes;
    price->memory_is_short = (double)afterwards > (double)limit * UNCONTESTED_MEMORY_PART;
    return validation_check_memory(parts, command, afterwards, error);
}

// An arena has the memory for all that it can hold, so there cells take none from anybody.
static bool check_room(const Parts *parts, const Command *command, const Edit *edit,
                       EditPrice *price, Error *error) {
    if (game_arena_fits(parts->game, game_world_config(parts->game)->max_memory_bytes))
        return true;
    if (rect_is_empty(edit->painted) || check_growth(parts, command, edit, price, &(Error){0}))
        return true;
    game_trim(parts->game);
    return check_growth(parts, command, edit, price, error);
}

bool validation_check(const Parts *parts, const Command *command, const Edit *edit,
                      EditPrice *price, Error *error) {
    const Status *status = game_status(parts->game);
    *price = (EditPrice){
        .cost = edit_cost(edit),
        .journal_bytes = entry_size_bytes(&(Entry){.writes_length = edit->writes.length}),
    };
    return validation_check_cost(parts, command, price->cost, error) &&
           check_grid(&status->rule, edit->painted, error) &&
           check_arena(status->arena, edit->painted, error) && check_states(status, edit, error) &&
           (command_manages_board(command) || check_locks(status, edit, error)) &&
           check_room(parts, command, edit, price, error) &&
           billing_check_edit(parts->billing, command, *price, error);
}
