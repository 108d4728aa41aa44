// Handing a pattern, or a part of the board, to analysis/.
#include "board/query/identify.h"

#include "analysis/identify.h"
#include "base/memory.h"
#include "board/game.h"
#include "board/query/parser.h"
#include "board/query/study.h"
#include "system/limits.h"

#include <math.h>

#define MAX_ANALYSED_CHUNKS 4096
#define MAX_ANALYSIS_BYTES (256 * MIB)
// A pattern whose fate stays unknown uses all of this.
#define MAX_IDENTIFY_EFFORT (SECOND_NS / 2)
#define MAX_CENSUS_EFFORT (2 * SECOND_NS)
// The clock ends it only on a machine that is far slower than effort supposes.
#define MAX_NS_PER_EFFORT 3
// Most are over by then, and so never wait behind a long one. The rest begin again.
// This goes by effort, since on a busy machine the clock would end even the shortest.
#define FIRST_TRY_EFFORT (10 * MILLISECOND_NS)

typedef struct Attempt {
    Study *study;
    int64_t deadline_ns;
    bool is_cut_short;
} Attempt;

static bool is_over(void *context, int64_t effort) {
    Attempt *attempt = context;
    const Study *study = attempt->study;
    bool is_spent = study_has_time(study) ? study_now_ns(study) >= attempt->deadline_ns
                                          : effort >= FIRST_TRY_EFFORT;
    attempt->is_cut_short |= is_spent || study_is_abandoned(study);
    return attempt->is_cut_short;
}

static AnalysisBudget begin_attempt(Attempt *attempt, Study *study, int64_t effort) {
    *attempt = (Attempt){study, study_now_ns(study) + effort * MAX_NS_PER_EFFORT, false};
    AnalysisBudget budget = ANALYSIS_DEFAULT_BUDGET;
    budget.max_effort = effort;
    budget.max_memory_bytes = MAX_ANALYSIS_BYTES;
    budget.stop = (AnalysisStop){is_over, attempt};
    return budget;
}

// Returns whether there is to be another.
static bool end_attempt(const Attempt *attempt, Result *result) {
    if (!attempt->is_cut_short || study_has_time(attempt->study))
        return false;
    Result stamped = {
        .generation = result->generation, .seq = result->seq, .warning = result->warning};
    result->warning = (Buffer){0};
    result_free(result);
    *result = stamped;
    study_take_time(attempt->study);
    return true;
}

static Point pressed_cell(const Request *request) {
    return (Point){(int64_t)floor(request->cursor.x), (int64_t)floor(request->cursor.y)};
}

static bool identify(Study *study, Command *command, void *cells) {
    Result *result = &command->result;
    Attempt attempt;
    AnalysisBudget budget = begin_attempt(&attempt, study, MAX_IDENTIFY_EFFORT);
    result->identity = memory_alloc(sizeof *result->identity);
    if (command->request.cursor.shown)
        identify_object_at(cells, pressed_cell(&command->request), &budget, result->identity,
                           &result->error);
    else
        identify_pattern(cells, &budget, result->identity, &result->error);
    return end_attempt(&attempt, result);
}

static bool take_census(Study *study, Command *command, void *cells) {
    Result *result = &command->result;
    Attempt attempt;
    AnalysisBudget budget = begin_attempt(&attempt, study, MAX_CENSUS_EFFORT);
    result->census = memory_alloc(sizeof *result->census);
    identify_census(cells, flag_is_set(command->request.settle), &budget, result->census,
                    &result->error);
    return end_attempt(&attempt, result);
}

static void release(void *cells) {
    pattern_destroy(cells);
}

static void finish_reading(Parsing *parsing) {
    if (parser_check_span(&parsing->pattern, &parsing->command->result.error))
        parser_keep_pattern(parsing);
}

// Text that names no rule is taken to be in the board's, as it would be once it was pasted.
static Pattern *take_pattern(const Parts *parts, Command *command) {
    Pattern *pattern = command->pattern;
    command->pattern = NULL;
    if (!pattern->has_rule) {
        pattern->rule = game_status(parts->game)->rule;
        pattern->rule.grid = (Grid){0};
    }
    return pattern;
}

// A part of a grid is studied on the open plane, as the rest of the grid is not there to meet.
// Likewise, only the boundaries that it reaches come with it.
static Pattern *copy_cells(const Parts *parts, Command *command) {
    Rect area = command->request.area;
    if (command->request.cursor.shown) {
        Point cell = pressed_cell(&command->request);
        area = rect_grow((Rect){cell.x, cell.y, 1, 1}, IDENTIFY_SURROUNDINGS);
    }
    Pattern cells;
    if (!study_copy_cells(parts, command, area, MAX_ANALYSED_CHUNKS, &cells))
        return NULL;
    if (!rect_has_rect(area, grid_bounds(cells.rule.grid)))
        cells.rule.grid = (Grid){0};
    return memory_copy(&cells, sizeof cells);
}

static Outcome start(const Parts *parts, Command *command, const StudyMethod *method) {
    Outcome outcome;
    if (!study_admit(parts, command, &outcome))
        return outcome;
    if (command->request.pattern.data)
        return parser_read(parts->parser, command, finish_reading);
    Pattern *cells = command->pattern ? take_pattern(parts, command) : copy_cells(parts, command);
    return cells ? study_start(parts, command, method, cells) : OUTCOME_DONE;
}

Outcome handle_identify(const Parts *parts, Command *command) {
    static const StudyMethod method = {identify, release};
    return start(parts, command, &method);
}

Outcome handle_census(const Parts *parts, Command *command) {
    static const StudyMethod method = {take_census, release};
    return start(parts, command, &method);
}
