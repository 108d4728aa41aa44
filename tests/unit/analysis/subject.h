// Patterns to analyse, and analyses that must succeed.
#pragma once

#include "analysis/identify.h"
#include "unit/life/scene.h"

#define LIFE "B3/S23"
#define LWSS_PICTURE ".o..o/o/o...o/oooo"
#define PULSAR_PICTURE                                                                             \
    "..ooo...ooo//o....o.o....o/o....o.o....o/o....o.o....o/..ooo...ooo//"                         \
    "..ooo...ooo/o....o.o....o/o....o.o....o/o....o.o....o//..ooo...ooo"
#define PENTADECATHLON_PICTURE "..o....o/oo.oooo.oo/..o....o"
#define QUEEN_BEE_SHUTTLE_PICTURE                                                                  \
    ".........o/.......o.o/......o.o/oo...o..o...........oo/oo....o.o...........oo/"               \
    ".......o.o/.........o"

// The picture, as for scene_draw(), at the origin. A digit is a cell of that state.
Pattern subject_of(const char *rule, const char *picture);
void subject_draw(Pattern *pattern, Point corner, const char *picture);
// Frees the pattern, and returns what it comes to.
Pattern subject_advance(Pattern pattern, int64_t generations);
Pattern subject_soup(const char *rule, int64_t side, uint64_t seed);

// These free the pattern, and use the default budget.
Identity subject_identify(Pattern pattern);
ObjectCensus subject_census(Pattern pattern, bool settle);

// Checks the rows, given as "8 block, 6 glider", with "2 ?" last for unidentified clusters. A row
// without a name goes by its apgcode, or else by its kind.
#define assert_rows(census, expected)                                                              \
    do {                                                                                           \
        Buffer rows = subject_list_rows(census);                                                   \
        assert_string_equal(rows.data, (expected));                                                \
        buffer_free(&rows);                                                                        \
    } while (0)
Buffer subject_list_rows(const ObjectCensus *census);
