// What must hold whatever bytes are read as a pattern.
#include "check.h"

#include "base/text.h"
#include "pattern/pattern.h"

#include <assert.h>

static const PatternLimits SMALL = {.max_text_bytes = 64 << 10, .max_memory_bytes = 32 << 10};
static const PatternLimits ROOMY = {.max_text_bytes = 1 << 20, .max_memory_bytes = 1 << 20};

// A pattern that is written and read back has the same cells and, but for plaintext, the same
// place.
static void check_round_trip(const Pattern *pattern, PatternFormat format) {
    Buffer text = {0};
    Error error;
    if (pattern_write(pattern, format, 8 << 10, &text, &error)) {
        Pattern again;
        bool read = pattern_read_with(text.data, text.length, &ROOMY,
                                      (PatternOptions){.may_give_tree = true}, &again, &error);
        assert(read);
        assert(pattern_population(&again) == pattern_population(pattern));
        if (format != FORMAT_PLAINTEXT) {
            assert(rect_equal(pattern_bounds(&again), pattern_bounds(pattern)));
            assert(rule_equal(&again.rule, &pattern->rule));
        }
        if (pattern->shape && again.shape)
            assert(shape_highest_state(again.shape) == shape_highest_state(pattern->shape));
        pattern_free(&again);
    }
    buffer_free(&text);
}

int check_pattern(const char *opening, const uint8_t *data, size_t size) {
    Buffer input = {0};
    buffer_append_text(&input, opening);
    buffer_append(&input, data, size);
    Pattern pattern;
    Error error = {0};
    Rule generations = rule_life();
    generations.states = 30;
    PatternOptions options = {.default_rule = size % 7 ? NULL : &generations,
                              .may_give_tree = true};
    if (pattern_read_with(input.data, input.length, &SMALL, options, &pattern, &error)) {
        assert(!pattern.shape != !pattern.tree);
        assert(pattern.tree ? pattern.rule.states == 2
                            : shape_memory_bytes(pattern.shape) <= SMALL.max_memory_bytes &&
                                  shape_highest_state(pattern.shape) < pattern.rule.states);
        assert(rect_has_rect(grid_bounds(pattern.rule.grid), pattern_bounds(&pattern)));
        assert(pattern.generation >= 0 && text_is_plain(pattern.warning));
        check_round_trip(&pattern, (PatternFormat)(size % (FORMAT_MACROCELL + 1)));
        pattern_free(&pattern);
    } else {
        assert(!pattern.shape && !pattern.tree && *error.message);
        assert(error.code == ERROR_BAD_PATTERN || error.code == ERROR_UNSUPPORTED ||
               error.code == ERROR_TOO_LARGE);
    }
    buffer_free(&input);
    return 0;
}
