// The game as it now is.
#include "board/game.h"

#include "base/memory.h"
#include "protocol/request.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdlib.h>

#define MAX_PAUSE_NS (250 * MILLISECOND_NS)

typedef struct Pause {
    const void *owner;
    int64_t generation;
} Pause;

struct Game {
    Clock clock;
    WorldConfig world_config;
    size_t most_memory_bytes;
    const char *memory_flag;
    World *world;
    size_t trimmed_bytes; // what the world took after it was last trimmed
    int64_t revision, world_number;
    Status status;
    int64_t counted_generation;
    int64_t seq;

    Pause *pauses;
    size_t pause_count, pause_capacity;
    int64_t advanced_ns; // when the generation last rose
};

Game *game_create(const WorldConfig *config, const char *memory_flag, Clock clock) {
    Game *game = memory_alloc(sizeof *game);
    game->clock = clock;
    game->memory_flag = memory_flag;
    game->world_config = *config;
    game->world_config.max_number = LARGEST_WHOLE_NUMBER;
    game_set_memory_limit(game, config->max_memory_bytes);
    game->most_memory_bytes = game->world_config.max_memory_bytes;
    return game;
}

void game_set_memory_limit(Game *game, size_t max_memory_bytes) {
    if (max_memory_bytes == 0 || max_memory_bytes > SIZE_MAX / 2)
        max_memory_bytes = SIZE_MAX / 2; // a replay doubles it
    game->world_config.max_memory_bytes = max_memory_bytes;
    if (game->world)
        world_set_memory_limit(game->world, max_memory_bytes);
}

void game_destroy(Game *game) {
    world_destroy(game->world);
    free(game->pauses);
    free(game);
}

const char *game_memory_flag(const Game *game) {
    return game->memory_flag;
}

size_t game_most_memory_bytes(const Game *game) {
    return game->most_memory_bytes;
}

const WorldConfig *game_world_config(const Game *game) {
    return &game->world_config;
}

World *game_world(const Game *game) {
    return game->world;
}

void game_set_world(Game *game, World *world) {
    game_count(game);
    world_destroy(game->world);
    game->world = world;
    if (world)
        world_set_memory_limit(world, game->world_config.max_memory_bytes);
    game->world_number++;
    game->trimmed_bytes = 0;
    game_note_edit(game);
    game_count(game);
}

void game_note_edit(Game *game) {
    game->revision++;
}

int64_t game_revision(const Game *game) {
    return game->revision;
}

int64_t game_world_number(const Game *game) {
    return game->world_number;
}

const Status *game_status(const Game *game) {
    return &game->status;
}

void game_set_status(Game *game, const Status *status) {
    game->status = *status;
    game_count(game);
}

void game_count(Game *game) {
    if (game->world) {
        game->status.generation = world_generation(game->world);
        game->status.population = world_population(game->world);
    }
    game->counted_generation = game->status.generation;
}

int64_t game_counted_generation(const Game *game) {
    return game->counted_generation;
}

Boundaries game_boundaries_of(const Status *status) {
    _Static_assert((int)MAX_LOCKS <= MAX_WALLS, "every lock may be a wall");
    Boundaries boundaries = {.arena = status->arena};
    for (const Lock *lock = status->locks; lock < status->locks + status->lock_count; lock++)
        if (lock->is_wall)
            boundaries.walls[boundaries.wall_count++] = lock->area;
    return boundaries;
}

bool game_fit_world(const Game *game, World *world, const Status *status, Error *error) {
    Boundaries boundaries = game_boundaries_of(status);
    world_set_memory_limit(world, game->world_config.max_memory_bytes);
    return world_set_boundaries(world, &boundaries) ||
           error_set(error, ERROR_TOO_LARGE,
                     "with a wall or an arena every cell takes memory, and these would pass the "
                     "limit (%s)",
                     game->memory_flag);
}

void game_warn_of_dropped(Result *result, int64_t cells, int64_t seq) {
    if (cells == 0)
        return;
    Buffer text = {0};
    buffer_printf(&text, "live cells outside the arena were dropped: %" PRId64, cells);
    if (seq)
        buffer_printf(&text, "; to have them back, lift it and rewind to before seq %" PRId64, seq);
    result_warn(result, text.data);
    buffer_free(&text);
}

bool game_arena_fits(const Game *game, size_t memory_bytes) {
    const Status *status = &game->status;
    return !rect_is_empty(status->arena) &&
           world_arena_bytes(status->arena, status->rule.states) <= (double)memory_bytes;
}

int64_t game_seq(const Game *game) {
    return game->seq;
}

void game_set_seq(Game *game, int64_t seq) {
    game->seq = seq;
}

void game_stamp(const Game *game, Result *result) {
    if (result->seq != 0)
        return;
    result->generation = game->status.generation;
    result->seq = game->seq;
}

bool game_check_generation(const Game *game, int64_t wanted, Error *error) {
    return wanted == ABSENT || wanted == game->status.generation ||
           error_set(error, ERROR_CONFLICT, "the board is at generation %" PRId64 ", not %" PRId64,
                     game->status.generation, wanted);
}

bool game_trim(Game *game) {
    size_t worth_bytes = game->world_config.max_memory_bytes / 16;
    if (!game->world || world_engine(game->world) != ENGINE_HASH ||
        world_memory_bytes(game->world) < game->trimmed_bytes + worth_bytes)
        return false;
    world_trim(game->world);
    game->trimmed_bytes = world_memory_bytes(game->world);
    return true;
}

static bool check_end(const Game *game, StepEnd end, Error *error) {
    if (end != STEP_MEMORY_FULL)
        return pace_check_counts(end, error);
    return error_set(error, ERROR_TOO_LARGE,
                     "the world has reached the memory limit (%s, %.1f MiB); an owner or admin can "
                     "rewind, crop or clear it",
                     game->memory_flag, (double)game->world_config.max_memory_bytes / MIB);
}

bool game_can_advance(Game *game, Error *error) {
    size_t limit = game->world_config.max_memory_bytes;
    if (world_memory_bytes(game->world) >= limit)
        world_trim(game->world); // which frees what erasing has emptied
    StepEnd end = game->status.generation >= LARGEST_WHOLE_NUMBER ? STEP_GENERATION_LIMIT
                  : world_memory_bytes(game->world) >= limit      ? STEP_MEMORY_FULL
                                                                  : STEP_DONE;
    return check_end(game, end, error);
}

void game_add_pause(Game *game, const void *owner, int64_t generation) {
    game->pauses =
        memory_reserve(game->pauses, &game->pause_capacity, game->pause_count + 1, sizeof(Pause));
    game->pauses[game->pause_count++] = (Pause){owner, generation};
}

void game_remove_pause(Game *game, const void *owner) {
    for (size_t i = game->pause_count; i-- > 0;)
        if (game->pauses[i].owner == owner)
            game->pauses[i] = game->pauses[--game->pause_count];
}

// How many of those generations come before the next pause. It forgets pauses that are over.
static int64_t heed_pauses(Game *game, int64_t generations) {
    for (size_t i = game->pause_count; i-- > 0;) {
        int64_t left = game->pauses[i].generation - game->status.generation;
        if (left < 0 ||
            (left == 0 && clock_now_ns(&game->clock) - game->advanced_ns > MAX_PAUSE_NS))
            game->pauses[i] = game->pauses[--game->pause_count];
        else if (game->status.running)
            generations = number_min(generations, left);
    }
    return generations;
}

Advance game_advance(Game *game, int64_t generations, Error *limit) {
    Advance advance =
        pace_advance(game->world, &game->clock, heed_pauses(game, generations), SLICE_NS);
    if (game->pause_count && advance.generations)
        game->advanced_ns = clock_now_ns(&game->clock);
    game->status.generation += advance.generations;
    game->revision += advance.generations > 0;
    check_end(game, advance.end, limit);
    return advance;
}
