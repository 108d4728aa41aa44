// The publisher: knows what is watched, and makes frames of it. It belongs to the board's thread.
#pragma once

#include "board/frame.h"
#include "life/world.h"
#include "protocol/records.h"

typedef struct Publisher Publisher;

Publisher *publisher_create(void);
void publisher_destroy(Publisher *publisher);

// Replaces the connection's view. An empty one forgets the connection.
void publisher_watch(Publisher *publisher, int64_t connection, View view);

// The number of the last frame made; 0 before the first.
int64_t publisher_frame_number(const Publisher *publisher);

// The caller owns the frame. `world` may be another than last time only if `epoch` is too.
Frame *publisher_make_frame(Publisher *publisher, World *world, int64_t epoch);
