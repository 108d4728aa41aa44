// Taking seeds, and making worlds from them.
#include "board/site/seed.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/edit/chunk_list.h"
#include "board/edit/validation.h"
#include "board/edit/writes.h"
#include "board/game.h"
#include "board/query/parser.h"
#include "system/limits.h"

static bool take_tree(World *world, Rect area, Buffer *writes, int64_t *chunk_count) {
    Quadtree *tree = world_take_tree(world, area);
    *chunk_count = (int64_t)quadtree_node_count(tree) / NODES_PER_CHUNK;
    if (*chunk_count <= MAX_COPIED_CHUNKS)
        writes_add_tree(writes, tree, OWN_COLORS);
    quadtree_destroy(tree);
    return *chunk_count <= MAX_COPIED_CHUNKS;
}

// Appends the live cells in the area, and counts their chunks. False if there are too many.
static bool take_cells(World *world, Rect area, Buffer *writes, int64_t *chunk_count) {
    if (world_prefers_tree(world))
        return take_tree(world, area, writes, chunk_count);
    ChunkList chunks = {0};
    bool fits = chunk_list_find(&chunks, world, area, MAX_COPIED_CHUNKS);
    for (size_t i = 0; fits && i < chunks.count; i++) {
        Chunk chunk;
        world_read_chunk(world, 0, chunks.positions[i], &chunk);
        chunk_clip(&chunk, chunks.positions[i], area);
        writes_add_paint(writes, chunks.positions[i], &chunk);
    }
    *chunk_count = (int64_t)chunks.count;
    chunk_list_free(&chunks);
    return fits;
}

static Seed *add_seed(Command *command, const Rule *usual_rule, int64_t generation) {
    const Rule *rule = command->request.rule ? command->request.rule : usual_rule;
    command->seed = memory_copy(&(Seed){.rule = *rule, .generation = generation}, sizeof(Seed));
    return command->seed;
}

static Outcome copy_present(const Parts *parts, Command *command, Rect area) {
    Error *error = &command->result.error;
    World *world = game_world(parts->game);
    if (!billing_may_read(parts->billing, command, error) ||
        !billing_may_pause(parts->billing, command, error))
        return OUTCOME_DONE;
    Seed *seed = add_seed(command, world_rule(world), world_generation(world));
    int64_t began_ns = parts_now_ns(parts);
    int64_t chunks;
    bool fits = take_cells(world, area, &seed->writes, &chunks);
    billing_charge_reading(parts->billing, command,
                           READING_PER_REQUEST + chunks * READING_PER_CHUNK,
                           parts_now_ns(parts) - began_ns);
    if (chunks > FEW_COPIED_CHUNKS)
        billing_charge_pause(parts->billing, command, chunks);
    if (!fits)
        return command_refuse(command, ERROR_TOO_LARGE,
                              "a copy may have at most %d chunks of 64x64 cells; select a part",
                              MAX_COPIED_CHUNKS);
    return OUTCOME_DONE;
}

Outcome handle_create_board(const Parts *parts, Command *command) {
    Pattern *pattern = command->pattern;
    if (command->request.copy)
        return copy_present(parts, command, command->request.area);
    if (pattern) {
        add_seed(command, &pattern->rule, pattern->generation)->pattern = pattern;
        command->pattern = NULL;
    } else if (command->request.pattern.data) {
        return parser_read_game(parts->parser, command);
    } else {
        Rule life = rule_life();
        add_seed(command, &life, 0);
    }
    return OUTCOME_DONE;
}

Outcome handle_take_copy(const Parts *parts, Command *command) {
    if (!game_status(parts->game)->is_template)
        return command_refuse(command, ERROR_CONFLICT, "this board is not a template");
    return copy_present(parts, command, RECT_EVERYWHERE);
}

// It paints on the open plane, so that a cell outside the grid is refused rather than dropped.
World *seed_make_world(const Seed *seed, const Game *game, Error *error) {
    const WorldConfig *config = game_world_config(game);
    if (writes_have_state(writes_read(&seed->writes), seed->rule.states)) {
        validation_refuse_states(&seed->rule, error);
        return NULL;
    }
    Rule open_rule = seed->rule;
    open_rule.grid = rule_life().grid;
    World *world = world_create(config, &open_rule, seed->generation);
    bool fits = writes_apply(writes_read(&seed->writes), world) == ERROR_NONE &&
                (!seed->pattern || parser_paint_game(seed->pattern, world, config));
    if (fits && !rect_has_rect(grid_bounds(seed->rule.grid), world_bounds(world))) {
        error_format(error, ERROR_OUT_OF_RANGE, "live cells lie outside that rule's grid");
    } else if (!fits || !world_set_rule(world, &seed->rule) ||
               world_memory_bytes(world) > config->max_memory_bytes) {
        error_format(error, ERROR_TOO_LARGE,
                     "these cells do not fit in the memory that a board may have (%s, %.1f MiB)",
                     game_memory_flag(game), (double)config->max_memory_bytes / MIB);
    } else {
        return world;
    }
    world_destroy(world);
    return NULL;
}
