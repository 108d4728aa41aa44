// The publisher decides when frames are made: as often as is allowed, but never so as to slow the
// tick.
#pragma once

#include "board/parts.h"

typedef struct Publisher Publisher;

Publisher *publisher_create(const Parts *parts);
void publisher_destroy(Publisher *publisher);

Handler handle_pan;

// Makes a frame if one is due and the room has finished the last. Returns when to try again.
int64_t publisher_work(Publisher *publisher, int64_t finished_frame);

// Whether the world or a view has changed since the last frame.
bool publisher_has_news(const Publisher *publisher);
// The number of the first frame that shows the board as it now is.
int64_t publisher_current_frame(const Publisher *publisher);
