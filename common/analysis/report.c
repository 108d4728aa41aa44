// What an analysis found.
#include "analysis/report.h"

#include <stdlib.h>

void species_free(Species *species) {
    free(species->apgcode);
    *species = (Species){0};
}

void object_census_free(ObjectCensus *census) {
    for (size_t i = 0; i < census->row_count; i++) {
        species_free(&census->rows[i].species);
        free(census->rows[i].pattern);
        free(census->rows[i].places.bounds);
    }
    free(census->rows);
    free(census->unidentified.bounds);
    *census = (ObjectCensus){0};
}

void identity_free(Identity *identity) {
    species_free(&identity->species);
    object_census_free(&identity->objects);
    *identity = (Identity){0};
}

const char *object_kind_name(ObjectKind kind) {
    static const char *const NAMES[] = {[OBJECT_OTHER] = "other",
                                        [OBJECT_STILL_LIFE] = "still life",
                                        [OBJECT_OSCILLATOR] = "oscillator",
                                        [OBJECT_SPACESHIP] = "spaceship"};
    return NAMES[kind];
}

const char *fate_name(Fate fate) {
    static const char *const NAMES[] = {[FATE_UNKNOWN] = "unknown",
                                        [FATE_DIES] = "dies",
                                        [FATE_SETTLES] = "settles",
                                        [FATE_GUN] = "gun"};
    return NAMES[fate];
}

const char *analysis_limit_name(AnalysisLimit limit) {
    static const char *const NAMES[] = {[ANALYSIS_NO_LIMIT] = "",
                                        [ANALYSIS_GENERATIONS] = "generations",
                                        [ANALYSIS_EFFORT] = "effort",
                                        [ANALYSIS_MEMORY] = "memory",
                                        [ANALYSIS_TIME] = "time"};
    return NAMES[limit];
}
