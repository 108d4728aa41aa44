// Taking pictures of a world.
#pragma once

#include "life/world.h"
#include "protocol/records.h"

// Replaces what the picture holds with the area, or with all the live cells for RECT_EVERYWHERE.
// `size` is the most pixels across, or ABSENT for a thumbnail.
void picture_take(Picture *picture, World *world, Rect area, int64_t size);
// The same with a shape, cell for cell.
void picture_of_shape(Picture *picture, const Shape *shape, int64_t generation);
