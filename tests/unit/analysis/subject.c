// Patterns to analyse, and analyses that must succeed.
#include "subject.h"

#include "life/shape_world.h"
#include "support/test.h"

#include <inttypes.h>

void subject_draw(Pattern *pattern, Point corner, const char *picture) {
    for (Point at = corner; *picture; picture++) {
        if (*picture != '/' && *picture != '.')
            shape_add_run(pattern->shape, at, 1, *picture == 'o' ? 1 : *picture - '0');
        at = *picture == '/' ? (Point){corner.x, at.y + 1} : (Point){at.x + 1, at.y};
    }
}

Pattern subject_of(const char *rule, const char *picture) {
    Pattern pattern = {.shape = shape_create(), .rule = scene_rule(rule)};
    subject_draw(&pattern, (Point){0, 0}, picture);
    return pattern;
}

static Pattern take_pattern(World *world) {
    Pattern pattern = {.shape = shape_from_world(world, RECT_EVERYWHERE),
                       .rule = *world_rule(world),
                       .generation = world_generation(world)};
    world_destroy(world);
    return pattern;
}

Pattern subject_advance(Pattern pattern, int64_t generations) {
    World *world = world_create(&(WorldConfig){0}, &pattern.rule, pattern.generation);
    shape_paint(pattern.shape, world, 0);
    pattern_free(&pattern);
    world_step(world, generations);
    return take_pattern(world);
}

Pattern subject_soup(const char *rule, int64_t side, uint64_t seed) {
    World *world = scene_world(rule, NULL, 1);
    scene_soup(world, (Rect){-side / 2, -side / 2, side, side}, 0, &(Random){seed});
    return take_pattern(world);
}

Identity subject_identify(Pattern pattern) {
    Identity identity;
    Error error;
    if (!identify_pattern(&pattern, &ANALYSIS_DEFAULT_BUDGET, &identity, &error))
        fail_msg("%s", error.message);
    pattern_free(&pattern);
    return identity;
}

ObjectCensus subject_census(Pattern pattern, bool settle) {
    ObjectCensus census;
    Error error;
    if (!identify_census(&pattern, settle, &ANALYSIS_DEFAULT_BUDGET, &census, &error))
        fail_msg("%s", error.message);
    pattern_free(&pattern);
    return census;
}

Buffer subject_list_rows(const ObjectCensus *census) {
    Buffer text = {0};
    buffer_append_text(&text, "");
    for (size_t i = 0; i < census->row_count; i++) {
        const Species *species = &census->rows[i].species;
        buffer_printf(&text, "%s%" PRId64 " %s", i ? ", " : "", census->rows[i].places.count,
                      species->name      ? species->name
                      : species->apgcode ? species->apgcode
                                         : object_kind_name(species->kind));
    }
    if (census->unidentified.count)
        buffer_printf(&text, "%s%" PRId64 " ?", text.length ? ", " : "",
                      census->unidentified.count);
    return text;
}
