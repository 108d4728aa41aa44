// The model of a board.
#include "model.h"

#include "base/memory.h"
#include "support/reference.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_HAPPENINGS = 2000,
    MAX_SAVES = 200,
    MAX_UNDOS = 200,
};

typedef struct Cells {
    ReferenceCell *items;
    size_t count, capacity;
} Cells;

// An edit, a change of rule, or the start of the game. It erases, then keeps, then writes.
typedef struct Happening {
    int64_t seq, generation;
    int64_t editor; // 0 unless it is an edit
    Rule rule;      // from then on
    Rect erased;
    bool crops;
    Rect kept;
    Cells written;
} Happening;

typedef struct Save {
    char name[NAME_SIZE];
    bool automatic;
    Happening start;
} Save;

// What one edit changed, as the cells were before, less those that others have changed since.
typedef struct Stack {
    Cells changes[MAX_UNDOS];
    size_t count;
} Stack;

struct Model {
    Happening game[MAX_HAPPENINGS];
    size_t count;
    Reference *now;
    int64_t generation, seq;
    Save saves[MAX_SAVES];
    size_t save_count;
    Stack undo[MODEL_PLAYERS + 1], redo[MODEL_PLAYERS + 1];
};

static void add_cell(Cells *cells, Point at, int color) {
    cells->items =
        memory_reserve(cells->items, &cells->capacity, cells->count + 1, sizeof(ReferenceCell));
    cells->items[cells->count++] = (ReferenceCell){at, color};
}

static Cells live_cells(const Reference *reference, Rect area) {
    Cells cells = {0};
    const ReferenceCell *cell;
    for (size_t at = 0; (cell = reference_next(reference, &at));)
        if (rect_has_point(area, cell->at))
            add_cell(&cells, cell->at, cell->color);
    return cells;
}

static Rule rule_now(const Model *model) {
    return model->game[model->count - 1].rule;
}

static void enact(Reference *reference, const Happening *happening) {
    if (!happening->editor)
        reference_set_rule(reference, &happening->rule);
    reference_erase(reference, happening->erased);
    Cells all = happening->crops ? live_cells(reference, RECT_EVERYWHERE) : (Cells){0};
    for (size_t i = 0; i < all.count; i++)
        if (!rect_has_point(happening->kept, all.items[i].at))
            reference_set(reference, all.items[i].at, CELL_DEAD);
    free(all.items);
    for (size_t i = 0; i < happening->written.count; i++)
        reference_set(reference, happening->written.items[i].at, happening->written.items[i].color);
}

static void empty_stack(Stack *stack) {
    while (stack->count)
        free(stack->changes[--stack->count].items);
}

void model_restart(Model *model) {
    for (int player = 0; player <= MODEL_PLAYERS; player++) {
        empty_stack(&model->undo[player]);
        empty_stack(&model->redo[player]);
    }
}

static void replay(Model *model) {
    if (model->now)
        reference_destroy(model->now);
    model->now = reference_create(&model->game[0].rule);
    for (size_t i = 0; i < model->count; i++) {
        enact(model->now, &model->game[i]);
        int64_t next = i + 1 < model->count ? model->game[i + 1].generation : model->generation;
        reference_step(model->now, next - model->game[i].generation);
    }
    model_restart(model);
}

static Happening next_happening(const Model *model) {
    return (Happening){
        .seq = model->seq + 1, .generation = model->generation, .rule = rule_now(model)};
}

static void record(Model *model, Happening happening) {
    assert_true(model->count < MAX_HAPPENINGS);
    happening.seq = ++model->seq;
    model->game[model->count++] = happening;
}

static void drop_from(Model *model, size_t first) {
    while (model->count > first)
        free(model->game[--model->count].written.items);
}

static void begin_game(Model *model, Happening start) {
    drop_from(model, 0);
    record(model, start);
    model->generation = start.generation;
    replay(model);
}

Model *model_create(void) {
    Model *model = memory_alloc(sizeof *model);
    begin_game(model, (Happening){.rule = rule_life()});
    return model;
}

void model_destroy(Model *model) {
    drop_from(model, 0);
    model_restart(model);
    for (size_t i = 0; i < model->save_count; i++)
        free(model->saves[i].start.written.items);
    reference_destroy(model->now);
    free(model);
}

// Edits.

static void forget_cell(Stack *stack, Point at) {
    for (Cells *change = stack->changes; change < stack->changes + stack->count; change++)
        for (size_t i = change->count; i-- > 0;)
            if (change->items[i].at.x == at.x && change->items[i].at.y == at.y)
                change->items[i] = change->items[--change->count];
}

// Enacts it, and returns the cells that it changed, as they were.
static Cells enact_edit(Model *model, const Happening *edit) {
    Cells before = live_cells(model->now, RECT_EVERYWHERE);
    for (size_t i = 0; i < edit->written.count; i++)
        if (reference_get(model->now, edit->written.items[i].at) == CELL_DEAD)
            add_cell(&before, edit->written.items[i].at, CELL_DEAD);
    enact(model->now, edit);

    Cells changed = {0};
    for (const ReferenceCell *cell = before.items; cell < before.items + before.count; cell++) {
        if (reference_get(model->now, cell->at) == cell->color)
            continue;
        add_cell(&changed, cell->at, cell->color);
        for (int other = 1; other <= MODEL_PLAYERS; other++) {
            if (other != edit->editor) {
                forget_cell(&model->undo[other], cell->at);
                forget_cell(&model->redo[other], cell->at);
            }
        }
    }
    free(before.items);
    return changed;
}

static void add_cells(Cells *to, const Cells *from, Point offset) {
    for (const ReferenceCell *cell = from->items; cell < from->items + from->count; cell++)
        add_cell(to, (Point){cell->at.x + offset.x, cell->at.y + offset.y}, cell->color);
}

static void add_points(Cells *to, const Point *points, size_t count, Point offset, int color) {
    for (size_t i = 0; i < count; i++)
        add_cell(to, (Point){points[i].x + offset.x, points[i].y + offset.y}, color);
}

static void add_glider(Cells *to, Point at, int color) {
    static const Point glider[] = {{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};
    add_points(to, glider, ARRAY_LENGTH(glider), at, color);
}

static void describe_edit(const Model *model, const Command *command, Happening *edit) {
    const Request *request = &command->request;
    RequestType type = request->type;
    int color = command->player.color;
    if (type == REQUEST_TOGGLE)
        add_cell(&edit->written, request->at,
                 reference_get(model->now, request->at) == CELL_DEAD ? color : CELL_DEAD);
    add_points(&edit->written, request->dead.items, request->dead.count, (Point){0}, CELL_DEAD);
    add_points(&edit->written, request->alive.items, request->alive.count, (Point){0}, color);
    if (type == REQUEST_PASTE)
        add_glider(&edit->written, request->at, color);
    if (type == REQUEST_ERASE || type == REQUEST_FILL || type == REQUEST_MOVE)
        edit->erased = request->area;
    for (int64_t i = 0; type == REQUEST_FILL && i < request->area.w * request->area.h; i++)
        add_cell(
            &edit->written,
            (Point){request->area.x + i % request->area.w, request->area.y + i / request->area.w},
            color);
    if (type == REQUEST_MOVE) {
        Cells lifted = live_cells(model->now, request->area);
        add_cells(&edit->written, &lifted, request->offset);
        free(lifted.items);
    }
    edit->crops = type == REQUEST_CROP;
    edit->kept = request->area;
}

static bool fits_grid(const Cells *cells, const Rule *rule) {
    for (const ReferenceCell *cell = cells->items; cell < cells->items + cells->count; cell++)
        if (cell->color != CELL_DEAD && !rect_has_point(grid_bounds(rule->grid), cell->at))
            return false;
    return true;
}

static ErrorCode follow_edit(Model *model, const Command *command) {
    RequestType type = command->request.type;
    Stack *undo = &model->undo[command->player.id];
    Stack *redo = &model->redo[command->player.id];
    Stack *from = type == REQUEST_UNDO ? undo : type == REQUEST_REDO ? redo : NULL;
    Stack *onto = type == REQUEST_UNDO ? redo : undo;
    if (from && from->count == 0)
        return ERROR_CONFLICT;

    Happening edit = next_happening(model);
    edit.editor = command->player.id;
    describe_edit(model, command, &edit);
    if (from)
        add_cells(&edit.written, &from->changes[from->count - 1], (Point){0});
    if (!fits_grid(&edit.written, &edit.rule)) {
        free(edit.written.items);
        return ERROR_OUT_OF_RANGE;
    }
    if (from)
        free(from->changes[--from->count].items);
    else
        empty_stack(redo);
    assert_true(onto->count < MAX_UNDOS);
    Cells changed = enact_edit(model, &edit);
    onto->changes[onto->count++] = changed;
    // The journal keeps no cells of an edit that changed nothing.
    if (changed.count == 0 && edit.written.count > 0) {
        edit.written.count = 0;
        edit.erased = (Rect){0};
    }
    record(model, edit);
    return ERROR_NONE;
}

static ErrorCode follow_rule(Model *model, const Rule *rule) {
    Cells cells = live_cells(model->now, RECT_EVERYWHERE);
    bool fits = fits_grid(&cells, rule);
    free(cells.items);
    if (!fits)
        return ERROR_OUT_OF_RANGE;
    record(model, (Happening){.generation = model->generation, .rule = *rule});
    reference_set_rule(model->now, rule);
    return ERROR_NONE;
}

// Saves.

static Save *find_save(Model *model, const char *name) {
    for (size_t i = 0; i < model->save_count; i++)
        if (strcmp(model->saves[i].name, name) == 0)
            return &model->saves[i];
    return NULL;
}

static void save(Model *model, const char *name, bool automatic) {
    Save *slot = find_save(model, name);
    assert_false(slot && automatic);
    assert_true(model->save_count < MAX_SAVES && name[0]);
    if (slot)
        free(slot->start.written.items);
    else
        slot = &model->saves[model->save_count++];
    *slot = (Save){.automatic = automatic, .start = next_happening(model)};
    slot->start.written = live_cells(model->now, RECT_EVERYWHERE);
    snprintf(slot->name, sizeof slot->name, "%s", name);
}

static bool may_be_gone(const Model *model, const Save *found) {
    for (const Save *later = found + 1; later < model->saves + model->save_count; later++)
        if (found->automatic && later->automatic)
            return true;
    return false;
}

static ErrorCode follow_new_game(Model *model, const Command *command) {
    const Request *request = &command->request;
    Happening start = {.rule = request->rule ? *request->rule : rule_now(model)};
    if (request->type == REQUEST_LOAD) {
        start = (Happening){.generation = MODEL_LOADED_GENERATION, .rule = rule_life()};
        add_glider(&start.written, (Point){0}, 0);
    } else if (request->type == REQUEST_RESTORE) {
        const Save *found = find_save(model, request->name);
        if (!found || (may_be_gone(model, found) && command->result.error.code == ERROR_NOT_FOUND))
            return ERROR_NOT_FOUND;
        start = (Happening){.generation = found->start.generation, .rule = found->start.rule};
        add_cells(&start.written, &found->start.written, (Point){0});
    }
    if (command->result.error.code != ERROR_NONE)
        fail_msg("%s", command->result.error.message);
    save(model, command->result.saved.data, true);
    begin_game(model, start);
    return ERROR_NONE;
}

// History. The model cannot know how much of it fits on the disk, so it takes the board's word for
// what is gone. But the board must then reach all that it says it can.

static HistoryInfo kept_history(Harness *harness) {
    return *harness_do(harness, ADMIN, "history")->history;
}

static ErrorCode follow_rewind(Model *model, Harness *harness, const Command *command) {
    const Request *request = &command->request;
    size_t count = 0;
    while (count < model->count &&
           (request->seq == ABSENT ? model->game[count].generation <= request->generation
                                   : model->game[count].seq <= request->seq))
        count++;
    if (count == 0 || request->generation > model->generation ||
        (request->seq != ABSENT && model->game[count - 1].seq != request->seq))
        return ERROR_OUT_OF_RANGE;
    if (command->result.error.code == ERROR_OUT_OF_RANGE) {
        HistoryInfo kept = kept_history(harness);
        assert_true(request->seq == ABSENT ? request->generation < kept.oldest_generation
                                           : request->seq < kept.oldest_seq);
        return ERROR_OUT_OF_RANGE;
    }
    save(model, command->result.saved.data, true);
    drop_from(model, count);
    model->generation =
        request->seq == ABSENT ? request->generation : model->game[count - 1].generation;
    record(model, next_happening(model));
    replay(model);
    return ERROR_NONE;
}

static bool is_reverted(const Request *request, const Happening *happening) {
    for (size_t i = 0; i < request->players.count; i++)
        if (happening->editor == request->players.items[i] && happening->seq >= request->since)
            return true;
    return false;
}

static ErrorCode follow_revert(Model *model, Harness *harness, const Command *command) {
    if (command->result.error.code == ERROR_OUT_OF_RANGE) {
        int64_t oldest_seq = kept_history(harness).oldest_seq;
        for (size_t i = 0; i < model->count && model->game[i].seq <= oldest_seq; i++)
            if (is_reverted(&command->request, &model->game[i]))
                return ERROR_OUT_OF_RANGE;
        return ERROR_NONE;
    }
    save(model, command->result.saved.data, true);
    size_t kept = 0;
    for (size_t i = 0; i < model->count; i++) {
        if (is_reverted(&command->request, &model->game[i]))
            free(model->game[i].written.items);
        else
            model->game[kept++] = model->game[i];
    }
    model->count = kept;
    record(model, next_happening(model));
    replay(model);
    return ERROR_NONE;
}

static ErrorCode follow(Model *model, Harness *harness, const Command *command) {
    const Request *request = &command->request;
    switch (request->type) {
    case REQUEST_STEP:
        model->generation += request->generations;
        reference_step(model->now, request->generations);
        model_restart(model);
        return ERROR_NONE;
    case REQUEST_RULE:
        return follow_rule(model, request->rule);
    case REQUEST_SAVE:
        save(model, request->name, false);
        return ERROR_NONE;
    case REQUEST_CLEAR:
    case REQUEST_LOAD:
    case REQUEST_RESTORE:
        return follow_new_game(model, command);
    case REQUEST_REWIND:
        return follow_rewind(model, harness, command);
    case REQUEST_REVERT:
        return follow_revert(model, harness, command);
    default:
        return follow_edit(model, command);
    }
}

bool model_follow(Model *model, Harness *harness, const Command *command) {
    const Result *reply = &command->result;
    if (reply->error.code == ERROR_STORAGE)
        return false;
    ErrorCode due = follow(model, harness, command);
    if (due != reply->error.code)
        fail_msg("%s should get \"%s\", not \"%s\" (%s)", request_name(command->request.type),
                 error_code_name(due), error_code_name(reply->error.code), reply->error.message);
    if (due != ERROR_NONE)
        return false;
    assert_int_equal(reply->generation, model->generation);
    assert_int_equal(reply->seq, model->seq);
    return true;
}

void model_check(const Model *model, const Harness *harness) {
    Rule rule = rule_now(model);
    assert_int_equal(harness_generation(harness), model->generation);
    assert_true(rule_equal(world_rule(harness_world(harness)), &rule));
    assert_true(rule_equal(&harness->status.rule, &rule));
    assert_true(reference_matches(model->now, harness_world(harness), 0));
}

ModelFacts model_facts(const Model *model, Random *random) {
    return (ModelFacts){
        .first_generation = model->game[0].generation,
        .generation = model->generation,
        .first_seq = model->game[0].seq,
        .seq = model->seq,
        .save =
            model->save_count ? model->saves[random_next(random) % model->save_count].name : NULL,
    };
}
