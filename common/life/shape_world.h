// Copies cells between shapes and worlds.
#pragma once

#include "cells/shape.h"
#include "life/world.h"

// The world's cells in `area`, with their states.
Shape *shape_from_world(World *world, Rect area);
// Writes the shape's cells, with their states, in `color`, and leaves the others alone.
void shape_paint(const Shape *shape, World *world, int color);
// The same, but it stops part way and returns false once the world holds more than that memory.
bool shape_paint_within(const Shape *shape, World *world, int color, size_t max_memory_bytes);
