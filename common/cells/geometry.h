// Points and rectangles of cells. x grows to the right and y downward.
#pragma once

#include "base/number.h"

#include <stdbool.h>
#include <stdint.h>

// The open grid ends this far from the origin, which leaves room to add and to subtract.
#define COORDINATE_LIMIT (INT64_C(1) << 61)

typedef struct Point {
    int64_t x, y;
} Point;

typedef struct Rect {
    int64_t x, y, w, h;
} Rect;

// Every cell that a world can hold.
#define RECT_EVERYWHERE                                                                            \
    ((Rect){-COORDINATE_LIMIT, -COORDINATE_LIMIT, 2 * COORDINATE_LIMIT, 2 * COORDINATE_LIMIT})

static inline bool point_equal(Point a, Point b) {
    return a.x == b.x && a.y == b.y;
}

// In reading order, as qsort() wants it.
static inline int point_compare(Point a, Point b) {
    return a.y != b.y ? number_compare(a.y, b.y) : number_compare(a.x, b.x);
}

static inline bool rect_is_empty(Rect rect) {
    return rect.w <= 0 || rect.h <= 0;
}

static inline bool rect_equal(Rect a, Rect b) {
    return a.x == b.x && a.y == b.y && a.w == b.w && a.h == b.h;
}

static inline bool rect_has_point(Rect rect, Point p) {
    return p.x >= rect.x && p.x < rect.x + rect.w && p.y >= rect.y && p.y < rect.y + rect.h;
}

// {0} if they do not meet.
static inline Rect rect_intersect(Rect a, Rect b) {
    int64_t x = number_max(a.x, b.x);
    int64_t y = number_max(a.y, b.y);
    Rect both = {x, y, number_min(a.x + a.w, b.x + b.w) - x, number_min(a.y + a.h, b.y + b.h) - y};
    return rect_is_empty(both) ? (Rect){0} : both;
}

// The smallest rectangle around both. An empty one adds nothing.
static inline Rect rect_union(Rect a, Rect b) {
    if (rect_is_empty(a) || rect_is_empty(b))
        return rect_is_empty(a) ? b : a;
    int64_t x = number_min(a.x, b.x);
    int64_t y = number_min(a.y, b.y);
    return (Rect){x, y, number_max(a.x + a.w, b.x + b.w) - x, number_max(a.y + a.h, b.y + b.h) - y};
}

// With a margin all round. An empty one stays so.
static inline Rect rect_grow(Rect rect, int64_t margin) {
    if (rect_is_empty(rect))
        return rect;
    return (Rect){rect.x - margin, rect.y - margin, rect.w + 2 * margin, rect.h + 2 * margin};
}

static inline bool rect_has_rect(Rect outer, Rect inner) {
    return rect_is_empty(inner) || rect_equal(rect_intersect(outer, inner), inner);
}

// The squares of side 2^shift that the rectangle touches, numbered like cells.
static inline Rect rect_coarsen(Rect rect, int shift) {
    if (rect_is_empty(rect))
        return (Rect){0};
    int64_t x = rect.x >> shift;
    int64_t y = rect.y >> shift;
    return (Rect){x, y, ((rect.x + rect.w - 1) >> shift) - x + 1,
                  ((rect.y + rect.h - 1) >> shift) - y + 1};
}

// The cells of those squares.
static inline Rect rect_refine(Rect squares, int shift) {
    int64_t side = INT64_C(1) << shift;
    return (Rect){squares.x * side, squares.y * side, squares.w * side, squares.h * side};
}
