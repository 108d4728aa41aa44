// Joins a grid's edges as Golly does.
#include "rule/topology.h"

// Flipping the low bit gives the edge opposite, and flipping the high bit its partner on a sphere.
typedef enum Edge {
    EDGE_TOP,
    EDGE_BOTTOM,
    EDGE_LEFT,
    EDGE_RIGHT,
} Edge;

// A place on an edge, counted from its left or upper end.
typedef struct EdgePlace {
    Edge edge;
    int64_t along;
} EdgePlace;

static bool is_horizontal(Edge edge) {
    return edge == EDGE_TOP || edge == EDGE_BOTTOM;
}

static bool is_far(Edge edge) {
    return edge == EDGE_BOTTOM || edge == EDGE_RIGHT;
}

// The rim's cell at the place, or the one that lies `outward` cells beyond it.
static Point cell_at(Rect bounds, EdgePlace place, int outward) {
    int64_t depth = is_horizontal(place.edge) ? bounds.h : bounds.w;
    int64_t across = is_far(place.edge) ? depth - 1 + outward : -outward;
    return is_horizontal(place.edge) ? (Point){bounds.x + place.along, bounds.y + across}
                                     : (Point){bounds.x + across, bounds.y + place.along};
}

// The place that is joined to this one. Crossing again leads back.
static EdgePlace cross(const Topology *topology, EdgePlace place) {
    const Grid *grid = &topology->grid;
    if (grid->kind == GRID_SPHERE)
        return (EdgePlace){place.edge ^ 2, place.along};

    Seam seam = is_horizontal(place.edge) ? grid->horizontal : grid->vertical;
    int64_t length = is_horizontal(place.edge) ? topology->bounds.w : topology->bounds.h;
    int64_t along = seam.twisted ? length - 1 - place.along - seam.shift
                                 : place.along + (is_far(place.edge) ? seam.shift : -seam.shift);
    if (along < 0 || along >= length)
        along += along < 0 ? length : -length;
    return (EdgePlace){place.edge ^ 1, along};
}

static Point find_corner(const Topology *topology, bool is_right, bool is_bottom) {
    Rect bounds = topology->bounds;
    Edge row = is_bottom ? EDGE_BOTTOM : EDGE_TOP;
    Edge column = is_right ? EDGE_RIGHT : EDGE_LEFT;
    if (topology->grid.kind == GRID_CROSS || topology->grid.kind == GRID_SPHERE)
        return cell_at(bounds, (EdgePlace){row, is_right ? bounds.w - 1 : 0}, 0);

    // One seam at least is plain. Across that lies the far end of the other.
    Seam vertical = topology->grid.vertical;
    EdgePlace end = vertical.twisted || vertical.shift
                        ? (EdgePlace){column, is_bottom ? 0 : bounds.h - 1}
                        : (EdgePlace){row, is_right ? 0 : bounds.w - 1};
    return cell_at(bounds, cross(topology, end), 0);
}

Topology topology_make(Grid grid) {
    Topology topology = {.grid = grid, .bounds = grid_bounds(grid)};
    for (int i = 0; i < CORNER_COUNT; i++)
        topology.corners[i] = find_corner(&topology, i % 2, i / 2);
    return topology;
}

static Point ghost_across(const Topology *topology, Edge edge, int64_t along) {
    return cell_at(topology->bounds, cross(topology, (EdgePlace){edge, along}), 1);
}

int topology_find_ghosts(const Topology *topology, Point cell, Point ghosts[MAX_GHOSTS]) {
    Rect bounds = topology->bounds;
    int64_t x = cell.x - bounds.x;
    int64_t y = cell.y - bounds.y;
    int count = 0;
    if (y == 0)
        ghosts[count++] = ghost_across(topology, EDGE_TOP, x);
    if (y == bounds.h - 1)
        ghosts[count++] = ghost_across(topology, EDGE_BOTTOM, x);
    if (x == 0)
        ghosts[count++] = ghost_across(topology, EDGE_LEFT, y);
    if (x == bounds.w - 1)
        ghosts[count++] = ghost_across(topology, EDGE_RIGHT, y);
    for (int i = 0; i < CORNER_COUNT; i++)
        if (point_equal(cell, topology->corners[i]))
            ghosts[count++] = (Point){i % 2 ? bounds.x + bounds.w : bounds.x - 1,
                                      i / 2 ? bounds.y + bounds.h : bounds.y - 1};
    return count;
}
