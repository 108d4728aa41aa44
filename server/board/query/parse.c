// Answering `parse`: with a pattern's cells, its outline, or a film of it running.
#include "board/query/parse.h"

#include "base/memory.h"
#include "board/query/parser.h"
#include "board/query/picture.h"
#include "board/query/study.h"
#include "life/shape_world.h"
#include "protocol/packed.h"
#include "system/limits.h"

#include <stdlib.h>

#define OUTLINE_PIXELS 256
#define LISTED_CELLS_PER_UNIT 4 // of reading
#define MAX_FILM_BYTES (1 * MIB)

enum {
    FILMED_CHUNKS = 4 // those that meet at the origin
};

typedef struct Preview {
    World *world;
    int64_t last_generation;
    Chunk filmed[FILMED_CHUNKS]; // as the last frame showed them
} Preview;

static bool check_cell_count(const Pattern *pattern, Error *error) {
    return pattern_population(pattern) <= MAX_PARSED_CELLS ||
           error_set(error, ERROR_TOO_LARGE, "parse gives at most %d cells", MAX_PARSED_CELLS);
}

// Takes the shape, which may be NULL, from the pattern.
static void give_pattern(Pattern *pattern, Result *result) {
    result->parsed = memory_copy(
        &(Pattern){.shape = pattern->shape, .rule = pattern->rule, .has_rule = pattern->has_rule},
        sizeof(Pattern));
    pattern->shape = NULL;
}

static void give_cells(Pattern *pattern, Result *result) {
    if (check_cell_count(pattern, &result->error) &&
        parser_place(pattern, (Point){0, 0}, 0, &result->error))
        give_pattern(pattern, result);
}

// For a pattern with too many cells to list.
static void give_outline(Pattern *pattern, size_t max_bytes, Result *result) {
    if (!parser_check_game(pattern, &pattern->rule, &result->error) ||
        !parser_place(pattern, (Point){0, 0}, max_bytes, &result->error))
        return;
    // Nothing is stepped, so any rule will do that holds the cells as they are.
    Rule rule = rule_life();
    rule.states = pattern->rule.states;
    WorldConfig config = {.max_memory_bytes = SIZE_MAX};
    World *world = world_create(&config, &rule, 0);
    parser_paint_game(pattern, world, &config);

    Rect bounds = pattern_bounds(pattern);
    result->bounds = memory_copy(&bounds, sizeof bounds);
    result->picture = memory_alloc(sizeof *result->picture);
    picture_take(result->picture, world, bounds, OUTLINE_PIXELS);
    world_destroy(world);
    give_pattern(&(Pattern){.rule = pattern->rule, .has_rule = pattern->has_rule}, result);
}

// Stepping

static void film_frame(Preview *preview, Buffer *film) {
    Buffer chunks = {0};
    for (int i = 0; i < FILMED_CHUNKS; i++) {
        Point position = {i % 2 - 1, i / 2 - 1};
        Chunk chunk;
        world_read_chunk(preview->world, 0, position, &chunk);
        if (!chunk_equal(&chunk, &preview->filmed[i]))
            packed_write_chunk(&chunks, position, &preview->filmed[i], &chunk);
        preview->filmed[i] = chunk;
    }
    buffer_printf(film, ",[%s]", chunks.length ? chunks.data + 1 : "");
    buffer_free(&chunks);
}

static void give_preview(Preview *preview, Command *command) {
    Pattern *pattern = command->pattern;
    shape_destroy(pattern->shape);
    pattern->shape = NULL;
    if (flag_is_set(command->request.film)) {
        give_pattern(pattern, &command->result);
        return;
    }
    pattern->shape = shape_from_world(preview->world, RECT_EVERYWHERE);
    give_cells(pattern, &command->result);
}

static bool step_preview(Study *study, Command *command, void *state) {
    Preview *preview = state;
    Result *result = &command->result;
    if (!preview->world) {
        // A B0 rule goes by whether the generation is odd.
        int64_t first_generation = command->pattern->generation & 1;
        preview->world = world_create(&(WorldConfig){0}, &command->pattern->rule, first_generation);
        preview->last_generation = first_generation + command->request.generations;
        shape_paint(command->pattern->shape, preview->world, 0);
    } else {
        study_step(study, preview->world);
    }
    if (flag_is_set(command->request.film))
        film_frame(preview, &result->film);
    if (world_generation(preview->world) < preview->last_generation)
        return (study_effort(study) <= MAX_PARSE_STEPPING &&
                result->film.length < MAX_FILM_BYTES) ||
               error_set(&result->error, ERROR_TOO_LARGE,
                         "the pattern is too large to advance so far for a preview");
    give_preview(preview, command);
    if (result->parsed && result->parsed->shape)
        study_add_effort(study, shape_population(result->parsed->shape));
    return false;
}

static void release_preview(void *state) {
    Preview *preview = state;
    world_destroy(preview->world);
    free(preview);
}

static const StudyMethod PREVIEW = {.work = step_preview, .release = release_preview};

// The request

static void finish_reading(Parsing *parsing) {
    Command *command = parsing->command;
    Pattern *pattern = &parsing->pattern;
    Result *result = &command->result;
    bool steps = command->request.generations > 0;
    if (!parser_check_span(pattern, &result->error))
        return;
    if (flag_is_set(command->request.outline) && !steps &&
        pattern_population(pattern) > MAX_PARSED_CELLS) {
        give_outline(pattern, parsing->limits.max_memory_bytes, result);
    } else if (check_cell_count(pattern, &result->error) &&
               pattern_expand(pattern, parsing->limits.max_memory_bytes, &result->error)) {
        parsing->price += steps ? 0 : pattern_population(pattern) / LISTED_CELLS_PER_UNIT;
        if (steps)
            parser_keep_pattern(parsing);
        else
            give_cells(pattern, result);
    }
}

Outcome handle_parse(const Parts *parts, Command *command) {
    // A preview waits before it is read, so that what waits is only its text.
    Outcome outcome;
    if (command->request.generations > 0 && !study_admit(parts, command, &outcome))
        return outcome;
    if (!command->pattern)
        return parser_read(parts->parser, command, finish_reading);
    return study_start(parts, command, &PREVIEW, memory_alloc(sizeof(Preview)));
}
