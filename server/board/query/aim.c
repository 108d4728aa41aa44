// Forecasting a paste that has not been made.
#include "board/query/aim.h"

#include "base/memory.h"
#include "board/edit/timing.h"
#include "board/edit/validation.h"
#include "board/game.h"
#include "board/query/forecast.h"
#include "board/query/parser.h"
#include "system/limits.h"

#define MAX_FORECAST_CHUNKS 4096
#define MAX_FORECAST_BYTES (32 * MIB)
#define MAX_FORECAST_EFFORT 2000000

static bool work(Study *study, Command *command, void *forecast) {
    Result *result = &command->result;
    if (forecast_work(forecast, study))
        return (study_effort(study) <= MAX_FORECAST_EFFORT &&
                forecast_memory_bytes(forecast) <= MAX_FORECAST_BYTES) ||
               error_set(&result->error, ERROR_TOO_LARGE,
                         "too much is going on here to look so far ahead; try fewer generations");
    result->aim = memory_alloc(sizeof *result->aim);
    forecast_report(forecast, result->aim);
    return false;
}

static void release(void *forecast) {
    forecast_destroy(forecast);
}

static const StudyMethod AIM = {.work = work, .release = release};

Outcome handle_aim(const Parts *parts, Command *command) {
    Outcome outcome;
    if (!study_admit(parts, command, &outcome))
        return outcome;
    if (!command->pattern)
        return parser_read_paste(parts->parser, command);

    const Pattern *pattern = command->pattern;
    const Status *status = game_status(parts->game);
    Error *error = &command->result.error;
    int64_t delay;
    if (!timing_check_size(pattern, error) || !validation_check_pattern(status, pattern, error) ||
        !timing_find_delay(&command->request, status->generation, &delay, error))
        return OUTCOME_DONE;
    int64_t generations = command->request.generations;
    Rect area = forecast_area(status->rule.grid, pattern_bounds(pattern), delay, generations);
    Pattern surroundings;
    if (!study_copy_cells(parts, command, area, MAX_FORECAST_CHUNKS, &surroundings))
        return OUTCOME_DONE;
    return study_start(parts, command, &AIM,
                       forecast_create(&surroundings, pattern->shape, delay, generations));
}
