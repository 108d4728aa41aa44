// The requests that edit: each is resolved to an edit, checked, paid for and added to the batch.
#include "board/parts.h"
#include "board/requests.h"

#include <inttypes.h>

static UndoMove move_of(const Request *request) {
    if (request->type == REQUEST_UNDO)
        return MOVE_UNDO;
    return request->type == REQUEST_REDO ? MOVE_REDO : MOVE_EDIT;
}

static bool refuse_cost(const Board *board, const Command *command, Error *error) {
    return error_set(error, ERROR_TOO_LARGE,
                     "this edit costs more than %" PRId64 ", the most that one may (--cell-rate): "
                     "1 for each cell, and %d for each 64x64 chunk touched",
                     billing_edit_limit(board->billing, command), EDIT_COST_PER_CHUNK);
}

static bool refuse_extent(Error *error) {
    return error_set(error, ERROR_TOO_LARGE, "an edit may touch at most %d chunks of 64x64 cells",
                     MAX_EDIT_CHUNKS);
}

// How many chunks the edit may touch. An admin may erase any number.
static size_t chunk_limit(const Board *board, const Command *command) {
    RequestType type = command->request.type;
    if (command->role == ROLE_ADMIN && (type == REQUEST_ERASE || type == REQUEST_CROP))
        return SIZE_MAX;
    return (size_t)number_min(billing_edit_limit(board->billing, command) / EDIT_COST_PER_CHUNK,
                              MAX_EDIT_CHUNKS);
}

static bool refuse_chunks(const Board *board, const Command *command, Error *error) {
    return chunk_limit(board, command) < MAX_EDIT_CHUNKS ? refuse_cost(board, command, error)
                                                         : refuse_extent(error);
}

static bool resolve_erase(Board *board, const Command *command, Edit *edit, Error *error) {
    Rect area = command->request.area;
    if (command->role == ROLE_ADMIN) {
        edit_erase_unlimited(edit, board->world, area);
        return true;
    }
    return edit_erase(edit, board->world, area, chunk_limit(board, command)) ||
           refuse_chunks(board, command, error);
}

static bool resolve_fill(Board *board, const Command *command, Edit *edit, Error *error) {
    Rect area = command->request.area;
    Rect positions = rect_coarsen(area, CHUNK_SHIFT);
    size_t limit = chunk_limit(board, command);
    if ((double)positions.w * (double)positions.h > (double)limit)
        return refuse_chunks(board, command, error);
    if (area.w * area.h > billing_edit_limit(board->billing, command))
        return refuse_cost(board, command, error);
    edit_erase(edit, board->world, area, limit);
    edit_sprinkle(edit, area, (int)command->request.density, command->player.color,
                  random_next(&board->random));
    edit->painted = area; // so that luck has no say in whether it is allowed
    return true;
}

// Erases the four sides. In a replay without someone's edits they may hold other cells than now.
static void resolve_crop(World *world, Rect keep, Edit *edit) {
    const Rect all = RECT_EVERYWHERE;
    int64_t right = keep.x + keep.w;
    int64_t bottom = keep.y + keep.h;
    edit_erase_unlimited(edit, world, (Rect){all.x, all.y, all.w, keep.y - all.y});
    edit_erase_unlimited(edit, world, (Rect){all.x, bottom, all.w, all.y + all.h - bottom});
    edit_erase_unlimited(edit, world, (Rect){all.x, keep.y, keep.x - all.x, keep.h});
    edit_erase_unlimited(edit, world, (Rect){right, keep.y, all.x + all.w - right, keep.h});
}

static bool resolve(Board *board, const Command *command, Edit *edit, Error *error) {
    const Request *request = &command->request;
    World *world = board->world;
    int color = command->player.color;
    switch (request->type) {
    case REQUEST_TOGGLE:
        edit_set_cells(edit, &request->at, 1,
                       world_get(world, request->at) == CELL_DEAD ? color : CELL_DEAD);
        return true;
    case REQUEST_SET:
        edit_set_cells(edit, request->dead.items, request->dead.count, CELL_DEAD);
        edit_set_cells(edit, request->alive.items, request->alive.count, color);
        return true;
    case REQUEST_ERASE:
        return resolve_erase(board, command, edit, error);
    case REQUEST_MOVE:
        return edit_move(edit, world, request->area, request->offset,
                         chunk_limit(board, command)) ||
               refuse_chunks(board, command, error);
    case REQUEST_FILL:
        return resolve_fill(board, command, edit, error);
    case REQUEST_CROP:
        resolve_crop(world, request->area, edit);
        return true;
    case REQUEST_UNDO:
    case REQUEST_REDO:
        return undo_resolve(board->undo, command->player.id, move_of(request), edit) ||
               error_set(error, ERROR_CONFLICT, "there is nothing to %s at this generation",
                         request_name(request->type));
    default: // a paste, which was resolved as it was parsed
        return true;
    }
}

bool editing_check_generation(const Board *board, const Request *request, Error *error) {
    int64_t generation = world_generation(board->world);
    return request->if_generation == ABSENT || request->if_generation == generation ||
           error_set(error, ERROR_CONFLICT, "the board is at generation %" PRId64 ", not %" PRId64,
                     generation, request->if_generation);
}

// Cells put further out could not be named by a request again. Those that an undo puts back may
// have travelled there.
static bool check_reach(const Command *command, const Edit *edit, Error *error) {
    return move_of(&command->request) != MOVE_EDIT || rect_has_rect(REQUEST_REACH, edit->painted) ||
           error_set(error, ERROR_OUT_OF_RANGE,
                     "a live cell would lie more than 10^12 from the origin");
}

static bool check_grid(const Board *board, const Edit *edit, Error *error) {
    if (rect_has_rect(grid_bounds(board->status.rule.grid), edit->painted))
        return true;
    char rule[RULE_TEXT_SIZE];
    rule_format(&board->status.rule, rule);
    return error_set(error, ERROR_OUT_OF_RANGE, "a live cell would lie outside the grid of %s",
                     rule);
}

static bool check_locks(const Board *board, const Command *command, const Edit *edit,
                        Error *error) {
    for (size_t i = 0; command->role != ROLE_ADMIN && i < board->status.lock_count; i++) {
        Rect area = board->status.locks[i].area;
        if (!rect_is_empty(rect_intersect(area, edit->bounds)) &&
            writes_touch(writes_read(&edit->writes), area))
            return error_set(error, ERROR_FORBIDDEN,
                             "the %" PRId64 "x%" PRId64 " area at %" PRId64 ",%" PRId64
                             " is locked: only admins may edit it",
                             area.w, area.h, area.x, area.y);
    }
    return true;
}

static bool check_memory(const Board *board, const Command *command, EditPrice price,
                         Error *error) {
    double limit = (double)board->world_config.max_memory_bytes;
    double used = (double)world_memory_bytes(board->world);
    double afterwards = used + (double)price.memory_bytes;
    if (command->role != ROLE_ADMIN &&
        (used > limit * GUEST_MEMORY_PART || afterwards > limit * GUEST_PEAK_MEMORY_PART))
        return error_set(error, ERROR_TOO_LARGE,
                         "the world would take too much of its memory limit (--max-memory), so "
                         "only admins may add these cells");
    return afterwards < limit ||
           error_set(error, ERROR_TOO_LARGE,
                     "these cells would take the world past its memory limit (--max-memory)");
}

static EditPrice price_of(const Board *board, const Edit *edit) {
    size_t memory_bytes = edit_growth_bytes(edit, board->world);
    return (EditPrice){
        .cost = edit->cells + (int64_t)edit->chunks.count * EDIT_COST_PER_CHUNK,
        .journal_bytes = entry_size_bytes(&(Entry){.writes_length = edit->writes.length}),
        .memory_bytes = memory_bytes,
        .memory_is_short = (double)(world_memory_bytes(board->world) + memory_bytes) >
                           (double)board->world_config.max_memory_bytes * UNCONTESTED_MEMORY_PART,
    };
}

static bool check(Board *board, const Command *command, const Edit *edit, EditPrice *price,
                  Error *error) {
    if (edit->chunks.count > chunk_limit(board, command))
        return refuse_chunks(board, command, error);
    *price = price_of(board, edit);
    if (price->cost > billing_edit_limit(board->billing, command))
        return refuse_cost(board, command, error);
    return check_reach(command, edit, error) && check_grid(board, edit, error) &&
           check_locks(board, command, edit, error) &&
           (rect_is_empty(edit->painted) || check_memory(board, command, *price, error)) &&
           billing_check_edit(board->billing, command, *price, error);
}

// A short request can take much work to resolve, and a refused edit costs nothing. So that work is
// charged for as reading. A `toggle` or `set` is exempt, since its work follows its length, and a
// paste has been let in already, when it was parsed.
static bool prepare(Board *board, const Command *command, Edit *edit, EditPrice *price,
                    Error *error) {
    RequestType type = command->request.type;
    bool metered = type != REQUEST_TOGGLE && type != REQUEST_SET;
    if (!editing_check_generation(board, &command->request, error) ||
        (metered && type != REQUEST_PASTE && !billing_may_read(board->billing, command, error)))
        return false;

    int64_t began_ns = board_now_ns(board);
    bool allowed = resolve(board, command, edit, error);
    chunk_list_merge(&edit->chunks);
    allowed = allowed && check(board, command, edit, price, error);
    if (metered)
        billing_charge_reading(board->billing, command,
                               (int64_t)edit->chunks.count * READING_PER_CHUNK,
                               board_now_ns(board) - began_ns);
    return allowed;
}

Outcome handle_edit(Board *board, Errand *errand) {
    Command *command = errand->command;
    RequestType type = command->request.type;
    if (type == REQUEST_PASTE && !errand->parsed) {
        Outcome outcome = parsing_prepare(board, errand);
        if (outcome != OUTCOME_DONE || !errand->parsed)
            return outcome;
    }
    EditPrice price;
    if (!prepare(board, command, &errand->edit, &price, errand_error(errand)))
        return OUTCOME_DONE;
    price.journal_bytes = batch_add_edit(board, command, move_of(&command->request), &errand->edit);
    billing_charge_edit(board->billing, command, price);
    return OUTCOME_DONE;
}
