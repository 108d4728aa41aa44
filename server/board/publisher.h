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

// Whether anyone watches at level 0.
bool publisher_has_near_views(const Publisher *publisher);

// A frame of level 0, which the caller owns. `world` may be another than last time only if
// `world_number` is too.
Frame *publisher_make_frame(Publisher *publisher, World *world, int64_t world_number);
// Adds the other levels to the frame just made, as they have changed since they were last added.
void publisher_add_far_views(Publisher *publisher, World *world, Frame *frame);
