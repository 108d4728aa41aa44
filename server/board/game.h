// The game as it now is: the world, the status and the newest `seq`. It knows nothing of the store.
#pragma once

#include "board/pace.h"
#include "protocol/result.h"

typedef struct Game Game;

// It has no world yet. A `max_memory_bytes` of 0 is no limit.
Game *game_create(const WorldConfig *config, const char *memory_flag, Clock clock);
void game_destroy(Game *game);
void game_set_memory_limit(Game *game, size_t max_memory_bytes);

// What sets its limit of memory, for messages.
const char *game_memory_flag(const Game *game);
// The limit that it was created with. The present one is less while other boards have the memory.
size_t game_most_memory_bytes(const Game *game);
// For making other worlds like its own.
const WorldConfig *game_world_config(const Game *game);

// NULL while its memory is needed for the next.
World *game_world(const Game *game);
// Destroys the old one. `world` may be NULL.
void game_set_world(Game *game, World *world);
// Call it after changing the world's cells or rule.
void game_note_edit(Game *game);
// It rises with every change to the world, generations included.
int64_t game_revision(const Game *game);
// It rises whenever the world is swapped for another.
int64_t game_world_number(const Game *game);

// Its population is as of the last game_count().
const Status *game_status(const Game *game);
// Takes all of it but the generation and the population, if there is a world to say those.
void game_set_status(Game *game, const Status *status);
// Counts the population, which costs what has changed since the last count.
void game_count(Game *game);
// The generation that the status's population is of.
int64_t game_counted_generation(const Game *game);

// The arena and the walls.
Boundaries game_boundaries_of(const Status *status);
// Gives a world the status's boundaries. It fails if the cells do not fit in the memory limit then.
bool game_fit_world(const Game *game, World *world, const Status *status, Error *error);
// Tells of so many cells that an arena has dropped, unless they are none. `seq` is the entry
// that did it, or 0 if no earlier moment of this game had them.
void game_warn_of_dropped(Result *result, int64_t cells, int64_t seq);
// Whether there is an arena, and nothing that it could hold under this rule takes so much memory.
bool game_arena_fits(const Game *game, size_t memory_bytes);

int64_t game_seq(const Game *game);
void game_set_seq(Game *game, int64_t seq);
// Gives the result the present generation and seq, unless it names a moment already.
void game_stamp(const Game *game, Result *result);

// Fails with ERROR_CONFLICT unless `wanted` is the generation or ABSENT.
bool game_check_generation(const Game *game, int64_t wanted, Error *error);
// Has a hashed world give back its caches, unless it did so lately. Returns whether it did. Call it
// before refusing anything for want of memory.
bool game_trim(Game *game);
// Fails, and says why, if the world is at its limit of memory or generations.
bool game_can_advance(Game *game, Error *error);
// A running board pauses at that generation until the pause is removed, or for a moment at most.
// `owner` is only a name for it.
void game_add_pause(Game *game, const void *owner, int64_t generation);
// Does nothing if there is none.
void game_remove_pause(Game *game, const void *owner);
// Advances by a slice. If that ends at a limit, the result is `full` and `limit` says why.
Advance game_advance(Game *game, int64_t generations, Error *limit);
