// The selector: holds a world's engine, steps it, and changes it for the other.
#include "life/selector.h"

#include "base/memory.h"
#include "cells/tree/tree_count.h"
#include "cells/tree/tree_read.h"
#include "life/choice.h"
#include "life/hash/hash_engine.h"
#include "life/tiles/tile_engine.h"
#include "life/transfer.h"

#include <stdlib.h>

#define FOREVER __builtin_inf()
#define MAX_EXPANSION_BYTES ((size_t)2 << 30) // that is chosen freely, whatever the limit

#define STINT_EFFORT (MILLISECOND_EFFORT / 4) // after which tiles look ahead again

enum {
    FEW_CHUNKS = 1024 // are pasted into tiles as they are
};

struct Selector {
    WorldConfig config;
    Kernel kernel;
    Rule rule;
    Boundaries *boundaries; // NULL while they are open, so that most worlds are the smaller
    int64_t generation;
    Engine *engine;
    bool is_hashed;
    Engine *rival;
    bool is_rival_hashed;
    Transfer transfer; // to the rival
    Choice choice;
    double unfit_bytes; // the estimate for the last tiles that turned out not to fit
};

static size_t bytes_of(const Engine *engine) {
    return engine ? engine->ops->memory_bytes(engine) : 0;
}

// What the limit leaves beside an engine, which may be NULL.
static size_t room_beside(const Selector *selector, const Engine *engine) {
    size_t taken = sizeof *selector + bytes_of(engine);
    size_t limit = selector->config.max_memory_bytes;
    return limit > taken ? limit - taken : 0;
}

static bool may_hash(const Selector *selector) {
    return selector->config.engine != ENGINE_TILES && rule_suits_trees(&selector->rule) &&
           !selector->boundaries;
}

// Where cells can live under the rule.
static Rect living_area(const Selector *selector, const Rule *rule) {
    return boundaries_clip(selector_boundaries(selector), grid_bounds(rule->grid));
}

static Engine *create_engine(const Selector *selector, bool hashed, int first_stride) {
    const WorldConfig *config = &selector->config;
    if (!hashed)
        return tile_engine_create(selector->kernel, config->threads, config->lender,
                                  &selector->rule, selector_boundaries(selector),
                                  selector->generation);
    ThreadLender lender = config->threads > 1 ? config->lender : (ThreadLender){0};
    Engine *engine = hash_engine_create(selector->kernel, lender, &selector->rule,
                                        config->max_number, first_stride);
    hash_engine_set_memory_limit(engine, room_beside(selector, selector->engine));
    return engine;
}

Selector *selector_create(const WorldConfig *config, const Rule *rule, int64_t generation) {
    Selector *selector = memory_alloc(sizeof *selector);
    *selector = (Selector){.config = *config,
                           .kernel = kernel_find(config->kernel),
                           .rule = *rule,
                           .generation = generation,
                           .choice = choice_make(),
                           .unfit_bytes = FOREVER};
    if (!config->lender.lend)
        selector->config.lender = lender_of_new_threads();
    if (!config->max_memory_bytes)
        selector->config.max_memory_bytes = SIZE_MAX;
    if (!config->max_number)
        selector->config.max_number = INT64_MAX;
    selector->is_hashed = config->engine == ENGINE_HASH && may_hash(selector);
    selector->engine = create_engine(selector, selector->is_hashed, SHORT_STRIDE);
    return selector;
}

static void drop_rival(Selector *selector) {
    if (selector->rival)
        selector->rival->ops->destroy(selector->rival);
    selector->rival = NULL;
    transfer_free(&selector->transfer);
}

void selector_destroy(Selector *selector) {
    drop_rival(selector);
    selector->engine->ops->destroy(selector->engine);
    free(selector->boundaries);
    free(selector);
}

Engine *selector_engine(const Selector *selector) {
    return selector->engine;
}

Engine *selector_rival(const Selector *selector) {
    return selector->rival;
}

bool selector_is_hashed(const Selector *selector) {
    return selector->is_hashed;
}

const char *selector_kernel(const Selector *selector) {
    return selector->kernel.name;
}

const Rule *selector_rule(const Selector *selector) {
    return &selector->rule;
}

const Boundaries *selector_boundaries(const Selector *selector) {
    static const Boundaries open = {0};
    return selector->boundaries ? selector->boundaries : &open;
}

int64_t selector_generation(const Selector *selector) {
    return selector->generation;
}

size_t selector_memory_bytes(const Selector *selector) {
    return sizeof *selector + bytes_of(selector->engine) + bytes_of(selector->rival);
}

void selector_set_memory_limit(Selector *selector, size_t max_bytes) {
    selector->config.max_memory_bytes = max_bytes ? max_bytes : SIZE_MAX;
    if (selector->is_hashed)
        hash_engine_set_memory_limit(selector->engine, room_beside(selector, NULL));
    else if (selector->rival)
        hash_engine_set_memory_limit(selector->rival, room_beside(selector, selector->engine));
}

void selector_trim(Selector *selector) {
    drop_rival(selector);
    selector->engine->ops->trim(selector->engine);
}

// Changing engines

// Tiles give way to other tiles when the rule needs another number of states.
static void begin_change(Selector *selector, bool hashed, int first_stride, Rect area) {
    selector->engine->ops->rest(selector->engine);
    selector->rival = create_engine(selector, hashed, first_stride);
    selector->is_rival_hashed = hashed;
    transfer_begin(&selector->transfer, selector->engine, area);
}

static StepEnd fill_rival(Selector *selector, EffortMeter *meter) {
    return transfer_run(&selector->transfer, selector->engine, selector->rival,
                        room_beside(selector, selector->engine), meter);
}

static void finish_change(Selector *selector) {
    selector->engine->ops->destroy(selector->engine);
    selector->engine = selector->rival;
    selector->rival = NULL;
    selector->is_hashed = selector->is_rival_hashed;
    selector_set_memory_limit(selector, selector->config.max_memory_bytes);
}

// Of the cells in the area. False if there is no room for both engines.
static bool change_now(Selector *selector, bool hashed, Rect area) {
    begin_change(selector, hashed, SHORT_STRIDE, area);
    bool fits = fill_rival(selector, &(EffortMeter){0}) == STEP_DONE;
    if (fits)
        finish_change(selector);
    drop_rival(selector);
    return fits;
}

static int64_t count_chunks(Engine *engine, Rect area) {
    return engine->ops->count_chunks(engine, area, INT64_MAX);
}

// What the cells would take as tiles for the rule.
static double bytes_as_tiles(const Selector *selector, const Rule *rule) {
    Engine *engine = selector->engine;
    bool mixed = selector->is_hashed && hash_engine_tree(engine).root & NODE_MIXED;
    return tile_engine_estimate_bytes(count_chunks(engine, living_area(selector, rule)),
                                      rule->states, mixed);
}

// Tiles need room to grow, and do not watch the limit on coordinates.
static bool may_expand(const Selector *selector) {
    const WorldConfig *config = &selector->config;
    int64_t reach = INT64_C(1) << (hash_engine_tree(selector->engine).level - 1);
    if (config->engine != ENGINE_AUTO || reach > config->max_number / 2)
        return false;
    double bytes = bytes_as_tiles(selector, &selector->rule);
    return bytes <= (double)config->max_memory_bytes / 2 && bytes <= (double)MAX_EXPANSION_BYTES &&
           bytes < selector->unfit_bytes / 2;
}

// To new tiles, or else to a tree if that can run the rule.
static bool move_to_new_engine(Selector *selector, const Rule *rule) {
    selector_trim(selector);
    bool may_fit_tiles = bytes_as_tiles(selector, rule) <= (double)room_beside(selector, NULL);
    Rule old_rule = selector->rule;
    selector->rule = *rule;
    bool fits = (may_fit_tiles && change_now(selector, false, living_area(selector, rule))) ||
                (may_hash(selector) && change_now(selector, true, RECT_EVERYWHERE));
    if (!fits)
        selector->rule = old_rule;
    return fits;
}

bool selector_set_rule(Selector *selector, const Rule *rule) {
    drop_rival(selector);
    if (selector->is_hashed ? !rule_suits_trees(rule) : rule->states != selector->rule.states)
        return move_to_new_engine(selector, rule);
    selector->rule = *rule;
    selector->engine->ops->set_rule(selector->engine, rule, selector->generation);
    return true;
}

bool selector_set_boundaries(Selector *selector, const Boundaries *boundaries) {
    if (boundaries_equal(boundaries, selector_boundaries(selector)))
        return true;
    drop_rival(selector);
    Boundaries *old = selector->boundaries;
    selector->boundaries =
        boundaries_are_open(boundaries) ? NULL : memory_copy(boundaries, sizeof *boundaries);
    free(old);
    if (!selector->is_hashed) {
        tile_engine_set_boundaries(selector->engine, selector_boundaries(selector));
        return true;
    }
    Rule rule = selector->rule;
    if (move_to_new_engine(selector, &rule))
        return true;
    free(selector->boundaries);
    selector->boundaries = NULL;
    return false;
}

double selector_arena_bytes(Rect arena, int states) {
    return sizeof(Selector) + tile_engine_most_bytes(arena, states);
}

// Stepping

static Outlook look_ahead(const Selector *selector, int64_t generations) {
    Engine *engine = selector->engine;
    double chunks = selector->is_hashed ? (double)count_chunks(engine, RECT_EVERYWHERE)
                                        : tile_engine_estimate_chunks(engine);
    return (Outlook){chunks + 1, (double)generations};
}

// The stride of hashing's first leap, or -1 if it is not to have a turn.
static int offer_turn(Selector *selector, int64_t generations, bool may_change) {
    if (!may_hash(selector))
        return -1;
    if (selector->config.engine == ENGINE_HASH)
        return SHORT_STRIDE;
    Outlook outlook = look_ahead(selector, generations);
    choice_note_pace(&selector->choice, tile_engine_effort(selector->engine) / outlook.chunks);
    return may_change ? choice_offer_trial(&selector->choice, outlook) : -1;
}

static StepResult step_tiles(Selector *selector, int64_t generations, EffortMeter *meter,
                             bool may_change) {
    int stride = offer_turn(selector, generations, may_change);
    if (stride >= 0) {
        begin_change(selector, true, stride, RECT_EVERYWHERE);
        return (StepResult){0, STEP_DONE};
    }
    double began = meter->effort;
    StepResult result = tile_engine_step(selector->engine, generations, room_beside(selector, NULL),
                                         meter, began + STINT_EFFORT);
    choice_note_tiles(&selector->choice, meter->effort - began);
    return result;
}

// Sets *has_lost if tiles would do better.
static StepResult race(Selector *selector, Engine *hashed, int64_t generations, EffortMeter *meter,
                       bool *has_lost) {
    Outlook outlook = look_ahead(selector, generations);
    double began = meter->effort;
    double until = began + choice_allowance(&selector->choice, outlook,
                                            hash_engine_next_leap(hashed, generations));
    StepResult result = hash_engine_leap(hashed, generations, meter, until);
    choice_note_leap(&selector->choice, outlook, result.generations, meter->effort - began);
    *has_lost = result.end == STEP_MEMORY_FULL || meter->effort >= until;
    return result;
}

static StepResult step_hashed(Selector *selector, int64_t generations, EffortMeter *meter,
                              bool may_change) {
    if (!may_change || !may_expand(selector))
        return hash_engine_leap(selector->engine, generations, meter, FOREVER);
    bool has_lost;
    StepResult result = race(selector, selector->engine, generations, meter, &has_lost);
    if (!has_lost || !may_expand(selector))
        return result;
    choice_note_loss(&selector->choice, look_ahead(selector, generations));
    selector_trim(selector);
    begin_change(selector, false, 0, RECT_EVERYWHERE);
    return (StepResult){result.generations, STEP_DONE};
}

// A trial keeps the tiles until its first leap is made, so losing it needs no way back.
static StepResult step_trial(Selector *selector, int64_t generations, EffortMeter *meter,
                             bool fits) {
    bool has_lost = !fits;
    StepResult result = {0, STEP_DONE};
    if (fits)
        result = race(selector, selector->rival, generations, meter, &has_lost);
    if (result.generations) {
        finish_change(selector);
    } else if (has_lost) {
        choice_note_loss(&selector->choice, look_ahead(selector, generations));
        drop_rival(selector);
    }
    // Whichever engine has gone has left room.
    return (StepResult){result.generations,
                        result.end == STEP_MEMORY_FULL ? STEP_DONE : result.end};
}

static StepResult step_rival(Selector *selector, int64_t generations, EffortMeter *meter) {
    StepEnd end = fill_rival(selector, meter);
    if (end == STEP_BUDGET_SPENT)
        return (StepResult){0, STEP_DONE};
    if (!selector->is_hashed && selector->config.engine == ENGINE_AUTO)
        return step_trial(selector, generations, meter, end == STEP_DONE);
    if (end == STEP_DONE) {
        finish_change(selector);
        return (StepResult){0, STEP_DONE};
    }
    drop_rival(selector);
    if (!selector->is_hashed)
        return (StepResult){0, STEP_MEMORY_FULL};
    selector->unfit_bytes = bytes_as_tiles(selector, &selector->rule);
    return (StepResult){0, STEP_DONE};
}

StepResult selector_step(Selector *selector, int64_t generations, const StepBudget *budget,
                         bool may_change) {
    if (selector_memory_bytes(selector) >= selector->config.max_memory_bytes)
        selector_trim(selector);
    EffortMeter meter = {.budget = budget};
    StepResult total = {0, STEP_DONE};
    while (total.generations < generations && total.end == STEP_DONE && !meter.is_spent) {
        int64_t left = generations - total.generations;
        StepResult part = selector->rival       ? step_rival(selector, left, &meter)
                          : selector->is_hashed ? step_hashed(selector, left, &meter, may_change)
                                                : step_tiles(selector, left, &meter, may_change);
        total = (StepResult){total.generations + part.generations, part.end};
        selector->generation += part.generations;
    }
    selector->engine->ops->rest(selector->engine);
    if (selector->rival)
        selector->rival->ops->rest(selector->rival);
    if (total.generations >= generations)
        total.end = STEP_DONE;
    else if (total.end == STEP_DONE)
        total.end = STEP_BUDGET_SPENT;
    return total;
}

// Trees

Quadtree *selector_take_tree(Selector *selector, Rect area) {
    if (selector->is_hashed)
        return quadtree_from_tree(hash_engine_tree(selector->engine), area);
    Engine *copy =
        hash_engine_create(selector->kernel, (ThreadLender){0}, &selector->rule, INT64_MAX, 0);
    Transfer transfer = {0};
    transfer_begin(&transfer, selector->engine, area);
    transfer_run(&transfer, selector->engine, copy, SIZE_MAX, &(EffortMeter){0});
    Quadtree *cells = quadtree_from_tree(hash_engine_tree(copy), area);
    copy->ops->destroy(copy);
    return cells;
}

static double pasted_bytes_as_tiles(const Selector *selector, const Quadtree *cells, int color) {
    Memo totals = memo_make();
    Tree tree = quadtree_tree(cells);
    int64_t chunks = tree_count(tree, &totals, UNIT_CHUNKS, living_area(selector, &selector->rule));
    memo_free(&totals);
    return tile_engine_estimate_bytes(chunks, selector->rule.states,
                                      color == OWN_COLORS && tree.root & NODE_MIXED);
}

static bool pastes_as_tiles(const Selector *selector, const Quadtree *cells, int color) {
    if (selector->is_hashed || !may_hash(selector))
        return !selector->is_hashed;
    return quadtree_chunk_count(cells) <= FEW_CHUNKS &&
           pasted_bytes_as_tiles(selector, cells, color) <=
               (double)room_beside(selector, selector->engine) / 2;
}

size_t selector_estimate_paste(Selector *selector, const Quadtree *cells, int color,
                               size_t max_bytes) {
    if (selector->is_hashed)
        return hash_engine_paste(selector->engine, cells, color, max_bytes, true);
    // The tiles' own cells take less as a tree, even where the new ones lie among them.
    double bytes = pastes_as_tiles(selector, cells, color)
                       ? pasted_bytes_as_tiles(selector, cells, color)
                       : (double)forest_node_bytes(quadtree_tree(cells).forest);
    return bytes < (double)max_bytes ? (size_t)bytes : SIZE_MAX;
}

typedef struct Painting {
    Engine *tiles;
    const Forest *forest;
    int color;
} Painting;

static bool paint_chunk(void *context, Square square, Point position) {
    const Painting *painting = context;
    Chunk chunk;
    node_read_chunk(painting->forest, square.node, &chunk);
    if (painting->color != OWN_COLORS) {
        chunk.mixed = false;
        chunk.color = (uint8_t)painting->color;
    }
    painting->tiles->ops->write_chunk(painting->tiles, position, &chunk.alive, &chunk);
    return true;
}

static bool paste_hashed(Selector *selector, const Quadtree *cells, int color) {
    return hash_engine_paste(selector->engine, cells, color,
                             room_beside(selector, selector->engine), false) != SIZE_MAX;
}

bool selector_paste(Selector *selector, const Quadtree *cells, int color) {
    drop_rival(selector);
    if (pastes_as_tiles(selector, cells, color)) {
        if (pasted_bytes_as_tiles(selector, cells, color) >
            (double)room_beside(selector, selector->engine))
            return false;
        Tree tree = quadtree_tree(cells);
        tree_visit(tree, CHUNK_SHIFT,
                   rect_coarsen(living_area(selector, &selector->rule), CHUNK_SHIFT), paint_chunk,
                   &(Painting){selector->engine, tree.forest, color});
        return true;
    }
    if (!selector->is_hashed) {
        if (!change_now(selector, true, RECT_EVERYWHERE))
            return false;
        selector->choice = choice_make();
    }
    if (paste_hashed(selector, cells, color))
        return true;
    selector_trim(selector);
    return paste_hashed(selector, cells, color);
}
