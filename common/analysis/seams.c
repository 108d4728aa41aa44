// Cells at the joined edges of a grid.
#include "analysis/seams.h"

#include <stdlib.h>

enum {
    MAX_CROSSINGS = 16
};

typedef enum Edge {
    EDGE_TOP,
    EDGE_BOTTOM,
    EDGE_LEFT,
    EDGE_RIGHT,
    EDGE_COUNT,
} Edge;

enum {
    MAX_IMAGES = EDGE_COUNT + EDGE_COUNT * EDGE_COUNT
};

// `direction` is 1 across the bottom or the right, and -1 across the others.
static int64_t along_seam(Seam seam, int64_t length, int64_t place, int direction) {
    return seam.twisted ? length - 1 - place - seam.shift : place + direction * seam.shift;
}

// Moves the plane so that what lies beyond the edge comes into the grid.
static Point cross(Grid grid, Edge edge, Point at) {
    int64_t x = at.x + grid.w / 2;
    int64_t y = at.y + grid.h / 2;
    int direction = edge == EDGE_BOTTOM || edge == EDGE_RIGHT ? 1 : -1;
    bool is_horizontal = edge == EDGE_TOP || edge == EDGE_BOTTOM;
    if (grid.kind == GRID_SPHERE) {
        int64_t mirror = direction > 0 ? 2 * grid.w - 1 : -1;
        at = is_horizontal ? (Point){mirror - y, x} : (Point){y, mirror - x};
    } else if (is_horizontal) {
        at = (Point){along_seam(grid.horizontal, grid.w, x, direction), y - direction * grid.h};
    } else {
        at = (Point){x - direction * grid.w, along_seam(grid.vertical, grid.h, y, direction)};
    }
    return (Point){at.x - grid.w / 2, at.y - grid.h / 2};
}

static Point fold(Grid grid, Rect area, Point at) {
    for (int i = 0; i < MAX_CROSSINGS && !rect_has_point(area, at); i++)
        at = cross(grid,
                   at.y < area.y             ? EDGE_TOP
                   : at.y >= area.y + area.h ? EDGE_BOTTOM
                   : at.x < area.x           ? EDGE_LEFT
                                             : EDGE_RIGHT,
                   at);
    return at;
}

// Those that are one or two crossings away. Some come twice, and some are the cell itself.
static void list_images(Grid grid, Point at, Point images[MAX_IMAGES]) {
    for (Edge first = 0; first < EDGE_COUNT; first++) {
        Point image = *images++ = cross(grid, first, at);
        for (Edge second = 0; second < EDGE_COUNT; second++)
            *images++ = cross(grid, second, image);
    }
}

void seams_add_ghosts(const Topology *topology, CellList *list) {
    size_t count = list->count;
    for (size_t i = 0; i < count; i++) {
        Cell cell = list->cells[i];
        Point ghosts[MAX_GHOSTS];
        int ghost_count = topology_find_ghosts(topology, cell.at, ghosts);
        for (int j = 0; j < ghost_count; j++)
            cell_list_add(list, (Cell){ghosts[j], cell.label, cell.state});
    }
    if (list->count > count)
        cell_list_sort(list);
}

static uint64_t distance(Point a, Point b) {
    return (uint64_t)llabs(a.x - b.x) + (uint64_t)llabs(a.y - b.y);
}

bool seams_unfold(const Topology *topology, CellList *list) {
    bool has_moved = false;
    for (size_t i = 1; i < list->count && topology_has_ghosts(topology); i++) {
        Point anchor = list->cells[0].at;
        Point *at = &list->cells[i].at;
        Point images[MAX_IMAGES];
        list_images(topology->grid, *at, images);
        for (const Point *image = images; image < images + MAX_IMAGES; image++) {
            if (distance(*image, anchor) < distance(*at, anchor)) {
                *at = *image;
                has_moved = true;
            }
        }
    }
    if (has_moved)
        cell_list_sort(list);
    return has_moved;
}

void seams_fold(const Topology *topology, CellList *list) {
    if (!topology_has_ghosts(topology) || rect_has_rect(topology->bounds, cell_list_bounds(list)))
        return;
    for (size_t i = 0; i < list->count; i++)
        list->cells[i].at = fold(topology->grid, topology->bounds, list->cells[i].at);
    cell_list_sort(list);
}
