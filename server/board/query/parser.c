// Reading patterns, and sharing the workers that do it.
//
// An address has one pattern read and one preview stepped at a time, and a preview steps in slices.
// So whatever one address asks for, another's pattern waits for little.
#include "board/query/parser.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/game.h"
#include "board/query/picture.h"
#include "board/scheduler.h"
#include "life/shape_world.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdlib.h>

// A paste within these is parsed in less time than handing it to another thread takes.
#define TINY_TEXT_BYTES (2 * KIB)
#define TINY_CHUNKS 16

#define OUTLINE_PIXELS 256

// For the price of parsing: so many of each make a unit of reading.
#define PARSED_BYTES_PER_UNIT 32
#define LISTED_CELLS_PER_UNIT 4
#define STEPPED_CHUNKS_PER_UNIT 4

// About what a chunk takes in a world, by which the work of a preview is reckoned.
#define WORLD_BYTES_PER_CHUNK (4 * sizeof(Bitmap))
// This bounds a slice of it if the clock stands still.
#define MAX_STEPPED_CHUNKS_PER_SLICE 20000

typedef struct Parsing Parsing;

// What is done with the pattern once it is read, on the same thread.
typedef Next Finisher(Task *task, Parsing *parsing);

struct Parsing {
    LIST_ENTRY(Parsing) link;
    Parser *parser;
    Command *command;
    Thread on;
    bool steps;
    PatternLimits limits;
    int64_t max_edit_cost; // that its sender can pay
    Finisher *finish;
    Pattern pattern;
    World *world; // of a preview
    int64_t chunks_stepped;
    int64_t price, spent_ns;
};

struct Parser {
    const Parts *parts;
    LIST_HEAD(, Parsing) running;
};

Parser *parser_create(const Parts *parts) {
    Parser *parser = memory_alloc(sizeof *parser);
    parser->parts = parts;
    return parser;
}

void parser_destroy(Parser *parser) {
    free(parser);
}

// Checks

bool parser_check_game(const Pattern *pattern, const Rule *rule, Error *error) {
    if (pattern->generation < 0 || pattern->generation > LARGEST_WHOLE_NUMBER)
        return error_set(error, ERROR_OUT_OF_RANGE,
                         "the pattern's generation must be from 0 to %" PRId64,
                         LARGEST_WHOLE_NUMBER);
    if (pattern_population(pattern) > LARGEST_WHOLE_NUMBER)
        return pace_check_counts(STEP_POPULATION_LIMIT, error);
    return rect_has_rect(grid_bounds(rule->grid), pattern_bounds(pattern)) ||
           error_set(error, ERROR_OUT_OF_RANGE, "the pattern has cells outside its rule's grid");
}

bool parser_paint_game(const Pattern *pattern, World *world, const WorldConfig *config) {
    return pattern->tree ? world_paste(world, pattern->tree, (Point){0, 0}, 0, &(Error){0})
                         : shape_paint_within(pattern->shape, world, 0, config->max_memory_bytes);
}

static bool check_span(const Pattern *pattern, Error *error) {
    Rect bounds = pattern_bounds(pattern);
    return number_max(bounds.w, bounds.h) <= 2 * REQUEST_COORDINATE_LIMIT ||
           error_set(error, ERROR_OUT_OF_RANGE, "the pattern is more than 2 x 10^12 cells across");
}

static bool check_cell_count(const Pattern *pattern, Error *error) {
    return pattern_population(pattern) <= MAX_PARSED_CELLS ||
           error_set(error, ERROR_TOO_LARGE, "parse gives at most %d cells", MAX_PARSED_CELLS);
}

// What follows the reading

static Error *error_of(const Parsing *parsing) {
    return &parsing->command->result.error;
}

// Moves the top-left of its bounding box there.
static void place(Shape *shape, Point corner) {
    Rect bounds = shape_bounds(shape);
    shape_move(shape, corner.x - bounds.x, corner.y - bounds.y);
}

static Pattern *take_pattern(Parsing *parsing) {
    Pattern *pattern = memory_copy(&parsing->pattern, sizeof *pattern);
    parsing->pattern = (Pattern){0};
    return pattern;
}

// An edit of chunks can be undone, and leaves the world on its engine. So a tree is kept only if
// there could be no such edit.
static bool is_worth_expanding(const Parsing *parsing, const Quadtree *tree) {
    int64_t chunks = quadtree_chunk_count(tree);
    return chunks <= MAX_UNDOABLE_CHUNKS &&
           (size_t)chunks * SHAPE_CHUNK_BYTES <= parsing->limits.max_memory_bytes &&
           quadtree_population(tree) + chunks * EDIT_COST_PER_CHUNK <= parsing->max_edit_cost;
}

static bool place_pattern(Parsing *parsing, Point corner) {
    Pattern *pattern = &parsing->pattern;
    if (!pattern->tree) {
        place(pattern->shape, corner);
        return true;
    }
    Rect bounds = pattern_bounds(pattern);
    Quadtree *moved =
        quadtree_move(pattern->tree, (Point){corner.x - bounds.x, corner.y - bounds.y},
                      parsing->limits.max_memory_bytes, error_of(parsing));
    quadtree_destroy(pattern->tree);
    pattern->tree = moved;
    return moved != NULL;
}

static Next finish_paste(Task *task, Parsing *parsing) {
    (void)task;
    Pattern *pattern = &parsing->pattern;
    if (check_span(pattern, error_of(parsing)) &&
        place_pattern(parsing, parsing->command->request.at) &&
        (!pattern->tree || !is_worth_expanding(parsing, pattern->tree) ||
         pattern_expand(pattern, parsing->limits.max_memory_bytes, error_of(parsing))))
        parsing->command->pattern = take_pattern(parsing);
    return TASK_DONE;
}

static Next finish_game(Task *task, Parsing *parsing) {
    (void)task;
    if (parser_check_game(&parsing->pattern, &parsing->pattern.rule, error_of(parsing)))
        parsing->command->pattern = take_pattern(parsing);
    return TASK_DONE;
}

static Next give_preview(Parsing *parsing) {
    Shape *shape = parsing->pattern.shape;
    if (check_cell_count(&parsing->pattern, error_of(parsing))) {
        parsing->price += shape_population(shape) / LISTED_CELLS_PER_UNIT;
        place(shape, (Point){0, 0});
        parsing->command->result.parsed = take_pattern(parsing);
    }
    return TASK_DONE;
}

static Next step_preview(Task *task, void *state) {
    Parsing *parsing = state;
    const Parts *parts = parsing->parser->parts;
    World *world = parsing->world;
    int64_t generations = parsing->command->request.generations;
    int64_t began_ns = parts_now_ns(parts);
    int64_t most =
        number_min(parsing->chunks_stepped + MAX_STEPPED_CHUNKS_PER_SLICE, MAX_PARSE_STEPPING);
    do {
        parsing->chunks_stepped += (int64_t)(world_memory_bytes(world) / WORLD_BYTES_PER_CHUNK);
        world_step(world, 1);
    } while (world_generation(world) < generations && parsing->chunks_stepped <= most &&
             parts_now_ns(parts) - began_ns < SLICE_NS);
    parsing->spent_ns += parts_now_ns(parts) - began_ns;

    if (world_generation(world) == generations) {
        shape_destroy(parsing->pattern.shape);
        parsing->pattern.shape = shape_from_world(world, RECT_EVERYWHERE);
        return give_preview(parsing);
    }
    if (parsing->chunks_stepped <= MAX_PARSE_STEPPING)
        return NEXT(step_preview, parsing, .on = parsing->on);
    error_format(task_error(task), ERROR_TOO_LARGE,
                 "the pattern is too large to advance so far for a preview");
    return TASK_DONE;
}

// For a pattern with too many cells to list.
static Next give_outline(Parsing *parsing) {
    Pattern *pattern = &parsing->pattern;
    if (!parser_check_game(pattern, &pattern->rule, error_of(parsing)) ||
        !place_pattern(parsing, (Point){0, 0}))
        return TASK_DONE;
    Rule life = rule_life();
    WorldConfig config = {.max_memory_bytes = SIZE_MAX};
    parsing->world = world_create(&config, &life, 0);
    parser_paint_game(pattern, parsing->world, &config);

    Result *result = &parsing->command->result;
    Rect bounds = pattern_bounds(pattern);
    result->bounds = memory_copy(&bounds, sizeof bounds);
    result->picture = memory_alloc(sizeof *result->picture);
    picture_take(result->picture, parsing->world, bounds, OUTLINE_PIXELS);
    result->parsed = memory_copy(&(Pattern){.rule = pattern->rule, .has_rule = pattern->has_rule},
                                 sizeof(Pattern));
    return TASK_DONE;
}

static Next finish_preview(Task *task, Parsing *parsing) {
    Pattern *pattern = &parsing->pattern;
    if (!check_span(pattern, task_error(task)))
        return TASK_DONE;
    if (flag_is_set(parsing->command->request.outline) && !parsing->steps &&
        pattern_population(pattern) > MAX_PARSED_CELLS)
        return give_outline(parsing);
    if (!check_cell_count(pattern, task_error(task)) ||
        !pattern_expand(pattern, parsing->limits.max_memory_bytes, task_error(task)))
        return TASK_DONE;
    if (!parsing->steps)
        return give_preview(parsing);
    parsing->world = world_create(&(WorldConfig){0}, &pattern->rule, 0);
    shape_paint(pattern->shape, parsing->world, 0);
    return NEXT(step_preview, parsing, .on = parsing->on);
}

// Reading

static Next read_pattern(Task *task, void *state) {
    Parsing *parsing = state;
    const Parts *parts = parsing->parser->parts;
    const Buffer *text = &parsing->command->request.pattern;
    int64_t began_ns = parts_now_ns(parts);
    Next next = TASK_DONE;
    parsing->price = READING_PER_REQUEST + (int64_t)(text->length / PARSED_BYTES_PER_UNIT);
    // With no task it is on the board's thread, where only a tiny shape will do.
    const Pattern *pattern = &parsing->pattern;
    const char *bytes = text->data ? text->data : "";
    if (task ? pattern_read_unexpanded(bytes, text->length, &parsing->limits, NULL,
                                       &parsing->pattern, error_of(parsing))
             : pattern_read(bytes, text->length, &parsing->limits, &parsing->pattern,
                            error_of(parsing))) {
        parsing->price += pattern->tree
                              ? (int64_t)quadtree_node_count(pattern->tree)
                              : (int64_t)shape_chunk_count(pattern->shape) * READING_PER_CHUNK;
        result_warn(&parsing->command->result, parsing->pattern.warning);
        next = parsing->finish(task, parsing);
    } else {
        parsing->pattern = (Pattern){0};
        if (error_of(parsing)->code == ERROR_TOO_LARGE)
            parsing->price += MAX_GUEST_PATTERN_CHUNKS * READING_PER_CHUNK;
    }
    parsing->spent_ns += parts_now_ns(parts) - began_ns;
    return next;
}

static void conclude(Parsing *parsing) {
    int64_t price = parsing->price + parsing->chunks_stepped / STEPPED_CHUNKS_PER_UNIT;
    billing_charge_reading(parsing->parser->parts->billing, parsing->command, price,
                           parsing->spent_ns);
    buffer_free(&parsing->command->request.pattern);
    pattern_free(&parsing->pattern);
    world_destroy(parsing->world);
}

static void release(void *state) {
    Parsing *parsing = state;
    conclude(parsing);
    if (parsing->command->pattern)
        parsing->command->outcome = OUTCOME_AGAIN;
    LIST_REMOVE(parsing, link);
    free(parsing);
}

static bool has_room_for(const Parser *parser, const Parsing *wanted) {
    int count = 0;
    for (const Parsing *each = LIST_FIRST(&parser->running); each; each = LIST_NEXT(each, link)) {
        if (each->on != wanted->on || each->steps != wanted->steps)
            continue;
        if (wanted->on == ON_GUEST_WORKER &&
            address_same_group(each->command->player.address, wanted->command->player.address))
            return false;
        count++;
    }
    return count < MAX_PARSES_AT_ONCE;
}

// `max_shape_bytes` is what an admin's pattern may take.
static Outcome start(Parser *parser, Command *command, Finisher *finish, size_t max_shape_bytes) {
    bool is_admin = command->role == ROLE_ADMIN;
    Parsing parsing = {
        .parser = parser,
        .command = command,
        .on = is_admin ? ON_ADMIN_WORKER : ON_GUEST_WORKER,
        .steps = command->request.generations > 0,
        .limits = {PATTERN_MAX_TEXT_BYTES, max_shape_bytes},
        .max_edit_cost = billing_edit_limit(parser->parts->billing, command),
        .finish = finish,
    };
    if (!is_admin)
        parsing.limits =
            (PatternLimits){MAX_GUEST_PATTERN_BYTES, MAX_GUEST_PATTERN_CHUNKS * SHAPE_CHUNK_BYTES};
    if (!has_room_for(parser, &parsing))
        return OUTCOME_WAITING;
    if (!billing_may_read(parser->parts->billing, command, &command->result.error))
        return OUTCOME_DONE;
    Parsing *kept = memory_copy(&parsing, sizeof parsing);
    LIST_INSERT_HEAD(&parser->running, kept, link);
    return scheduler_start(parser->parts->scheduler, command, 0,
                           NEXT(read_pattern, kept, .on = kept->on), release);
}

Outcome handle_parse(const Parts *parts, Command *command) {
    return start(parts->parser, command, finish_preview, MAX_EDIT_CHUNKS * SHAPE_CHUNK_BYTES);
}

// Returns false, having changed nothing, if the pattern is not tiny.
static bool read_if_tiny(Parser *parser, Command *command) {
    if (command->request.pattern.length > TINY_TEXT_BYTES)
        return false;
    Parsing parsing = {
        .parser = parser,
        .command = command,
        .limits = {TINY_TEXT_BYTES, TINY_CHUNKS * SHAPE_CHUNK_BYTES},
        .finish = finish_paste,
    };
    read_pattern(NULL, &parsing);
    if (command->result.error.code == ERROR_TOO_LARGE) {
        command->result.error = (Error){0};
        return false;
    }
    conclude(&parsing);
    return true;
}

Outcome parser_read_paste(Parser *parser, Command *command) {
    if (!command->is_bulky) {
        if (!billing_may_read(parser->parts->billing, command, &command->result.error))
            return OUTCOME_DONE;
        if (read_if_tiny(parser, command))
            return command->pattern ? OUTCOME_AGAIN : OUTCOME_DONE;
        command->is_bulky = true;
    }
    return start(parser, command, finish_paste, MAX_EDIT_CHUNKS * SHAPE_CHUNK_BYTES);
}

Outcome parser_read_game(Parser *parser, Command *command) {
    // A world takes at least twice the memory of its shape.
    size_t max_shape_bytes = game_world_config(parser->parts->game)->max_memory_bytes / 2;
    return start(parser, command, finish_game, max_shape_bytes);
}
