// Images of whole worlds in a store, and the saves that name them.
//
// An image is written piece by piece, in transactions of its own, and counts for nothing until a
// checkpoint or a save refers to it. From then on it never changes, so several may share it.
#pragma once

#include "store/store.h"

// Unpacked. Well above the size at which a board cuts them.
#define MAX_PIECE_BYTES ((size_t)1 << 20)

typedef struct Image {
    int64_t id; // 0 until the first piece is added
    int64_t generation;
    int64_t population;
    Rule rule;
    int64_t piece_count;
} Image;

// Compresses a piece in place. It needs no store, so any thread may do it at any time.
void store_pack_piece(Buffer *piece);
// Updates the image's id and count. If the commit fails, the image must be given up.
void store_add_piece(Store *store, Image *image, const Buffer *packed);

bool store_read_image(Store *store, int64_t id, Image *image, Error *error);
// Replaces what `piece` holds with the piece, unpacked. They are numbered from 0.
bool store_read_piece(Store *store, int64_t image, int64_t number, Buffer *piece, Error *error);

// The numbers are stored.
typedef enum SaveKind {
    SAVE_NAMED = 0,
    SAVE_AUTOMATIC = 1,
    SAVE_EXPENDABLE = 2, // automatic, from a rewind that took back nothing but generations
} SaveKind;

// Takes the place of any save of that name.
void store_put_named_save(Store *store, const char *name, int64_t image, int64_t time_ms);
// Adds to `name` if it is taken. Past MAX_AUTOMATIC_SAVES another goes: the oldest expendable one,
// or else the oldest.
void store_add_automatic_save(Store *store, char name[NAME_SIZE], SaveKind kind, int64_t image,
                              int64_t time_ms);
// Returns whether there was one.
bool store_delete_save(Store *store, const char *name);

// `*image` is 0 if there is no such save.
bool store_find_save(Store *store, const char *name, int64_t *image, Error *error);
// Those with another name than this.
bool store_count_named_saves(Store *store, const char *but, int64_t *count, Error *error);
// Newest first. The caller frees the list, even on failure.
bool store_read_saves(Store *store, SaveInfo **saves, size_t *count, Error *error);
