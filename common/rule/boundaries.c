// Comparing boundaries, and finding those at an area.
#include "rule/boundaries.h"

#include <string.h>

bool boundaries_equal(const Boundaries *a, const Boundaries *b) {
    return rect_equal(a->arena, b->arena) && a->wall_count == b->wall_count &&
           memcmp(a->walls, b->walls, a->wall_count * sizeof(Rect)) == 0;
}

uint64_t boundaries_find_walls(const Boundaries *boundaries, Rect area) {
    uint64_t walls = 0;
    for (size_t i = 0; i < boundaries->wall_count; i++)
        walls |= (uint64_t)!rect_is_empty(rect_intersect(boundaries->walls[i], area)) << i;
    return walls;
}

static bool divides(Rect wall, Rect area) {
    return !rect_is_empty(rect_intersect(wall, area)) && !rect_has_rect(wall, area);
}

bool boundaries_divide(const Boundaries *boundaries, Rect area) {
    for (size_t i = 0; i < boundaries->wall_count; i++)
        if (divides(boundaries->walls[i], area))
            return true;
    return false;
}

Boundaries boundaries_around(const Boundaries *boundaries, Rect area) {
    area = rect_grow(area, 1);
    Boundaries near = {.arena = divides(boundaries->arena, area) ? boundaries->arena : (Rect){0}};
    for (size_t i = 0; i < boundaries->wall_count; i++)
        if (divides(boundaries->walls[i], area))
            near.walls[near.wall_count++] = boundaries->walls[i];
    return near;
}
