// The welcome scene.
#include "board/demo.h"

#include "base/memory.h"
#include "pattern/pattern.h"

#include <assert.h>
#include <string.h>

typedef struct Exhibit {
    Point corner; // the top-left of its bounding box
    int color;
    const char *rle;
} Exhibit;

static const Exhibit EXHIBITS[] = {
    {{0, 0}, 1, "3o!"},
};

void demo_paint(World *world) {
    const PatternLimits limits = {PATTERN_MAX_TEXT_BYTES, SIZE_MAX};
    for (size_t i = 0; i < ARRAY_LENGTH(EXHIBITS); i++) {
        const Exhibit *exhibit = &EXHIBITS[i];
        Pattern pattern;
        Error error;
        bool read = pattern_read(exhibit->rle, strlen(exhibit->rle), &limits, &pattern, &error);
        assert(read);
        Rect bounds = shape_bounds(pattern.shape);
        shape_move(pattern.shape, exhibit->corner.x - bounds.x, exhibit->corner.y - bounds.y);
        shape_paint(pattern.shape, world, exhibit->color);
        pattern_free(&pattern);
    }
}
