// Whether objects that move in straight lines will ever come near enough to affect each other.
#include "analysis/paths.h"

#include "analysis/divisors.h"
#include "base/memory.h"

#include <stdlib.h>

enum {
    RANGE = 2, // cells further apart have no neighbour in common
    PAIR_EFFORT = 15,
    SORT_EFFORT = 200, // for each path
};

// Holds the product of a distance and a velocity.
typedef __int128 Wide;

Path path_of_object(const Object *object, int64_t generation) {
    const Species *species = &object->cycle->species;
    Point first = object->cells.cells[0].at;
    Rect box = object->cycle->reach;
    int64_t x = (generation - object->generation) * species->dx;
    int64_t y = (generation - object->generation) * species->dy;
    box.x += first.x + floor_divide(x, species->period);
    box.y += first.y + floor_divide(y, species->period);
    box.w += x % species->period != 0;
    box.h += y % species->period != 0;
    return (Path){box, {species->dx, species->dy}, species->period};
}

Path path_of_still_box(Rect box) {
    return (Path){.box = box, .period = 1};
}

// The direction in which `a` moves, as `b` sees it.
static Point relative_velocity(const Path *a, const Path *b) {
    return (Point){a->shift.x * b->period - b->shift.x * a->period,
                   a->shift.y * b->period - b->shift.y * a->period};
}

bool paths_have_same_velocity(const Path *a, const Path *b) {
    return point_equal(relative_velocity(a, b), (Point){0, 0});
}

static Wide dot(Point a, Point b) {
    return (Wide)a.x * b.x + (Wide)a.y * b.y;
}

// Whether `a` can be brought within range of `b` by moving it any distance along u and along v.
// It cannot if some axis shows a gap that neither closes, and one of these eight would.
static bool can_reach(Rect a, Rect b, Point u, Point v) {
    Point low = {b.x - (a.x + a.w - 1) - RANGE, b.y - (a.y + a.h - 1) - RANGE};
    Point high = {b.x + b.w - 1 - a.x + RANGE, b.y + b.h - 1 - a.y + RANGE};
    const Point axes[] = {{1, 0},      {-1, 0},     {0, 1},      {0, -1},
                          {u.y, -u.x}, {-u.y, u.x}, {v.y, -v.x}, {-v.y, v.x}};
    for (const Point *axis = axes; axis < axes + ARRAY_LENGTH(axes); axis++) {
        Point nearest = {axis->x > 0 ? low.x : high.x, axis->y > 0 ? low.y : high.y};
        if (dot(*axis, nearest) > 0 && dot(*axis, u) <= 0 && dot(*axis, v) <= 0)
            return false;
    }
    return true;
}

bool paths_meet(const Path *a, const Path *b) {
    return can_reach(a->box, b->box, relative_velocity(a, b), (Point){0, 0});
}

bool paths_cross(const Path *a, const Path *b) {
    return can_reach(a->box, b->box, a->shift, (Point){-b->shift.x, -b->shift.y});
}

// Paths are swept along a slant, since objects often stand in rows, columns and diagonals.
static Wide slant(int64_t x, int64_t y) {
    return (Wide)x + 2 * (Wide)y;
}

// By velocity, and then along the slant.
static int compare_paths(const void *left, const void *right) {
    const Path *a = left;
    const Path *b = right;
    int order = point_compare(relative_velocity(a, b), (Point){0, 0});
    Wide lead = slant(a->box.x, a->box.y) - slant(b->box.x, b->box.y);
    return order ? order : (lead > 0) - (lead < 0);
}

// Of paths with one velocity. Those that are near each other must have been seen in every
// combination of their phases, and once more, since at the start a spark's owner is not known.
static bool have_been_watched(Analysis *analysis, const Path *paths, size_t count,
                              int64_t watched) {
    int64_t *periods = memory_alloc(count * sizeof *periods);
    for (size_t i = 0; i < count; i++)
        periods[i] = paths[i].period;
    size_t i = 0;
    for (; i < count; i++) {
        Rect box = paths[i].box;
        Wide end = slant(box.x + box.w + RANGE, box.y + box.h + RANGE);
        size_t j = i + 1;
        for (; j < count && slant(paths[j].box.x, paths[j].box.y) < end; j++) {
            if (paths_meet(&paths[i], &paths[j])) {
                periods[i] = least_common_multiple(periods[i], paths[j].period);
                periods[j] = least_common_multiple(periods[j], paths[i].period);
            }
        }
        if (periods[i] > watched / 2 || !analysis_spend(analysis, PAIR_EFFORT * (int64_t)(j - i)))
            break;
    }
    free(periods);
    return i == count;
}

// Whether the others will miss all of a fleet, which has one velocity.
static bool miss_fleet(Analysis *analysis, const Path *fleet, size_t fleet_count,
                       const Path *others, size_t other_count) {
    Path whole = fleet[0];
    for (size_t i = 0; i < fleet_count; i++)
        whole.box = rect_union(whole.box, fleet[i].box);
    for (const Path *other = others; other < others + other_count; other++) {
        size_t count = paths_meet(other, &whole) ? fleet_count : 0;
        if (!analysis_spend(analysis, PAIR_EFFORT * (int64_t)(1 + count)))
            return false;
        for (size_t i = 0; i < count; i++)
            if (paths_meet(other, &fleet[i]))
                return false;
    }
    return true;
}

bool paths_stay_apart(Analysis *analysis, Path *paths, size_t count, int64_t watched) {
    if (!analysis_spend(analysis, SORT_EFFORT * (int64_t)count))
        return false;
    qsort(paths, count, sizeof *paths, compare_paths);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && paths_have_same_velocity(&paths[first], &paths[end]))
            end++;
        if (!have_been_watched(analysis, paths + first, end - first, watched) ||
            !miss_fleet(analysis, paths + first, end - first, paths + end, count - end))
            return false;
    }
    return true;
}
