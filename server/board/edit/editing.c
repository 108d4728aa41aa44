// The requests that edit.
#include "board/edit/editing.h"

#include "board/edit/batch.h"
#include "board/edit/fairness.h"
#include "board/edit/timing.h"
#include "board/edit/validation.h"
#include "board/game.h"
#include "board/query/parser.h"
#include "system/limits.h"

// The cells that a request can name.
#define REQUEST_REACH                                                                              \
    ((Rect){-REQUEST_COORDINATE_LIMIT, -REQUEST_COORDINATE_LIMIT,                                  \
            2 * REQUEST_COORDINATE_LIMIT + 1, 2 * REQUEST_COORDINATE_LIMIT + 1})

// An edit in the making.
typedef struct PendingEdit {
    const Parts *parts;
    Command *command;
    const Request *request;
    World *world;
    size_t max_chunks;
    UndoMove move;
    Edit edit;
    Impact impact; // if fair play asks for it
} PendingEdit;

// Works out the edit.
typedef bool Resolver(PendingEdit *pending, Error *error);

// A short request can take much work to resolve, and a refused edit costs nothing. So that work is
// charged for as reading, unless it follows the request's length.
typedef enum Metering {
    UNMETERED,
    METERED,
    METERED_AND_ADMITTED, // already, when its pattern was read
} Metering;

static bool refuse_chunks(const PendingEdit *pending, Error *error) {
    return validation_refuse_chunks(pending->parts, pending->command, error);
}

// An undo is free, so that a mistake can always be taken back. It changes no more than its edit
// did.
static bool check_fairness(PendingEdit *pending, Error *error) {
    if (pending->move == MOVE_UNDO)
        return true;
    fairness_measure(pending->parts, pending->command, writes_read(&pending->edit.writes),
                     pending->world, &pending->impact);
    return fairness_check(pending->parts, pending->command, &pending->impact, error) &&
           fairness_check_spared(pending->command, &pending->edit, error);
}

static bool check(PendingEdit *pending, EditPrice *price, Error *error) {
    chunk_list_merge(&pending->edit.chunks);
    if (pending->edit.chunks.count > pending->max_chunks)
        return refuse_chunks(pending, error);
    // Cells put further out could not be named again. Those that an undo puts back may have
    // travelled there.
    if (pending->move == MOVE_EDIT && !rect_has_rect(REQUEST_REACH, pending->edit.painted))
        return error_set(error, ERROR_OUT_OF_RANGE,
                         "a live cell would lie more than 10^12 from the origin");
    return validation_check(pending->parts, pending->command, &pending->edit, price, error) &&
           check_fairness(pending, error);
}

static Outcome make_edit(const Parts *parts, Command *command, Resolver *resolve,
                         Metering metering) {
    Error *error = &command->result.error;
    if (!validation_check_sender(parts, command, error) ||
        !game_check_generation(parts->game, command->request.if_generation, error) ||
        (metering == METERED && !billing_may_read(parts->billing, command, error)))
        return OUTCOME_DONE;

    PendingEdit pending = {
        .parts = parts,
        .command = command,
        .request = &command->request,
        .world = game_world(parts->game),
        .max_chunks = validation_chunk_limit(parts, command),
    };
    EditPrice price = {0};
    int64_t began_ns = parts_now_ns(parts);
    bool is_allowed = resolve(&pending, error) && check(&pending, &price, error);
    int64_t resolved_ns = parts_now_ns(parts);
    if (is_allowed) {
        int64_t charged = fairness_charge(parts, command, &pending.impact);
        price.journal_bytes =
            batch_add_edit(parts->batch, command, pending.move, &pending.edit, charged);
        billing_charge_edit(parts->billing, command, price);
    }
    // A tree may have the whole world turn to hashing, which its own price cannot tell.
    if (metering != UNMETERED)
        billing_charge_reading(parts->billing, command,
                               (int64_t)pending.edit.chunks.count * READING_PER_CHUNK,
                               (pending.edit.tree ? parts_now_ns(parts) : resolved_ns) - began_ns);
    edit_free(&pending.edit);
    return OUTCOME_DONE;
}

static bool resolve_toggle(PendingEdit *pending, Error *error) {
    (void)error;
    bool is_dead = world_get(pending->world, pending->request->at) == CELL_DEAD;
    edit_set_cells(&pending->edit, &pending->request->at, NULL, 1,
                   is_dead ? pending->command->player.color : CELL_DEAD);
    return true;
}

Outcome handle_toggle(const Parts *parts, Command *command) {
    return make_edit(parts, command, resolve_toggle, UNMETERED);
}

static bool resolve_set(PendingEdit *pending, Error *error) {
    (void)error;
    const Request *request = pending->request;
    Edit *edit = &pending->edit;
    int color = pending->command->player.color;
    edit_set_cells(edit, request->dead.items, NULL, request->dead.count, CELL_DEAD);
    edit_set_cells(edit, request->alive.items, NULL, request->alive.count, color);
    edit_set_cells(edit, request->dying.items, request->dying.states, request->dying.count, color);
    return true;
}

Outcome handle_set(const Parts *parts, Command *command) {
    return make_edit(parts, command, resolve_set, UNMETERED);
}

static bool resolve_paste(PendingEdit *pending, Error *error) {
    const Pattern *pattern = pending->command->pattern;
    int color = pending->command->player.color;
    if (pattern->tree && !rule_suits_trees(world_rule(pending->world)))
        return error_set(error, ERROR_CONFLICT, "the rule changed while the pattern was read");
    if (pattern->tree &&
        pattern_population(pattern) > LARGEST_WHOLE_NUMBER - world_population(pending->world))
        return pace_check_counts(STEP_POPULATION_LIMIT, error);
    if (pattern->tree)
        edit_paint_tree(&pending->edit, pattern->tree, color);
    else
        edit_paint_shape(&pending->edit, pattern->shape, color);
    if (pattern->has_rule)
        result_warn_of_other_rule(&pending->command->result, &pattern->rule,
                                  world_rule(pending->world));
    return true;
}

Outcome handle_paste(const Parts *parts, Command *command) {
    if (!command->pattern)
        return parser_read_paste(parts->parser, command);
    Outcome outcome;
    if (!timing_is_due(parts, command, &outcome))
        return outcome;
    return make_edit(parts, command, resolve_paste, METERED_AND_ADMITTED);
}

// For an admin, who may erase any number of chunks.
static void erase_unlimited(PendingEdit *pending, Rect area) {
    pending->max_chunks = SIZE_MAX;
    edit_erase_unlimited(&pending->edit, pending->world, area);
}

// The cells of the request's rectangle that its sender may take away.
static Selection select_area(const PendingEdit *pending) {
    bool is_limited = fairness_protects_from(pending->parts, pending->command);
    return (Selection){pending->request->area,
                       is_limited ? pending->command->player.color : EVERY_COLOR};
}

static Shape *copy_selection(const PendingEdit *pending) {
    const ChunkList *chunks = &pending->edit.chunks;
    Shape *shape = shape_create();
    for (size_t i = 0; i < chunks->count; i++) {
        Chunk chunk;
        selection_read_chunk(select_area(pending), pending->world, chunks->positions[i], &chunk);
        shape_add_chunk(shape, chunks->positions[i], &chunk);
    }
    return shape;
}

// In the same moment as the edit, so that a cut takes just what it copies on a running board.
static bool copy_erased(const PendingEdit *pending, Error *error) {
    if (pending->edit.cells > MAX_CUT_CELLS || pending->edit.chunks.count > MAX_UNDOABLE_CHUNKS)
        return error_set(error, ERROR_TOO_LARGE,
                         "an erase copies at most %d cells in %d chunks; export them first instead",
                         MAX_CUT_CELLS, MAX_UNDOABLE_CHUNKS);
    Pattern pattern = {.shape = copy_selection(pending),
                       .rule = *world_rule(pending->world),
                       .has_rule = true,
                       .generation = world_generation(pending->world)};
    bool is_written = pattern_write(&pattern, FORMAT_RLE, MAX_EXPORT_BYTES,
                                    &pending->command->result.pattern, error);
    pattern_free(&pattern);
    return is_written;
}

static bool resolve_erase(PendingEdit *pending, Error *error) {
    if (pending->command->role == ROLE_ADMIN)
        erase_unlimited(pending, pending->request->area);
    else if (!edit_erase(&pending->edit, pending->world, select_area(pending), pending->max_chunks))
        return refuse_chunks(pending, error);
    return !pending->request->copy || copy_erased(pending, error);
}

Outcome handle_erase(const Parts *parts, Command *command) {
    return make_edit(parts, command, resolve_erase, METERED);
}

// Erases the four sides. In a replay without someone's edits they may hold other cells than now.
static bool resolve_crop(PendingEdit *pending, Error *error) {
    (void)error;
    const Rect all = RECT_EVERYWHERE;
    Rect keep = pending->request->area;
    int64_t right = keep.x + keep.w;
    int64_t bottom = keep.y + keep.h;
    erase_unlimited(pending, (Rect){all.x, all.y, all.w, keep.y - all.y});
    erase_unlimited(pending, (Rect){all.x, bottom, all.w, all.y + all.h - bottom});
    erase_unlimited(pending, (Rect){all.x, keep.y, keep.x - all.x, keep.h});
    erase_unlimited(pending, (Rect){right, keep.y, all.x + all.w - right, keep.h});
    return true;
}

Outcome handle_crop(const Parts *parts, Command *command) {
    return make_edit(parts, command, resolve_crop, METERED);
}

static bool resolve_fill(PendingEdit *pending, Error *error) {
    Rect area = pending->request->area;
    Rect positions = rect_coarsen(area, CHUNK_SHIFT);
    if ((double)positions.w * (double)positions.h > (double)pending->max_chunks)
        return refuse_chunks(pending, error);
    if (!validation_check_cost(pending->parts, pending->command, area.w * area.h, error))
        return false;
    edit_erase(&pending->edit, pending->world, (Selection){area, EVERY_COLOR}, pending->max_chunks);
    edit_sprinkle(&pending->edit, area, (int)pending->request->density,
                  pending->command->player.color, batch_next_seed(pending->parts->batch));
    pending->edit.painted = area; // so that luck has no say in whether it is allowed
    return true;
}

Outcome handle_fill(const Parts *parts, Command *command) {
    return make_edit(parts, command, resolve_fill, METERED);
}

static bool resolve_move(PendingEdit *pending, Error *error) {
    return edit_move(&pending->edit, pending->world, select_area(pending), pending->request->offset,
                     pending->max_chunks) ||
           refuse_chunks(pending, error);
}

Outcome handle_move(const Parts *parts, Command *command) {
    return make_edit(parts, command, resolve_move, METERED);
}

static bool resolve_from_log(PendingEdit *pending, UndoMove move, Error *error) {
    pending->move = move;
    return undo_resolve(batch_undo(pending->parts->batch), pending->command->player.id, move,
                        &pending->edit) ||
           error_set(error, ERROR_CONFLICT, "there is nothing to %s at this generation",
                     request_name(pending->request->type));
}

static bool resolve_undo(PendingEdit *pending, Error *error) {
    return resolve_from_log(pending, MOVE_UNDO, error);
}

Outcome handle_undo(const Parts *parts, Command *command) {
    return make_edit(parts, command, resolve_undo, METERED);
}

static bool resolve_redo(PendingEdit *pending, Error *error) {
    return resolve_from_log(pending, MOVE_REDO, error);
}

Outcome handle_redo(const Parts *parts, Command *command) {
    return make_edit(parts, command, resolve_redo, METERED);
}
