// The `picture` request. A board makes one picture at a time, and keeps the last few, so a crowd
// that asks costs little more than one who does.
#pragma once

#include "board/parts.h"

typedef struct PictureCache PictureCache;

PictureCache *picture_cache_create(void);
void picture_cache_destroy(PictureCache *cache);

Handler handle_picture;
