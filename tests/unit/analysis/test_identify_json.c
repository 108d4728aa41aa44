// The fields of identify and the census.
#include "subject.h"
#include "support/test.h"

#include "protocol/analysis_json.h"
#include "protocol/json.h"

// `expected` has apostrophes for quotation marks.
static void check_text(cJSON *object, const char *expected) {
    Buffer text = json_finish(object);
    for (char *quote = text.data; (quote = strchr(quote, '"'));)
        *quote = '\'';
    assert_contains(text.data, expected);
    buffer_free(&text);
}

static void check_identity(const char *picture, const char *expected) {
    Identity identity = subject_identify(subject_of(LIFE, picture));
    cJSON *object = cJSON_CreateObject();
    json_spread_identity(object, &identity);
    check_text(object, expected);
    identity_free(&identity);
}

TEST(each_verdict_has_its_fields) {
    check_identity(GLIDER_PICTURE,
                   "{'kind':'spaceship','name':'glider','apgcode':'xq4_153','speed':'c/4 diagonal',"
                   "'period':4,'summary':'Glider: a spaceship of period 4 that moves at c/4 "
                   "diagonal.','rule':'B3/S23','population':5,'bounds':{'x':0,'y':0,'w':3,'h':3},"
                   "'generations':4,'dx':1,'dy':1,'min_population':5,'max_population':5}");
    check_identity("", "{'kind':'other','summary':'There are no live cells.','rule':'B3/S23',"
                       "'population':0,'bounds':null,'generations':0,'fate':'dies','at':0}");
    check_identity("oo/o", "'fate':'settles','at':1,'final_population':4,'final_period':1,"
                           "'objects':[{'kind':'still "
                           "life','name':'block','apgcode':'xs4_33','period':1,'count':1,");
    check_identity(GOSPER_GUN_PICTURE, "'fate':'gun','period':30,'emits':[{'kind':'spaceship',");
    check_identity(GOSPER_GUN_PICTURE, "!\\n'}]}");
}

TEST(a_census_has_rows_and_places) {
    Pattern pattern = subject_of(LIFE, "oo.oo/oo.oo");
    subject_draw(&pattern, (Point){-20, 0}, "oo");
    ObjectCensus census = subject_census(pattern, false);
    cJSON *object = cJSON_CreateObject();
    json_spread_census(object, &census);
    check_text(
        object,
        "{'generations':0,'population':10,'settled':false,'objects':[{'kind':'still life',"
        "'name':'block','apgcode':'xs4_33','period':1,'count':2,'population':4,'pattern':"
        "'#CXRLE Pos=0,0 Gen=0\\nx = 2, y = 2, rule = B3/S23\\n2o$2o!\\n','places':[[0,0,2,2],"
        "[3,0,2,2]]}],'unidentified':{'count':1,'places':[[-20,0,2,1]]}}");
    object_census_free(&census);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_verdict_has_its_fields),
        cmocka_unit_test(a_census_has_rows_and_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
