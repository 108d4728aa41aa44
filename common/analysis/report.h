// What an analysis found: plain values, which own their text and belong to no thread.
#pragma once

#include "analysis/budget.h"
#include "rule/rule.h"

enum {
    SPEED_TEXT_SIZE = 80,
    SUMMARY_TEXT_SIZE = 320,
    CENSUS_MAX_ROWS = 200,
    CENSUS_MAX_PLACES = 10000,             // in all
    CENSUS_MAX_PATTERN_BYTES = 256 * 1024, // in all
};

typedef enum ObjectKind {
    OBJECT_OTHER,
    OBJECT_STILL_LIFE,
    OBJECT_OSCILLATOR,
    OBJECT_SPACESHIP,
} ObjectKind;

// What is true of an object wherever it lies. All but `kind` is 0 for OBJECT_OTHER.
typedef struct Species {
    ObjectKind kind;
    int64_t period, dx, dy;
    int64_t min_population, max_population;
    char *apgcode;               // or NULL
    const char *name;            // or NULL
    char speed[SPEED_TEXT_SIZE]; // empty but for a spaceship
} Species;

// How many there are of something, and where the first of them lie.
typedef struct Places {
    int64_t count;
    Rect *bounds;
    size_t listed;
} Places;

typedef struct CensusRow {
    Species species; // of one of them, whichever way it flies
    char *pattern;   // RLE of a phase with the fewest cells, or NULL past the limit
    Places places;
} CensusRow;

typedef struct ObjectCensus {
    int64_t generations; // that were run first
    int64_t population;
    CensusRow *rows; // most common first
    size_t row_count;
    int64_t unlisted;    // objects whose rows were past the limit
    Places unidentified; // clusters that were not found to be periodic
    bool is_settled;     // whether the objects are known to stay as they are for ever
    AnalysisLimit limit; // what cut it short, if anything did
} ObjectCensus;

typedef enum Fate {
    FATE_UNKNOWN,
    FATE_DIES,
    FATE_SETTLES,
    FATE_GUN,
} Fate;

// Generations are counted from the pattern as it was given.
typedef struct Identity {
    Rule rule;
    int64_t population;
    Rect bounds;
    int64_t generations; // that were examined
    char summary[SUMMARY_TEXT_SIZE];
    Species species;

    // For OBJECT_OTHER.
    Fate fate;
    int64_t at;            // when it dies or settles
    int64_t final_period;  // with which what it settles into recurs; 0 if that flies apart
    int64_t gun_period;    // of a gun
    ObjectCensus objects;  // what it settles into, or what a gun emits in a period
    AnalysisLimit limit;   // why its fate is unknown
    int64_t growth_period; // with which its population was last seen to grow, or 0
} Identity;

// Each takes a {0} value too, and leaves one.
void species_free(Species *species);
void object_census_free(ObjectCensus *census);
void identity_free(Identity *identity);

// "still life", "settles", "effort" and so on.
const char *object_kind_name(ObjectKind kind);
const char *fate_name(Fate fate);
const char *analysis_limit_name(AnalysisLimit limit);
