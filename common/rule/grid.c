// Reads, spells and measures grids.
#include "rule/grid.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE_TEXT_SIZE = 48
};

// The letter of each kind, in the order of GridKind.
static const char KIND_LETTERS[] = " PTKCS";

static bool refuse(Error *error, const char *cause) {
    return error_set(error, ERROR_BAD_REQUEST, "%s", cause);
}

static bool parse_number(const char **at, int64_t *number) {
    size_t digits = strspn(*at, "0123456789");
    *number = strtoll(*at, NULL, 10);
    *at += digits;
    return digits > 0 && *number <= GRID_MAX_SIDE;
}

// Reads "30", "30*", "30+5" or "30*-1".
static bool parse_side(const char **at, int64_t *length, Seam *seam) {
    if (!parse_number(at, length))
        return false;
    seam->twisted = **at == '*';
    *at += seam->twisted;
    if (**at != '+' && **at != '-')
        return true;
    bool negative = *(*at)++ == '-';
    if (!parse_number(at, &seam->shift))
        return false;
    seam->shift *= negative ? -1 : 1;
    return true;
}

static bool parse_sides(const char *at, Grid *grid) {
    if (!parse_side(&at, &grid->w, &grid->horizontal))
        return false;
    grid->h = grid->w;
    if (*at == ',') {
        at++;
        if (!parse_side(&at, &grid->h, &grid->vertical))
            return false;
    }
    return !*at;
}

static bool is_shifted(const Grid *grid) {
    return grid->horizontal.shift || grid->vertical.shift;
}

static bool settle_shifts(Grid *grid, Error *error) {
    if (grid->kind != GRID_TORUS && grid->kind != GRID_KLEIN)
        return refuse(error, "only a torus or a Klein bottle can have a shift");
    if (!grid->w || !grid->h)
        return refuse(error, "a grid with an infinite side cannot have a shift");
    grid->horizontal.shift %= grid->w;
    grid->vertical.shift %= grid->h;
    return !grid->horizontal.shift || !grid->vertical.shift ||
           refuse(error, "only one pair of edges can have a shift");
}

static bool settle_klein_bottle(Grid *grid, Error *error) {
    Seam *horizontal = &grid->horizontal;
    Seam *vertical = &grid->vertical;
    if (horizontal->twisted && vertical->twisted)
        return refuse(error, "a Klein bottle has one twist; a cross-surface (:C64,48) has two");
    if ((horizontal->shift && !horizontal->twisted) || (vertical->shift && !vertical->twisted))
        return refuse(error, "a Klein bottle's shift goes on its twisted side, as in :K64*+1,48");
    vertical->twisted = !horizontal->twisted;
    // As in Golly, every shift counts as 1 on an even side, and as none on an odd one.
    horizontal->shift = horizontal->shift && grid->w % 2 == 0;
    vertical->shift = vertical->shift && grid->h % 2 == 0;
    return true;
}

// Checks what was written against the grid's kind, and brings it to its one form.
static bool settle(Grid *grid, Error *error) {
    if (grid->kind != GRID_KLEIN && (grid->horizontal.twisted || grid->vertical.twisted))
        return refuse(error, "only a Klein bottle has a '*', as in :K64*,48");
    if (grid->kind != GRID_PLANE && grid->kind != GRID_TORUS && (!grid->w || !grid->h))
        return refuse(error, "only a torus or a plane can have an infinite side");
    if (is_shifted(grid) && !settle_shifts(grid, error))
        return false;
    if (grid->kind == GRID_CROSS)
        grid->horizontal.twisted = grid->vertical.twisted = true;
    if (!grid->w && !grid->h)
        grid->kind = GRID_UNBOUNDED;
    return grid->kind != GRID_KLEIN || settle_klein_bottle(grid, error);
}

bool grid_parse(const char *text, Grid *grid, Error *error) {
    if (!*text)
        return true;
    const char *letter = strchr(KIND_LETTERS, toupper((unsigned char)*text));
    if (!letter || !parse_sides(text + 1, grid))
        return error_set(error, ERROR_BAD_REQUEST,
                         "a grid looks like :T64,48 (a torus), :P64,48 (a plane), :K64*,48 (a "
                         "Klein bottle), :C64,48 (a cross-surface) or :S64 (a sphere), with sides "
                         "from 0 (infinite) to %" PRId64,
                         GRID_MAX_SIDE);
    grid->kind = (GridKind)(letter - KIND_LETTERS);
    if (grid->kind == GRID_SPHERE && strchr(text, ','))
        return refuse(error, "a sphere has one size, as in :S64");
    return settle(grid, error);
}

static void format_side(GridKind kind, int64_t length, Seam seam, char text[SIDE_TEXT_SIZE]) {
    const char *star = kind == GRID_KLEIN && seam.twisted ? "*" : "";
    if (seam.shift)
        snprintf(text, SIDE_TEXT_SIZE, "%" PRId64 "%s%+" PRId64, length, star, seam.shift);
    else
        snprintf(text, SIDE_TEXT_SIZE, "%" PRId64 "%s", length, star);
}

void grid_format(Grid grid, char *text, size_t size) {
    *text = '\0';
    if (grid.kind == GRID_UNBOUNDED)
        return;
    char w[SIDE_TEXT_SIZE];
    char h[SIDE_TEXT_SIZE];
    format_side(grid.kind, grid.w, grid.horizontal, w);
    format_side(grid.kind, grid.h, grid.vertical, h);
    if (grid.kind == GRID_SPHERE)
        snprintf(text, size, ":S%s", w);
    else
        snprintf(text, size, ":%c%s,%s", KIND_LETTERS[grid.kind], w, h);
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
