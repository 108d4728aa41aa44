// Times one analysis with the default budget, and prints its fields as JSON. It adds `seconds`, and
// `longest_wait`: the most seconds for which it could not have been cancelled.
//
//   bench_identify identify|census|settle FILE
//   bench_identify identify|census|settle SIDE SEED GENERATIONS [RULE]
//
// The second form analyses a square soup after that many generations. FILE may be "-".
#include "analysis/identify.h"
#include "life/shape_world.h"
#include "protocol/analysis_json.h"
#include "protocol/json.h"
#include "system/clock.h"
#include "system/file.h"
#include "unit/life/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_file(const char *path, Pattern *pattern, Error *error) {
    Buffer bytes = {0};
    PatternLimits limits = {PATTERN_MAX_TEXT_BYTES, 1 << 30};
    bool ok = file_read(path, limits.max_text_bytes, &bytes, error) &&
              pattern_read_with(bytes.data, bytes.length, &limits,
                                (PatternOptions){.may_give_tree = true}, pattern, error);
    buffer_free(&bytes);
    return ok;
}

static Pattern grow_soup(char **arguments) {
    int64_t side = strtoll(arguments[0], NULL, 10);
    Random random = {strtoull(arguments[1], NULL, 10)};
    World *world = scene_world(arguments[3] ? arguments[3] : "B3/S23", NULL, 1);
    scene_soup(world, (Rect){-side / 2, -side / 2, side, side}, 0, &random);
    world_step(world, strtoll(arguments[2], NULL, 10));
    Pattern pattern = {.shape = shape_from_world(world, RECT_EVERYWHERE),
                       .rule = *world_rule(world),
                       .generation = world_generation(world)};
    world_destroy(world);
    return pattern;
}

typedef struct Waits {
    int64_t last_ns, longest_ns;
} Waits;

static bool note_wait(void *context, int64_t effort) {
    (void)effort;
    Waits *waits = context;
    int64_t now_ns = clock_thread_cpu_ns();
    waits->longest_ns = number_max(waits->longest_ns, now_ns - waits->last_ns);
    waits->last_ns = now_ns;
    return false;
}

static bool analyze(const char *task, const Pattern *pattern, Waits *waits, cJSON *result,
                    Error *error) {
    Identity identity = {0};
    ObjectCensus census = {0};
    AnalysisBudget budget = ANALYSIS_DEFAULT_BUDGET;
    budget.stop = (AnalysisStop){note_wait, waits};
    bool is_census = strcmp(task, "identify") != 0;
    bool ok = is_census ? identify_census(pattern, !strcmp(task, "settle"), &budget, &census, error)
                        : identify_pattern(pattern, &budget, &identity, error);
    if (ok && is_census)
        json_spread_census(result, &census);
    else if (ok)
        json_spread_identity(result, &identity);
    identity_free(&identity);
    object_census_free(&census);
    return ok;
}

int main(int argc, char **argv) {
    if (argc != 3 && argc != 5 && argc != 6) {
        fputs("usage: bench_identify identify|census|settle FILE|SIDE SEED GENERATIONS [RULE]\n",
              stderr);
        return 2;
    }
    Error error;
    Pattern pattern = argc > 3 ? grow_soup(argv + 2) : (Pattern){0};
    bool ok = argc > 3 || read_file(argv[2], &pattern, &error);

    cJSON *result = cJSON_CreateObject();
    int64_t began_ns = clock_thread_cpu_ns();
    Waits waits = {began_ns, 0};
    if (!ok || !analyze(argv[1], &pattern, &waits, result, &error))
        cJSON_AddStringToObject(result, "error", error.message);
    note_wait(&waits, 0);
    cJSON_AddNumberToObject(result, "seconds", (double)(waits.last_ns - began_ns) / 1e9);
    cJSON_AddNumberToObject(result, "longest_wait", (double)waits.longest_ns / 1e9);
    Buffer text = json_finish(result);
    puts(text.data);
    buffer_free(&text);
    pattern_free(&pattern);
    return 0;
}
