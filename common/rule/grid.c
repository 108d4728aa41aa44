// Reads, spells and measures grids.
#include "rule/grid.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool parse_side(const char **at, int64_t *side) {
    size_t digits = strspn(*at, "0123456789");
    *side = strtoll(*at, NULL, 10);
    *at += digits;
    return digits > 0 && *side <= GRID_MAX_SIDE;
}

bool grid_parse(const char *text, Grid *grid, Error *error) {
    if (!*text)
        return true;
    if (strchr("kcs", *text) && isdigit((unsigned char)text[1]))
        return error_set(error, ERROR_UNSUPPORTED, "%s are not supported",
                         *text == 'k'   ? "Klein bottles"
                         : *text == 'c' ? "cross-surfaces"
                                        : "spheres");
    if (*text == 't' && isdigit((unsigned char)text[1]) && strpbrk(text, "+-"))
        return error_set(error, ERROR_UNSUPPORTED, "shifted tori are not supported");

    const char *at = text + 1;
    bool valid = strchr("pt", *text) && parse_side(&at, &grid->w);
    grid->h = grid->w;
    if (valid && *at == ',') {
        at++;
        valid = parse_side(&at, &grid->h);
    }
    if (!valid || *at)
        return error_set(error, ERROR_BAD_REQUEST,
                         "a grid looks like :T64,48 (a torus) or :P64,48 (a plane), with sides "
                         "from 0 (infinite) to %" PRId64,
                         GRID_MAX_SIDE);
    if (grid->w || grid->h)
        grid->kind = *text == 't' ? GRID_TORUS : GRID_PLANE;
    return true;
}

void grid_format(Grid grid, char *text, size_t size) {
    *text = '\0';
    if (grid.kind != GRID_UNBOUNDED)
        snprintf(text, size, ":%c%" PRId64 ",%" PRId64, grid.kind == GRID_TORUS ? 'T' : 'P', grid.w,
                 grid.h);
}

static bool seam_equal(Seam a, Seam b) {
    return a.twisted == b.twisted && a.shift == b.shift;
}

bool grid_equal(Grid a, Grid b) {
    return a.kind == b.kind && a.w == b.w && a.h == b.h && seam_equal(a.horizontal, b.horizontal) &&
           seam_equal(a.vertical, b.vertical);
}

Rect grid_bounds(Grid grid) {
    Rect bounds = RECT_EVERYWHERE;
    if (grid.w) {
        bounds.x = -(grid.w / 2);
        bounds.w = grid.w;
    }
    if (grid.h) {
        bounds.y = -(grid.h / 2);
        bounds.h = grid.h;
    }
    return bounds;
}
