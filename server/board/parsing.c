// Reading the patterns of `parse`, `paste` and `load`, off the board's thread unless they are tiny.
#include "base/memory.h"
#include "board/requests.h"

#include <inttypes.h>
#include <stdlib.h>

// A paste within these is parsed in less time than handing it to another thread takes.
#define TINY_TEXT_BYTES (2 * KIB)
#define TINY_CHUNKS 16

// For the price of parsing: so many of each make a unit of reading.
#define PARSED_BYTES_PER_UNIT 32
#define LISTED_CELLS_PER_UNIT 4
#define STEPPED_CHUNKS_PER_UNIT 4

// About what a chunk takes in a world, by which the work of a preview is reckoned.
#define WORLD_BYTES_PER_CHUNK (4 * sizeof(Bitmap))

typedef struct Parsing {
    Job job;
    Errand *errand;
    PatternLimits limits;
    int64_t price;
} Parsing;

static PatternLimits limits_for(const Board *board, const Command *command) {
    if (command->role != ROLE_ADMIN)
        return (PatternLimits){MAX_GUEST_PATTERN_BYTES,
                               MAX_GUEST_PATTERN_CHUNKS * SHAPE_CHUNK_BYTES};
    if (command->request.type != REQUEST_LOAD)
        return (PatternLimits){PATTERN_MAX_TEXT_BYTES, MAX_EDIT_CHUNKS * SHAPE_CHUNK_BYTES};
    // A world takes at least twice the memory of its shape.
    return (PatternLimits){PATTERN_MAX_TEXT_BYTES, board->world_config.max_memory_bytes / 2};
}

bool parsing_check_game(const Pattern *pattern, const Rule *rule, Error *error) {
    Rect bounds = shape_bounds(pattern->shape);
    if (!rect_has_rect(REQUEST_REACH, bounds))
        return error_set(error, ERROR_OUT_OF_RANGE,
                         "the pattern has cells more than 10^12 from the origin");
    if (pattern->generation < 0 || pattern->generation > LARGEST_WHOLE_NUMBER)
        return error_set(error, ERROR_OUT_OF_RANGE,
                         "the pattern's generation must be from 0 to %" PRId64,
                         LARGEST_WHOLE_NUMBER);
    return rect_has_rect(grid_bounds(rule->grid), bounds) ||
           error_set(error, ERROR_OUT_OF_RANGE, "the pattern has cells outside its rule's grid");
}

// Moves the top-left of its bounding box there.
static void place(Shape *shape, Point corner) {
    Rect bounds = shape_bounds(shape);
    shape_move(shape, corner.x - bounds.x, corner.y - bounds.y);
}

static bool check_span(const Shape *shape, Error *error) {
    Rect bounds = shape_bounds(shape);
    return number_max(bounds.w, bounds.h) <= 2 * REQUEST_COORDINATE_LIMIT ||
           error_set(error, ERROR_OUT_OF_RANGE, "the pattern is more than 2 x 10^12 cells across");
}

static bool check_cell_count(const Shape *shape, Error *error) {
    return shape_population(shape) <= MAX_PARSED_CELLS ||
           error_set(error, ERROR_TOO_LARGE, "parse gives at most %d cells", MAX_PARSED_CELLS);
}

static bool advance(Parsing *parsing, Pattern *pattern, int64_t generations, Error *error) {
    World *world = world_create(&(WorldConfig){0}, &pattern->rule, 0);
    shape_paint(pattern->shape, world, 0);
    int64_t chunks_stepped = 0;
    for (int64_t i = 0; i < generations && chunks_stepped <= MAX_PARSE_STEPPING; i++) {
        chunks_stepped += (int64_t)(world_memory_bytes(world) / WORLD_BYTES_PER_CHUNK);
        world_step(world, 1);
    }
    parsing->price += chunks_stepped / STEPPED_CHUNKS_PER_UNIT;
    bool finished = world_generation(world) == generations;
    if (finished) {
        shape_destroy(pattern->shape);
        pattern->shape = shape_from_world(world, RECT_EVERYWHERE);
    }
    world_destroy(world);
    return finished || error_set(error, ERROR_TOO_LARGE,
                                 "the pattern is too large to advance so far for a preview");
}

static bool finish_preview(Parsing *parsing, Pattern *pattern, Error *error) {
    Command *command = parsing->errand->command;
    int64_t generations = command->request.generations;
    if (!check_span(pattern->shape, error) || !check_cell_count(pattern->shape, error) ||
        (generations > 0 && !advance(parsing, pattern, generations, error)) ||
        !check_cell_count(pattern->shape, error))
        return false;
    parsing->price += shape_population(pattern->shape) / LISTED_CELLS_PER_UNIT;
    place(pattern->shape, (Point){0, 0});
    command->reply.parsed = memory_copy(pattern, sizeof *pattern);
    *pattern = (Pattern){0};
    return true;
}

static bool finish_paste(Errand *errand, Pattern *pattern, Error *error) {
    if (!check_span(pattern->shape, error))
        return false;
    place(pattern->shape, errand->command->request.at);
    edit_paint_shape(&errand->edit, pattern->shape, errand->command->player.color);
    pattern_free(pattern);
    *pattern = (Pattern){0};
    return true;
}

static bool run(Job *job) {
    Parsing *parsing = job->context;
    Errand *errand = parsing->errand;
    const Request *request = &errand->command->request;
    Pattern *pattern = &errand->pattern;
    const Buffer *text = &request->pattern;

    parsing->price = READING_PER_REQUEST + (int64_t)(text->length / PARSED_BYTES_PER_UNIT);
    if (!pattern_read(text->data ? text->data : "", text->length, &parsing->limits, pattern,
                      &job->error)) {
        *pattern = (Pattern){0};
        if (job->error.code == ERROR_TOO_LARGE)
            parsing->price += MAX_GUEST_PATTERN_CHUNKS * READING_PER_CHUNK;
        return false;
    }
    parsing->price += (int64_t)shape_chunk_count(pattern->shape) * READING_PER_CHUNK;
    if (request->type == REQUEST_PARSE)
        return finish_preview(parsing, pattern, &job->error);
    if (pattern->warning[0])
        errand->command->reply.warning = memory_copy(pattern->warning, sizeof pattern->warning);
    if (request->type == REQUEST_PASTE)
        return finish_paste(errand, pattern, &job->error);
    return parsing_check_game(pattern, &pattern->rule, &job->error);
}

static void conclude(Board *board, const Parsing *parsing) {
    Errand *errand = parsing->errand;
    billing_charge_reading(board->billing, errand->command, parsing->price, parsing->job.spent_ns);
    buffer_free(&errand->command->request.pattern);
    errand->parsed = parsing->job.succeeded;
    if (!errand->parsed)
        *errand_error(errand) = parsing->job.error;
}

static void finish(Board *board, Job *job) {
    Parsing *parsing = job->context;
    Errand *errand = parsing->errand;
    board->parses_out--;
    conclude(board, parsing);
    if (errand->parsed && errand->command->request.type != REQUEST_PARSE)
        errand->under_way = false;
    else
        board_reply(board, errand);
    free(parsing);
}

// Returns false, having changed nothing, if the pattern is not tiny.
static bool parse_if_tiny(Board *board, Errand *errand) {
    const Request *request = &errand->command->request;
    if (request->type != REQUEST_PASTE || request->pattern.length > TINY_TEXT_BYTES)
        return false;
    Parsing parsing = {.errand = errand,
                       .limits = {TINY_TEXT_BYTES, TINY_CHUNKS * SHAPE_CHUNK_BYTES}};
    parsing.job.context = &parsing;
    parsing.job.succeeded = run(&parsing.job);
    if (!parsing.job.succeeded && parsing.job.error.code == ERROR_TOO_LARGE)
        return false;
    conclude(board, &parsing);
    return true;
}

Outcome parsing_prepare(Board *board, Errand *errand) {
    if (!billing_may_read(board->billing, errand->command, errand_error(errand)))
        return OUTCOME_DONE;
    if (!errand->is_bulky && parse_if_tiny(board, errand))
        return OUTCOME_DONE;
    errand->is_bulky = true;
    if (board->parses_out >= MAX_PARSES_AT_ONCE)
        return OUTCOME_WAIT;

    Parsing *parsing = memory_alloc(sizeof *parsing);
    parsing->job = (Job){.run = run, .finish = finish, .context = parsing};
    parsing->errand = errand;
    parsing->limits = limits_for(board, errand->command);
    board->parses_out++;
    board_give_job(board, board->reader, &parsing->job);
    return OUTCOME_UNDER_WAY;
}

Outcome handle_parse(Board *board, Errand *errand) {
    return parsing_prepare(board, errand);
}
