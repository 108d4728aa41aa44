// Analysing a pattern for `lifeboard run`.
#include "cli/run_identify.h"

#include "analysis/identify.h"
#include "protocol/analysis_json.h"
#include "protocol/json.h"

#include <stdio.h>

static AnalysisBudget make_budget(size_t max_memory_bytes) {
    AnalysisBudget budget = ANALYSIS_DEFAULT_BUDGET;
    budget.max_memory_bytes = max_memory_bytes;
    return budget;
}

static void print(cJSON *fields) {
    Buffer text = json_finish(fields);
    puts(text.data);
    buffer_free(&text);
}

bool run_print_identity(const Pattern *pattern, size_t max_memory_bytes, Error *error) {
    AnalysisBudget budget = make_budget(max_memory_bytes);
    Identity identity;
    if (!identify_pattern(pattern, &budget, &identity, error))
        return false;
    cJSON *fields = cJSON_CreateObject();
    json_spread_identity(fields, &identity);
    print(fields);
    identity_free(&identity);
    return true;
}

bool run_print_census(const Pattern *pattern, size_t max_memory_bytes, Error *error) {
    AnalysisBudget budget = make_budget(max_memory_bytes);
    ObjectCensus census;
    if (!identify_census(pattern, false, &budget, &census, error))
        return false;
    cJSON *fields = cJSON_CreateObject();
    json_spread_census(fields, &census);
    print(fields);
    object_census_free(&census);
    return true;
}
