// Saves: names for images. An automatic one may also have a line, which it then resumes.
#pragma once

#include "store/lines.h"

// The numbers are stored.
typedef enum SaveClass {
    SAVE_NAMED = 0,
    // The rest are automatic.
    SAVE_GAME = 1,       // a whole game, or a save that was replaced
    SAVE_EXPENDABLE = 2, // a branch that holds few edits of its own
    SAVE_BRANCH = 3,     // a line of a game that has gone on another way
} SaveClass;

typedef struct Save {
    int64_t id; // 0 for none
    SaveClass class;
    int64_t image;
    int64_t game;  // as line_game() gives it
    SaveInfo info; // what is its image's, and what follows from the above, is set only by reading
} Save;

// Sets its id. An automatic save adds to its name if that is taken, and past MAX_AUTOMATIC_SAVES
// another makes way for it.
void store_add_save(Store *store, Save *save);
// Removes it with its line, and returns whether there was one.
bool store_delete_save(Store *store, const char *name);
// Turns any save of that name into an automatic one of another, which `kept` then has.
bool store_set_save_aside(Store *store, const char *name, int64_t time_ms, Save *kept);
// Leaves that game's saves with their cells alone.
void store_drop_lines_of_game(Store *store, int64_t game);
// Removes the automatic saves of the games that ended as seasons, but for replaced saves.
void store_drop_saves_of_seasons(Store *store);
// From now on only an admin may restore any of the saves so far.
void store_end_reversibility(Store *store);

// Its id is 0 if there is no such save.
bool store_find_save(Store *store, const char *name, Save *save, Error *error);
// Those with another name than this.
bool store_count_named_saves(Store *store, const char *but, int64_t *count, Error *error);
// Newest first. The caller frees the list, which is never NULL.
bool store_read_saves(Store *store, SaveInfo **saves, size_t *count, Error *error);

// For the other modules of this folder.

// The newest automatic save of each class, which is never removed to make room.
#define PROTECTED_SAVES "(SELECT max(id) FROM saves WHERE automatic GROUP BY automatic)"

// These two give an automatic save that is not protected, or 0.
// The expendable one that holds the fewest edits.
int64_t saves_find_expendable(Sql *sql);
int64_t saves_find_oldest(Sql *sql);
bool saves_remove(Sql *sql, int64_t id);
