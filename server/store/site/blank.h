// A blank: the bytes of an empty store. Making the tables takes longer than the rest of creating a
// board, so it is done once. Any thread may use it.
#pragma once

#include "base/error.h"

typedef struct Blank Blank;

// The bytes are made when they are first needed.
Blank *blank_create(void);
void blank_destroy(Blank *blank);

// Gives an empty folder its store.
bool blank_write(Blank *blank, const char *folder, Error *error);
