// Reading patterns, and sharing the workers that do it.
//
// An address has one pattern read at a time. So whatever it asks for, another's waits for little.
#include "board/query/parser.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/edit/validation.h"
#include "board/game.h"
#include "board/scheduler.h"
#include "life/shape_world.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdlib.h>

// A paste within these is parsed in less time than handing it to another thread takes.
#define TINY_TEXT_BYTES (2 * KIB)
#define TINY_CHUNKS 16

// So many bytes of text make a unit of reading.
#define PARSED_BYTES_PER_UNIT 32

typedef struct ParseJob {
    LIST_ENTRY(ParseJob) link;
    Parsing parsing;
    Parser *parser;
    Thread on;
    Finisher *finish;
    int64_t spent_ns;
} ParseJob;

struct Parser {
    const Parts *parts;
    LIST_HEAD(, ParseJob) running;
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
    if (pattern->shape && shape_highest_state(pattern->shape) >= rule->states)
        return validation_refuse_states(rule, error);
    return rect_has_rect(grid_bounds(rule->grid), pattern_bounds(pattern)) ||
           error_set(error, ERROR_OUT_OF_RANGE, "the pattern has cells outside its rule's grid");
}

bool parser_paint_game(const Pattern *pattern, World *world, const WorldConfig *config) {
    return pattern->tree ? world_paste(world, pattern->tree, (Point){0, 0}, 0, &(Error){0})
                         : shape_paint_within(pattern->shape, world, 0, config->max_memory_bytes);
}

bool parser_check_span(const Pattern *pattern, Error *error) {
    Rect bounds = pattern_bounds(pattern);
    return number_max(bounds.w, bounds.h) <= 2 * REQUEST_COORDINATE_LIMIT ||
           error_set(error, ERROR_OUT_OF_RANGE, "the pattern is more than 2 x 10^12 cells across");
}

// What follows the reading

bool parser_place(Pattern *pattern, Point corner, size_t max_bytes, Error *error) {
    Rect bounds = pattern_bounds(pattern);
    Point offset = {corner.x - bounds.x, corner.y - bounds.y};
    if (!pattern->tree) {
        shape_move(pattern->shape, offset.x, offset.y);
        return true;
    }
    Quadtree *moved = quadtree_move(pattern->tree, offset, max_bytes, error);
    quadtree_destroy(pattern->tree);
    pattern->tree = moved;
    return moved != NULL;
}

void parser_keep_pattern(Parsing *parsing) {
    parsing->command->pattern = memory_copy(&parsing->pattern, sizeof(Pattern));
    parsing->pattern = (Pattern){0};
}

// An edit of chunks can be undone, and leaves the world on its engine. So a tree is kept only if
// there could be no such edit, and the world could keep it a tree.
static bool should_expand(const Parsing *parsing, const Quadtree *tree) {
    if (!rule_suits_trees(&parsing->rule))
        return true;
    int64_t chunks = quadtree_chunk_count(tree);
    return chunks <= MAX_UNDOABLE_CHUNKS &&
           (size_t)chunks * SHAPE_CHUNK_BYTES <= parsing->limits.max_memory_bytes &&
           quadtree_population(tree) + chunks * EDIT_COST_PER_CHUNK <= parsing->max_edit_cost;
}

static bool expand_for_tiles(Parsing *parsing) {
    return pattern_expand(&parsing->pattern, parsing->limits.max_memory_bytes, &(Error){0}) ||
           error_set(&parsing->command->result.error, ERROR_TOO_LARGE,
                     "the pattern is too large to expand in memory, and can stay as it is only on "
                     "the open grid, in a two-state rule without alternating B0");
}

static void finish_paste(Parsing *parsing) {
    Pattern *pattern = &parsing->pattern;
    Error *error = &parsing->command->result.error;
    size_t max_bytes = parsing->limits.max_memory_bytes;
    if (parser_check_span(pattern, error) &&
        parser_place(pattern, parsing->command->request.at, max_bytes, error) &&
        (!pattern->tree || !should_expand(parsing, pattern->tree) || expand_for_tiles(parsing)))
        parser_keep_pattern(parsing);
}

static void finish_game(Parsing *parsing) {
    Pattern *pattern = &parsing->pattern;
    Error *error = &parsing->command->result.error;
    const Rule *rule = parsing->command->request.rule ? &parsing->rule : &pattern->rule;
    if (parser_check_game(pattern, rule, error) &&
        (rule_suits_trees(rule) || expand_for_tiles(parsing)))
        parser_keep_pattern(parsing);
}

// Reading

static Next read_pattern(Task *task, void *state) {
    ParseJob *job = state;
    Parsing *parsing = &job->parsing;
    Pattern *pattern = &parsing->pattern;
    Result *result = &parsing->command->result;
    const Buffer *text = &parsing->command->request.pattern;
    int64_t began_ns = parts_now_ns(job->parser->parts);
    parsing->price = READING_PER_REQUEST + (int64_t)(text->length / PARSED_BYTES_PER_UNIT);
    // With no task it is on the board's thread, where only a tiny shape will do.
    PatternOptions options = {.default_rule = &parsing->rule, .may_give_tree = task != NULL};
    if (pattern_read_with(text->data ? text->data : "", text->length, &parsing->limits, options,
                          pattern, &result->error)) {
        parsing->price += pattern->tree
                              ? (int64_t)quadtree_node_count(pattern->tree)
                              : (int64_t)shape_chunk_count(pattern->shape) * READING_PER_CHUNK;
        result_warn(result, pattern->warning);
        job->finish(parsing);
    } else {
        *pattern = (Pattern){0};
        if (result->error.code == ERROR_TOO_LARGE)
            parsing->price += MAX_GUEST_PATTERN_CHUNKS * READING_PER_CHUNK;
    }
    job->spent_ns = parts_now_ns(job->parser->parts) - began_ns;
    return TASK_DONE;
}

static void conclude(ParseJob *job) {
    Command *command = job->parsing.command;
    billing_charge_reading(job->parser->parts->billing, command, job->parsing.price, job->spent_ns);
    buffer_free(&command->request.pattern);
    pattern_free(&job->parsing.pattern);
}

static void release(void *state) {
    ParseJob *job = state;
    conclude(job);
    if (job->parsing.command->pattern)
        job->parsing.command->outcome = OUTCOME_AGAIN;
    LIST_REMOVE(job, link);
    free(job);
}

static bool has_room_for(const Parser *parser, const ParseJob *wanted) {
    Address address = wanted->parsing.command->player.address;
    int count = 0;
    for (const ParseJob *each = LIST_FIRST(&parser->running); each; each = LIST_NEXT(each, link)) {
        if (each->on != wanted->on)
            continue;
        if (wanted->on == ON_GUEST_WORKER &&
            address_same_group(each->parsing.command->player.address, address))
            return false;
        count++;
    }
    return count < MAX_PARSES_AT_ONCE;
}

// `max_shape_bytes` is what an admin's pattern may take.
static Outcome start(Parser *parser, Command *command, Finisher *finish, const Rule *rule,
                     size_t max_shape_bytes) {
    ParseJob job = {
        .parsing = {.command = command,
                    .limits = {PATTERN_MAX_TEXT_BYTES, max_shape_bytes},
                    .rule = *rule,
                    .max_edit_cost = billing_edit_limit(parser->parts->billing, command)},
        .parser = parser,
        .on = thread_for_patterns(command),
        .finish = finish,
    };
    if (command->role != ROLE_ADMIN)
        job.parsing.limits =
            (PatternLimits){MAX_GUEST_PATTERN_BYTES, MAX_GUEST_PATTERN_CHUNKS * SHAPE_CHUNK_BYTES};
    if (!has_room_for(parser, &job))
        return OUTCOME_WAITING;
    if (!billing_may_read(parser->parts->billing, command, &command->result.error))
        return OUTCOME_DONE;
    ParseJob *kept = memory_copy(&job, sizeof job);
    LIST_INSERT_HEAD(&parser->running, kept, link);
    return scheduler_start(parser->parts->scheduler, command, 0,
                           NEXT(read_pattern, kept, .on = kept->on), release);
}

Outcome parser_read(Parser *parser, Command *command, Finisher *finish) {
    return start(parser, command, finish, &game_status(parser->parts->game)->rule,
                 MAX_EDIT_CHUNKS * SHAPE_CHUNK_BYTES);
}

// Returns false, having changed nothing, if the pattern is not tiny.
static bool read_if_tiny(Parser *parser, Command *command) {
    if (command->request.pattern.length > TINY_TEXT_BYTES)
        return false;
    ParseJob job = {
        .parsing = {.command = command,
                    .limits = {TINY_TEXT_BYTES, TINY_CHUNKS * SHAPE_CHUNK_BYTES},
                    .rule = game_status(parser->parts->game)->rule},
        .parser = parser,
        .finish = finish_paste,
    };
    read_pattern(NULL, &job);
    if (command->result.error.code == ERROR_TOO_LARGE) {
        command->result.error = (Error){0};
        return false;
    }
    conclude(&job);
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
    return parser_read(parser, command, finish_paste);
}

// A new game owes nothing to this one's rule.
Outcome parser_read_game(Parser *parser, Command *command) {
    Rule rule = command->request.rule ? *command->request.rule : rule_life();
    // A world takes at least twice the memory of its shape.
    size_t max_shape_bytes = game_world_config(parser->parts->game)->max_memory_bytes / 2;
    return start(parser, command, finish_game, &rule, max_shape_bytes);
}
