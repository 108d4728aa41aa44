// The names of objects.
#include "subject.h"
#include "support/test.h"

#include "analysis/names.h"
#include "base/memory.h"

static const struct {
    const char *name, *picture;
} DRAWINGS[] = {
    {"beehive", ".oo/o..o/.oo"},
    {"loaf", ".oo/o..o/.o.o/..o"},
    {"boat", "oo/o.o/.o"},
    {"ship", "oo/o.o/.oo"},
    {"tub", ".o/o.o/.o"},
    {"pond", ".oo/o..o/o..o/.oo"},
    {"barge", ".o/o.o/.o.o/..o"},
    {"long barge", ".o/o.o/.o.o/..o.o/...o"},
    {"very long barge", ".o/o.o/.o.o/..o.o/...o.o/....o"},
    {"long boat", "oo/o.o/.o.o/..o"},
    {"very long boat", "oo/o.o/.o.o/..o.o/...o"},
    {"long ship", "oo/o.o/.o.o/..oo"},
    {"very long ship", "oo/o.o/.o.o/..o.o/...oo"},
    {"ship-tie", "oo/o.o/.oo/...oo/...o.o/....oo"},
    {"boat-tie", ".o/o.o/.oo/...oo/...o.o/....o"},
    {"boat tie ship", "oo/o.o/.oo/...oo/...o.o/....o"},
    {"half-bakery", ".o/o.o/o..o/.oo.o/...o.o/...o..o/....oo"},
    {"bi-pond", ".oo/o..o/o..o/.oo.oo/...o..o/...o..o/....oo"},
    {"mango", ".oo/o..o/.o..o/..oo"},
    {"eater 1", "oo/o.o/..o/..oo"},
    {"aircraft carrier", "oo/o..o/..oo"},
    {"snake", "oo.o/o.oo"},
    {"long snake", "oo/o.o.o/...oo"},
    {"very long snake", "oo/o.o/...o.o/....oo"},
    {"canoe", "...oo/....o/...o/o.o/oo"},
    {"long canoe", "....oo/.....o/....o/...o/o.o/oo"},
    {"integral sign", "...oo/..o.o/..o/o.o/oo"},
    {"shillelagh", "oo/o..oo/.oo.o"},
    {"paperclip", "..oo/.o..o/.o.oo/oo.o/o..o/.oo"},
    {"big S", "....oo/...o..o/...o.oo/oo.o/o..o/.oo"},
    {"hat", "..o/.o.o/.o.o/oo.oo"},
    {"twin hat", "..o...o/.o.o.o.o/.o.o.o.o/oo.o.o.oo/....o"},
    {"loop", ".oo/o..o/.o.o/oo.oo"},
    {"tub with tail", ".o/o.o/.o.o/...o/...oo"},
    {"trans-boat with tail", "oo/o.o/.o.o/...o/...oo"},
    {"cis-boat with tail", ".o/o.o/oo.o/...o/...oo"},
    {"beehive with tail", ".oo/o..o/.oo.o/....o/....oo"},
    {"hook with tail", "o.o/oo.o/...o/...oo"},
    {"mirrored table", "o..o/oooo//oooo/o..o"},
    {"block on table", "oo/oo//oooo/o..o"},
    {"block on cap", "oo/oo//oooo/o..o/.oo"},
    {"block on dock", ".oo/.oo//.oooo/o....o/oo..oo"},
    {"beehive on dock", ".oo/o..o/.oo//.oooo/o....o/oo..oo"},
    {"mirrored dock", "oo..oo/o....o/.oooo//.oooo/o....o/oo..oo"},
    {"cis-mirrored bun", ".oo/o..o/.ooo//.ooo/o..o/.oo"},
    {"cis-mirrored bookend", "oo/o..o/.ooo//.ooo/o..o/oo"},
    {"dead spark coil", "oo...oo/o.o.o.o/..o.o/o.o.o.o/oo...oo"},
    {"moose antlers", "oo.....oo/o.......o/.ooo.ooo/...o.o/....o"},
    {"honeycomb", "..oo/.o..o/o.oo.o/.o..o/..oo"},
    {"toad", ".ooo/ooo"},
    {"beacon", "oo/oo/..oo/..oo"},
    {"clock", "..o/o.o/.o.o/.o"},
    {"bipole", "oo/o.o//..o.o/...oo"},
    {"tripole", "oo/o.o//..o.o/.....o/....oo"},
    {"quadpole", "oo/o.o//..o.o//....o.o/.....oo"},
    {"spark coil", "oo....oo/o.o..o.o/..o..o/o.o..o.o/oo....oo"},
    {"test tube baby", "oo....oo/o.o..o.o/..o..o/..o..o/...oo"},
    {"mold", "...oo/..o..o/o..o.o/....o/o.oo/.o"},
    {"octagon 2", "...oo/..o..o/.o....o/o......o/o......o/.o....o/..o..o/...oo"},
    {"fumarole", "...oo/.o....o/.o....o/.o....o/..o..o/o.o..o.o/oo....oo"},
    {"figure eight", "ooo/ooo/ooo/...ooo/...ooo/...ooo"},
    {"Kok's galaxy", "oooooo.oo/oooooo.oo/.......oo/oo.....oo/oo.....oo/oo.....oo/oo/oo.oooooo/"
                     "oo.oooooo"},
    {"tumbler", ".o.....o/o.o...o.o/o..o.o..o/..o...o/..oo.oo"},
    {"middleweight spaceship", "...o/.o...o/o/o....o/ooooo"},
    {"copperhead", ".oo..oo/...oo/...oo/o.o..o.o/o......o//o......o/.oo..oo/..oooo//...oo/...oo"},
    {"loafer", ".oo..o.oo/o..o..oo/.o.o/..o/........o/......ooo/.....o/......o/.......oo"},
};

TEST(drawings_get_their_names) {
    for (size_t i = 0; i < ARRAY_LENGTH(DRAWINGS); i++) {
        Identity identity = subject_identify(subject_of(LIFE, DRAWINGS[i].picture));
        if (!identity.species.name || strcmp(identity.species.name, DRAWINGS[i].name) != 0)
            fail_msg("the %s is: %s", DRAWINGS[i].name, identity.summary);
        identity_free(&identity);
    }
}

TEST(each_named_code_is_canonical_and_one_object) {
    for (const ObjectName *entry = OBJECT_NAMES; entry->apgcode; entry++) {
        Pattern pattern;
        assert_true(pattern_read(entry->apgcode, strlen(entry->apgcode),
                                 &(PatternLimits){1 << 20, 1 << 20}, &pattern, &(Error){0}));
        ObjectCensus census = subject_census(subject_advance(pattern, 1), false);
        Buffer expected = {0};
        buffer_printf(&expected, "1 %s", entry->name);
        assert_rows(&census, expected.data);
        assert_string_equal(census.rows[0].species.apgcode, entry->apgcode);
        buffer_free(&expected);
        object_census_free(&census);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawings_get_their_names),
        cmocka_unit_test(each_named_code_is_canonical_and_one_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
