// The model of a board.
#include "model.h"

#include "base/memory.h"
#include "support/reference.h"
#include "system/limits.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_HAPPENINGS = 2000,
    MAX_SAVES = 400,
    MAX_UNDOS = 200,
};

typedef struct Cells {
    ReferenceCell *items;
    size_t count, capacity;
} Cells;

// An edit, a change of rule or boundaries, or the start of the game. It erases, then keeps, then
// writes.
typedef struct Happening {
    int64_t seq, generation;
    int64_t editor; // 0 unless it is an edit
    int64_t made_ns;
    bool is_undo, is_retracted;
    bool may_be_dropped; // the mark of a retraction gives way to the next
    Rect bounds;
    Rule rule;                    // from then on
    const Boundaries *boundaries; // likewise
    Rect erased;
    bool crops;
    Rect kept;
    Cells written;
} Happening;

// One way through a game. Each has all of its own past, but for the cells.
typedef struct Game {
    Happening *items;
    size_t count;
    int64_t generation;
} Game;

typedef struct Save {
    char name[NAME_SIZE];
    bool automatic;
    bool resumes; // rather than begins a game
    Game game;
} Save;

// What one edit changed, as the cells were before, less those that others have changed since.
typedef struct Stack {
    Cells changes[MAX_UNDOS];
    size_t count;
} Stack;

struct Model {
    Game game;
    Reference *now;
    Boundaries *boundaries; // the board's, which are the last of those below
    Boundaries *kept_boundaries[MAX_HAPPENINGS];
    size_t boundaries_count;
    int64_t wall_ids[MAX_WALLS];
    int64_t seq;
    ReferenceCell *kept_cells[MAX_HAPPENINGS]; // of every happening, to be freed
    size_t kept_count;
    Save saves[MAX_SAVES];
    size_t save_count;
    Stack undo[MODEL_PLAYERS + 1], redo[MODEL_PLAYERS + 1];
};

static void add_state(Cells *cells, Point at, int color, int state) {
    cells->items =
        memory_reserve(cells->items, &cells->capacity, cells->count + 1, sizeof(ReferenceCell));
    cells->items[cells->count++] = (ReferenceCell){at, color, state};
}

static void add_cell(Cells *cells, Point at, int color) {
    add_state(cells, at, color, color != CELL_DEAD);
}

static Cells live_cells(const Reference *reference, Rect area) {
    Cells cells = {0};
    const ReferenceCell *cell;
    for (size_t at = 0; (cell = reference_next(reference, &at));)
        if (rect_has_point(area, cell->at))
            add_state(&cells, cell->at, cell->color, cell->state);
    return cells;
}

static bool has_cell(const Reference *reference, const ReferenceCell *cell) {
    return reference_get(reference, cell->at) == cell->color &&
           reference_get_state(reference, cell->at) == cell->state;
}

static Rule rule_now(const Model *model) {
    return model->game.items[model->game.count - 1].rule;
}

static Game copy_game(const Game *game) {
    Game copy = *game;
    copy.items = memory_alloc(MAX_HAPPENINGS * sizeof *copy.items);
    for (size_t i = 0; i < game->count; i++)
        copy.items[i] = game->items[i];
    return copy;
}

static void enact(Reference *reference, const Happening *happening) {
    if (happening->is_retracted)
        return;
    if (!happening->editor) {
        reference_set_rule(reference, &happening->rule);
        reference_set_boundaries(reference, happening->boundaries);
    }
    reference_erase(reference, happening->erased);
    Cells all = happening->crops ? live_cells(reference, RECT_EVERYWHERE) : (Cells){0};
    for (size_t i = 0; i < all.count; i++)
        if (!rect_has_point(happening->kept, all.items[i].at))
            reference_set(reference, all.items[i].at, CELL_DEAD);
    free(all.items);
    const Cells *written = &happening->written;
    for (const ReferenceCell *cell = written->items; cell < written->items + written->count; cell++)
        reference_set_state(reference, cell->at, cell->color, cell->state);
}

static void empty_stack(Stack *stack) {
    while (stack->count)
        free(stack->changes[--stack->count].items);
}

static void empty_stacks(Model *model, int64_t player) {
    empty_stack(&model->undo[player]);
    empty_stack(&model->redo[player]);
}

void model_restart(Model *model) {
    for (int player = 0; player <= MODEL_PLAYERS; player++)
        empty_stacks(model, player);
}

static void enact_and_step(Reference *reference, const Game *game, size_t index) {
    enact(reference, &game->items[index]);
    int64_t next = index + 1 < game->count ? game->items[index + 1].generation : game->generation;
    reference_step(reference, next - game->items[index].generation);
}

static Reference *create_reference(const Game *game) {
    Reference *reference = reference_create(&game->items[0].rule);
    reference_set_generation(reference, game->items[0].generation);
    return reference;
}

static Reference *play(const Game *game) {
    Reference *reference = create_reference(game);
    for (size_t i = 0; i < game->count; i++)
        enact_and_step(reference, game, i);
    return reference;
}

static Happening next_happening(const Model *model) {
    return (Happening){.generation = model->game.generation, .rule = rule_now(model)};
}

static void record(Model *model, Happening happening) {
    assert_true(model->kept_count < MAX_HAPPENINGS);
    happening.seq = ++model->seq;
    happening.boundaries = model->boundaries;
    model->game.items[model->game.count++] = happening;
    model->kept_cells[model->kept_count++] = happening.written.items;
}

// Takes the game over. `start` begins it, or is NULL if it has begun.
static void switch_to(Model *model, Game game, const Happening *start) {
    free(model->game.items);
    model->game = game;
    record(model, start ? *start : next_happening(model));
    if (model->now)
        reference_destroy(model->now);
    model->now = play(&model->game);
}

static void begin_game(Model *model, Happening start) {
    switch_to(model, copy_game(&(Game){.generation = start.generation}), &start);
}

static void keep_boundaries(Model *model, Boundaries boundaries) {
    model->boundaries = memory_copy(&boundaries, sizeof boundaries);
    model->kept_boundaries[model->boundaries_count++] = model->boundaries;
}

Model *model_create(void) {
    Model *model = memory_alloc(sizeof *model);
    keep_boundaries(model, (Boundaries){0});
    begin_game(model, (Happening){.rule = rule_life()});
    return model;
}

void model_destroy(Model *model) {
    model_restart(model);
    for (size_t i = 0; i < model->save_count; i++)
        free(model->saves[i].game.items);
    for (size_t i = 0; i < model->kept_count; i++)
        free(model->kept_cells[i]);
    for (size_t i = 0; i < model->boundaries_count; i++)
        free(model->kept_boundaries[i]);
    free(model->game.items);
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
        if (has_cell(model->now, cell))
            continue;
        add_state(&changed, cell->at, cell->color, cell->state);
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
        add_state(to, (Point){cell->at.x + offset.x, cell->at.y + offset.y}, cell->color,
                  cell->state);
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

static bool fits_rule(const Cells *cells, const Rule *rule) {
    for (const ReferenceCell *cell = cells->items; cell < cells->items + cells->count; cell++)
        if (cell->state >= rule->states ||
            (cell->state && !rect_has_point(grid_bounds(rule->grid), cell->at)))
            return false;
    return true;
}

static bool fits_arena(const Cells *cells, Rect arena) {
    for (const ReferenceCell *cell = cells->items; cell < cells->items + cells->count; cell++)
        if (arena.w && cell->state && !rect_has_point(arena, cell->at))
            return false;
    return true;
}

static Rect bounds_of(const Happening *edit) {
    Rect bounds = edit->crops ? RECT_EVERYWHERE : edit->erased;
    for (size_t i = 0; i < edit->written.count; i++)
        bounds = rect_union(bounds,
                            (Rect){edit->written.items[i].at.x, edit->written.items[i].at.y, 1, 1});
    return bounds;
}

static ErrorCode follow_edit(Model *model, const Harness *harness, const Command *command) {
    RequestType type = command->request.type;
    Stack *undo = &model->undo[command->player.id];
    Stack *redo = &model->redo[command->player.id];
    Stack *from = type == REQUEST_UNDO ? undo : type == REQUEST_REDO ? redo : NULL;
    Stack *onto = type == REQUEST_UNDO ? redo : undo;
    if (from && from->count == 0)
        return ERROR_CONFLICT;

    Happening edit = next_happening(model);
    edit.editor = command->player.id;
    edit.made_ns = harness->now_ns;
    edit.is_undo = type == REQUEST_UNDO;
    describe_edit(model, command, &edit);
    if (from)
        add_cells(&edit.written, &from->changes[from->count - 1], (Point){0});
    edit.bounds = bounds_of(&edit);
    if (!fits_rule(&edit.written, &edit.rule) ||
        !fits_arena(&edit.written, model->boundaries->arena)) {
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
    bool fits = fits_rule(&cells, rule);
    free(cells.items);
    if (!fits)
        return ERROR_OUT_OF_RANGE;
    record(model, (Happening){.generation = model->game.generation, .rule = *rule});
    reference_set_rule(model->now, rule);
    return ERROR_NONE;
}

// Boundaries. The walls are locks too, so only an owner's edits are sent while there are any.

static ErrorCode change_boundaries(Model *model, Boundaries boundaries) {
    keep_boundaries(model, boundaries);
    record(model, next_happening(model));
    reference_set_boundaries(model->now, &boundaries);
    return ERROR_NONE;
}

static ErrorCode follow_arena(Model *model, Rect area) {
    Boundaries next = *model->boundaries;
    next.arena = rect_equal(area, RECT_EVERYWHERE) ? (Rect){0} : area;
    return rect_equal(next.arena, model->boundaries->arena) ? ERROR_NONE
                                                            : change_boundaries(model, next);
}

static ErrorCode follow_wall(Model *model, const Command *command) {
    Boundaries next = *model->boundaries;
    for (size_t i = 0; i < next.wall_count; i++)
        if (!rect_is_empty(rect_intersect(next.walls[i], command->request.area)))
            return ERROR_CONFLICT;
    model->wall_ids[next.wall_count] = command->result.lock;
    next.walls[next.wall_count++] = command->request.area;
    return change_boundaries(model, next);
}

static ErrorCode follow_unlock(Model *model, int64_t id) {
    const Boundaries *old = model->boundaries;
    Boundaries next = {.arena = old->arena};
    for (size_t i = 0; i < old->wall_count; i++) {
        if (model->wall_ids[i] != id) {
            model->wall_ids[next.wall_count] = model->wall_ids[i];
            next.walls[next.wall_count++] = old->walls[i];
        }
    }
    return next.wall_count < old->wall_count ? change_boundaries(model, next) : ERROR_NOT_FOUND;
}

// Saves.

static Save *find_save(Model *model, const char *name) {
    for (size_t i = 0; i < model->save_count; i++)
        if (strcmp(model->saves[i].name, name) == 0)
            return &model->saves[i];
    return NULL;
}

static void add_save(Model *model, const char *name, bool automatic, bool resumes) {
    assert_true(model->save_count < MAX_SAVES && name && name[0]);
    // The name of one that the budget has taken may be used again.
    Save *gone = find_save(model, name);
    if (gone)
        gone->name[0] = '\0';
    Save *slot = &model->saves[model->save_count++];
    *slot = (Save){.automatic = automatic, .resumes = resumes, .game = copy_game(&model->game)};
    snprintf(slot->name, sizeof slot->name, "%s", name);
}

static void follow_save(Model *model, const Command *command) {
    Save *replaced = find_save(model, command->request.name);
    assert_int_equal(replaced != NULL, command->result.saved.length > 0);
    if (replaced) {
        add_save(model, command->result.saved.data, true, replaced->resumes);
        Game *kept = &model->saves[model->save_count - 1].game;
        free(kept->items);
        *kept = copy_game(&replaced->game);
    }
    add_save(model, command->request.name, false, false);
}

static bool has_edit(const Game *game, int64_t seq) {
    for (size_t i = 0; i < game->count; i++)
        if (game->items[i].seq == seq)
            return !game->items[i].is_retracted;
    return false;
}

// `next` is the game that follows, or NULL for a new one.
static void check_dropped(const Model *model, const Harness *harness, const Result *reply,
                          const Game *next) {
    int64_t dropped = 0;
    int64_t by_player[MODEL_PLAYERS + 1] = {0};
    for (const Happening *each = model->game.items; each < model->game.items + model->game.count;
         each++) {
        bool is_lost = each->editor && !each->is_retracted && !(next && has_edit(next, each->seq));
        dropped += is_lost;
        by_player[each->editor] += is_lost;
    }
    if (reply->error.code != ERROR_NONE)
        fail_msg("%s", reply->error.message);
    assert_in_range(reply->dropped->count, 0, dropped);
    if (harness->config.max_history_bytes < MIB) // so some have gone already
        return;
    assert_int_equal(reply->dropped->count, dropped);
    for (size_t i = 0; i < reply->dropped->author_count; i++) {
        const EditorInfo *author = &reply->dropped->authors[i];
        assert_int_equal(author->edits, by_player[author->player]);
        dropped -= author->edits;
    }
    assert_int_equal(dropped, 0);
}

static void set_aside(Model *model, const Command *command) {
    const Result *reply = &command->result;
    add_save(model, reply->saved.data, true,
             !reply->warning.length || !strstr(reply->warning.data, "no history"));
}

// Sets the present aside for the game, which it takes over, unless the command is a preview.
static ErrorCode go_to(Model *model, const Harness *harness, const Command *command, Game game) {
    check_dropped(model, harness, &command->result, &game);
    if (command->request.preview == true) {
        free(game.items);
        return ERROR_NONE;
    }
    set_aside(model, command);
    switch_to(model, game, NULL);
    if (command->request.live != true)
        model_restart(model);
    return ERROR_NONE;
}

static bool may_be_gone(const Model *model, const Save *found) {
    for (const Save *later = found + 1; later < model->saves + model->save_count; later++)
        if (found->automatic && later->automatic)
            return true;
    return false;
}

static ErrorCode follow_new_game(Model *model, const Harness *harness, const Command *command) {
    const Request *request = &command->request;
    Happening start = {.rule = request->rule ? *request->rule : rule_now(model)};
    if (request->type == REQUEST_LOAD) {
        start = (Happening){.generation = MODEL_LOADED_GENERATION, .rule = rule_life()};
        add_glider(&start.written, (Point){0}, 0);
    } else if (request->type == REQUEST_RESTORE) {
        const Save *found = find_save(model, request->name);
        if (!found || (may_be_gone(model, found) && command->result.error.code == ERROR_NOT_FOUND))
            return ERROR_NOT_FOUND;
        if (found->resumes)
            return go_to(model, harness, command, copy_game(&found->game));
        Reference *saved = play(&found->game);
        start = (Happening){.generation = found->game.generation,
                            .rule = found->game.items[found->game.count - 1].rule,
                            .written = live_cells(saved, RECT_EVERYWHERE)};
        reference_destroy(saved);
    }
    check_dropped(model, harness, &command->result, NULL);
    set_aside(model, command);
    model_restart(model);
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
    const Game *game = &model->game;
    size_t count = 0;
    for (size_t i = 0; i < game->count; i++) {
        const Happening *each = &game->items[i];
        if (request->seq == ABSENT ? each->generation <= request->generation
                                   : each->seq == request->seq && !each->is_retracted)
            count = i + 1;
    }
    if (count == 0 || request->generation > game->generation)
        return ERROR_OUT_OF_RANGE;
    if (command->result.error.code == ERROR_OUT_OF_RANGE) {
        if (request->seq != ABSENT && game->items[count - 1].may_be_dropped)
            return ERROR_OUT_OF_RANGE;
        HistoryInfo kept = kept_history(harness);
        assert_true(request->seq == ABSENT ? request->generation < kept.oldest_generation
                                           : request->seq < kept.oldest_seq);
        return ERROR_OUT_OF_RANGE;
    }
    Game past = {game->items, count,
                 request->seq == ABSENT ? request->generation : game->items[count - 1].generation};
    if (request->type != REQUEST_PEEK)
        return go_to(model, harness, command, copy_game(&past));
    if (command->result.error.code == ERROR_TOO_LARGE && harness->readings_per_second)
        return ERROR_TOO_LARGE;
    Reference *then = play(&past);
    Cells cells = live_cells(then, RECT_EVERYWHERE);
    assert_int_equal(command->result.picture->generation, past.generation);
    assert_int_equal(command->result.picture->population, cells.count);
    free(cells.items);
    reference_destroy(then);
    return ERROR_NONE;
}

static bool has_id(IdList ids, int64_t id) {
    for (size_t i = 0; i < ids.count; i++)
        if (ids.items[i] == id)
            return true;
    return false;
}

static bool is_reverted(const Request *request, const Happening *happening) {
    return happening->editor && !happening->is_retracted &&
           (has_id(request->seqs, happening->seq) ||
            (has_id(request->players, happening->editor) && happening->seq >= request->since));
}

// Whether any live cell of one is otherwise in the other.
static bool has_more_in(const Reference *one, const Reference *other, Rect area) {
    const ReferenceCell *cell;
    for (size_t at = 0; (cell = reference_next(one, &at));)
        if (rect_has_point(area, cell->at) && !has_cell(other, cell))
            return true;
    return false;
}

static void check_conflicts(const Game *game, const Command *command) {
    Game without = copy_game(game);
    for (size_t i = 0; i < game->count; i++)
        without.items[i].is_retracted |= is_reverted(&command->request, &game->items[i]);
    Reference *was = create_reference(game);
    Reference *is = create_reference(game);
    IdList listed = command->result.conflicts;
    size_t count = 0;
    for (size_t i = 0; i < game->count; i++) {
        const Happening *each = &without.items[i];
        if (each->editor && !each->is_retracted &&
            (has_more_in(was, is, each->bounds) || has_more_in(is, was, each->bounds))) {
            assert_true(count < listed.count);
            assert_int_equal(listed.items[count++], each->seq);
        }
        enact_and_step(was, game, i);
        enact_and_step(is, &without, i);
    }
    assert_int_equal(listed.count, count);
    reference_destroy(was);
    reference_destroy(is);
    free(without.items);
}

static ErrorCode follow_revert(Model *model, Harness *harness, const Command *command) {
    const Request *request = &command->request;
    const Game *game = &model->game;
    ErrorCode code = command->result.error.code;
    bool is_lossy = harness->config.max_history_bytes < MIB;
    if (code == ERROR_TOO_LARGE && request->live == true && harness->readings_per_second)
        return code;
    if (code == ERROR_OUT_OF_RANGE && is_lossy) // it may err on the side of refusing
        return kept_history(harness).oldest_seq > game->items[0].seq ? code : ERROR_NONE;

    Game next = copy_game(game);
    size_t named = 0;
    next.count = 0;
    for (const Happening *each = game->items; each < game->items + game->count; each++) {
        named += is_reverted(request, each) && has_id(request->seqs, each->seq);
        if (each->is_retracted ? !has_id(request->players, each->editor)
                               : !is_reverted(request, each))
            next.items[next.count++] = *each;
    }
    if (named < request->seqs.count) {
        free(next.items);
        return ERROR_NOT_FOUND;
    }
    if (code == ERROR_NONE)
        check_conflicts(game, command);
    for (size_t i = 0; request->preview != true && i < game->count; i++)
        if (is_reverted(request, &game->items[i]))
            empty_stacks(model, game->items[i].editor);
    return go_to(model, harness, command, next);
}

static Happening *find_own_edit(const Model *model, const Command *command) {
    bool wants_retracted = command->request.type == REQUEST_REINSTATE;
    int undone = 0;
    for (size_t i = model->game.count; i-- > 0;) {
        Happening *each = &model->game.items[i];
        if (each->is_retracted != wants_retracted)
            continue;
        if (command->request.seq != ABSENT) {
            if (each->seq == command->request.seq)
                return each;
        } else if (each->editor == command->player.id) {
            if (each->is_undo && !wants_retracted)
                undone++;
            else if (undone-- == 0)
                return each;
        }
    }
    return NULL;
}

static ErrorCode follow_retraction(Model *model, Harness *harness, const Command *command) {
    ErrorCode code = command->result.error.code;
    Happening *edit = find_own_edit(model, command);
    bool is_lossy = harness->config.max_history_bytes < MIB;
    if (code != ERROR_NONE && is_lossy &&
        (edit ? edit->seq : command->request.seq) <= kept_history(harness).oldest_seq)
        return code;
    if (!edit || !edit->editor) // a mark is its sender's, but no edit
        return edit && code == ERROR_FORBIDDEN ? code : ERROR_CONFLICT;
    if (edit->editor != command->player.id)
        return ERROR_FORBIDDEN;
    // On a clock that jumps, the limits on age and on the replay's time are soon reached.
    if (code == ERROR_OUT_OF_RANGE && edit->generation != model->game.generation &&
        harness->now_ns - edit->made_ns > (MAX_RETRACT_AGE_MS - 60000) * MILLISECOND_NS)
        return code;
    if (code == ERROR_TOO_LARGE && harness->readings_per_second)
        return code;
    if (code == ERROR_NONE)
        assert_true(command->result.seqs.count == 1 && command->result.seqs.items[0] == edit->seq);
    edit->is_retracted = !edit->is_retracted;
    empty_stacks(model, edit->editor);
    switch_to(model, copy_game(&model->game), NULL);
    model->game.items[model->game.count - 1].may_be_dropped = true;
    return ERROR_NONE;
}

static ErrorCode follow(Model *model, Harness *harness, const Command *command) {
    const Request *request = &command->request;
    switch (request->type) {
    case REQUEST_STEP:
        model->game.generation += request->generations;
        reference_step(model->now, request->generations);
        model_restart(model);
        return ERROR_NONE;
    case REQUEST_RULE:
        return follow_rule(model, request->rule);
    case REQUEST_ARENA:
        return follow_arena(model, request->area);
    case REQUEST_LOCK:
        return follow_wall(model, command);
    case REQUEST_UNLOCK:
        return follow_unlock(model, request->lock);
    case REQUEST_SAVE:
        follow_save(model, command);
        return ERROR_NONE;
    case REQUEST_CLEAR:
    case REQUEST_LOAD:
    case REQUEST_RESTORE:
        return follow_new_game(model, harness, command);
    case REQUEST_REWIND:
    case REQUEST_PEEK:
        return follow_rewind(model, harness, command);
    case REQUEST_REVERT:
        return follow_revert(model, harness, command);
    case REQUEST_RETRACT:
    case REQUEST_REINSTATE:
        return follow_retraction(model, harness, command);
    default:
        return follow_edit(model, harness, command);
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
    assert_int_equal(reply->generation, model->game.generation);
    assert_int_equal(reply->seq, model->seq);
    return true;
}

void model_check(const Model *model, const Harness *harness) {
    Rule rule = rule_now(model);
    assert_int_equal(harness_generation(harness), model->game.generation);
    assert_true(rule_equal(world_rule(harness_world(harness)), &rule));
    assert_true(rule_equal(&harness->status.rule, &rule));
    assert_true(boundaries_equal(world_boundaries(harness_world(harness)), model->boundaries));
    assert_true(reference_matches(model->now, harness_world(harness), 0));
}

ModelFacts model_facts(const Model *model, Random *random) {
    const Save *save =
        model->save_count ? &model->saves[random_next(random) % model->save_count] : NULL;
    return (ModelFacts){
        .first_generation = model->game.items[0].generation,
        .generation = model->game.generation,
        .first_seq = model->game.items[0].seq,
        .seq = model->seq,
        .save = save && save->name[0] ? save->name : NULL,
        .wall = model->boundaries->wall_count ? model->wall_ids[0] : 0,
    };
}
