// Reading requests: what is accepted, and how each mistake is named.
#include "support/test.h"

#include "base/memory.h"
#include "protocol/request.h"

#include <stdlib.h>

// The text has ' for ".
static bool parse(const char *quoted, Request *request, Error *error) {
    char *text = memory_copy(quoted, strlen(quoted));
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    bool parsed = request_parse(text, strlen(text), ROLE_ADMIN, false, request, error);
    free(text);
    return parsed;
}

static Request parse_good(const char *quoted) {
    Request request;
    Error error;
    if (!parse(quoted, &request, &error))
        fail_msg("%s: %s", quoted, error.message);
    return request;
}

#define SIXTY_FOUR "éééééééééééééééééééééééééééééééé0123456789abcdef0123456789abcdef"

static const struct {
    const char *text;
    ErrorCode code;
    const char *cause;
} MISTAKES[] = {
    {"", ERROR_BAD_JSON, "not valid JSON"},
    {"{'type':'sync'", ERROR_BAD_JSON, "not valid JSON"},
    {"{'type':'sync'} x", ERROR_BAD_JSON, "at byte 17"},
    {"['sync']", ERROR_BAD_JSON, "one JSON object"},
    {"{'type':'chat','text':'\xE2\x82'}", ERROR_BAD_JSON, "UTF-8"},
    {"{'type':'chat','text':'a\\uZZZZb'}", ERROR_BAD_JSON, ""},
    {"{'type':'chat','text':'a\\u0000b'}", ERROR_BAD_REQUEST, "\\u0000"},
    {"{}", ERROR_BAD_REQUEST, "type must be a string"},
    {"{'TYPE':'sync'}", ERROR_BAD_REQUEST, "type must be a string"},
    {"{'type':'dance'}", ERROR_UNKNOWN_TYPE, "\"dance\""},
    {"{'type':'sync','id':[]}", ERROR_BAD_REQUEST, "id must be"},
    {"{'type':'sync','id':1e999}", ERROR_BAD_REQUEST, "id must be"},
    {"{'type':'sync','id':'" SIXTY_FOUR "x'}", ERROR_BAD_REQUEST, "64 characters"},
    {"{'type':'toggle','x':1}", ERROR_BAD_REQUEST, "y is missing"},
    {"{'type':'toggle','X':1,'y':1}", ERROR_BAD_REQUEST, "x is missing"},
    {"{'type':'toggle','x':'5','y':1}", ERROR_BAD_REQUEST, "x must be a whole number"},
    {"{'type':'toggle','x':1.9,'y':1}", ERROR_BAD_REQUEST, "x must be a whole number"},
    {"{'type':'toggle','x':1e999,'y':1}", ERROR_OUT_OF_RANGE, "x must be from"},
    {"{'type':'toggle','x':0,'y':-1000000000001}", ERROR_OUT_OF_RANGE, "y must be from"},
    {"{'type':'set','alive':{}}", ERROR_BAD_REQUEST, "alive must be a list"},
    {"{'type':'set','dead':[[1,2],[3]]}", ERROR_BAD_REQUEST, "dead[1] must be [x,y]"},
    {"{'type':'set','alive':[[1,0.5]]}", ERROR_BAD_REQUEST, "alive[0]: y must be a whole"},
    {"{'type':'export','x':0,'y':0,'w':5}", ERROR_BAD_REQUEST, "h is missing"},
    {"{'type':'erase','x':0,'y':0,'w':-1,'h':1}", ERROR_OUT_OF_RANGE, "w must be from 0"},
    {"{'type':'crop','x':0,'y':0,'w':0,'h':1}", ERROR_BAD_REQUEST, "at least 1"},
    {"{'type':'pan','x':0,'y':0,'w':1,'h':1,'encoding':'zip'}", ERROR_BAD_REQUEST, "cells, packed"},
    {"{'type':'pan','x':0,'y':0,'w':1,'h':1,'level':1}", ERROR_BAD_REQUEST, "packed encoding"},
    {"{'type':'hello','name':' '}", ERROR_BAD_REQUEST, "name must not be empty"},
    {"{'type':'hello','name':'a\\nb'}", ERROR_BAD_REQUEST, "control characters"},
    {"{'type':'hello','name':'" SIXTY_FOUR "x'}", ERROR_BAD_REQUEST, "64 characters"},
    {"{'type':'hello','key':'" SIXTY_FOUR "x'}", ERROR_BAD_REQUEST, "64 characters"},
    {"{'type':'hello','color':0}", ERROR_OUT_OF_RANGE, "from 1 to 15"},
    {"{'type':'presence','cursor':[1e13,0]}", ERROR_OUT_OF_RANGE, "cursor"},
    {"{'type':'presence','view':{'x':0}}", ERROR_BAD_REQUEST, "view: y is missing"},
    {"{'type':'speed','interval_ms':60001}", ERROR_OUT_OF_RANGE, "0 to 60000"},
    {"{'type':'rewind'}", ERROR_BAD_REQUEST, "either generation or seq"},
    {"{'type':'rewind','seq':1,'generation':1}", ERROR_BAD_REQUEST, "either generation or seq"},
    {"{'type':'revert','players':[]}", ERROR_BAD_REQUEST, "one or more ids"},
    {"{'type':'access','chat':1}", ERROR_BAD_REQUEST, "true or false"},
    {"{'type':'rule','rule':'B03/S23/C3'}", ERROR_UNSUPPORTED, "B0"},
    {"{'type':'load'}", ERROR_BAD_REQUEST, "pattern is missing"},
    {"{'type':'load','pattern':'o!','pattern_base64':'byE='}", ERROR_BAD_REQUEST, "not both"},
    {"{'type':'load','pattern_base64':'byE'}", ERROR_BAD_REQUEST, "base64"},
    {"{'type':'load','pattern_base64':'b28h-b28h'}", ERROR_BAD_REQUEST, "base64"},
};

TEST(each_mistake_gets_its_code_and_names_its_cause) {
    for (size_t i = 0; i < ARRAY_LENGTH(MISTAKES); i++) {
        Request request;
        Error error = {0};
        if (parse(MISTAKES[i].text, &request, &error) || error.code != MISTAKES[i].code)
            fail_msg("%s gave %s", MISTAKES[i].text, error_code_name(error.code));
        assert_contains(error.message, MISTAKES[i].cause);
        request_free(&request);
    }
}

TEST(an_id_comes_back_exactly_even_from_a_bad_request) {
    const char *ids[] = {"7", "-1.5", "9007199254740991", "\"a\\\"b\"", ("\"" SIXTY_FOUR "\"")};
    for (size_t i = 0; i < ARRAY_LENGTH(ids); i++) {
        Buffer text = {0};
        buffer_printf(&text, "{'type':'toggle','id':%s}", ids[i]);
        Request request;
        assert_false(parse(text.data, &request, &(Error){0}));
        assert_string_equal(request.id, ids[i]);
        request_free(&request);
        buffer_free(&text);
    }
}

TEST(values_at_the_limits_are_read_exactly) {
    Request request = parse_good("{'type':'set','alive':[[1e12,-1000000000000]],'unknown':[{}]}");
    assert_int_equal(request.alive.count, 1);
    assert_int_equal(request.alive.items[0].x, REQUEST_COORDINATE_LIMIT);
    assert_int_equal(request.alive.items[0].y, -REQUEST_COORDINATE_LIMIT);
    request_free(&request);

    request = parse_good("{'type':'hello','name':'" SIXTY_FOUR "','key':'a\\\\u0000'}");
    assert_string_equal(request.name, SIXTY_FOUR);
    assert_string_equal(request.key, "a\\u0000");
    request_free(&request);
}

TEST(what_is_left_out_has_its_default_or_is_absent) {
    assert_int_equal(parse_good("{'type':'step'}").generations, 1);
    assert_int_equal(parse_good("{'type':'speed','interval_ms':null}").interval_ms, ABSENT);
    assert_true(rect_equal(parse_good("{'type':'export'}").area, RECT_EVERYWHERE));
    assert_true(rect_is_empty(parse_good("{'type':'pan','w':0}").area));
}

TEST(base64_carries_any_bytes) {
    Request request = parse_good("{'type':'load','pattern_base64':'H4sA\\n/28='}");
    assert_int_equal(request.pattern.length, 5);
    assert_memory_equal(request.pattern.data, "\x1F\x8B\x00\xFF\x6F", 5);
    request_free(&request);
}

// Parses the start, the item that many times, and the end.
static bool parse_repeated(const char *start, const char *item, int count, const char *end,
                           Request *request, Error *error) {
    Buffer text = {0};
    buffer_append_text(&text, start);
    for (int i = 0; i < count; i++)
        buffer_append_text(&text, item);
    buffer_append_text(&text, end);
    bool parsed = parse(text.data, request, error);
    buffer_free(&text);
    return parsed;
}

TEST(a_message_of_too_many_values_is_refused_with_its_id) {
    Request request;
    Error error;
    assert_true(
        parse_repeated("{'type':'set','alive':[", "[1,2],", 199990, "[1,2]]}", &request, &error));
    request_free(&request);

    static const char *const items[] = {"[1,2],", "0,0,0,", "{'a':[],'b':'\\']'},"};
    for (size_t i = 0; i < ARRAY_LENGTH(items); i++) {
        assert_false(parse_repeated("{'type':'set','unknown':[", items[i], 200001, "0],'id':'a,['}",
                                    &request, &error));
        assert_int_equal(error.code, ERROR_TOO_LARGE);
        assert_string_equal(request.id, "\"a,[\"");
        request_free(&request);
    }
    assert_false(parse_repeated("{", "'a':0,", 600001, "'id':1}", &request, &error));
    assert_int_equal(error.code, ERROR_TOO_LARGE);
    request_free(&request);
}

TEST(what_is_in_a_string_does_not_count_as_values) {
    Request request;
    Error error;
    assert_true(
        parse_repeated("{'type':'load','pattern':'\\\\\\'", "[,{", 300000, "'}", &request, &error));
    request_free(&request);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_gets_its_code_and_names_its_cause),
        cmocka_unit_test(an_id_comes_back_exactly_even_from_a_bad_request),
        cmocka_unit_test(values_at_the_limits_are_read_exactly),
        cmocka_unit_test(what_is_left_out_has_its_default_or_is_absent),
        cmocka_unit_test(base64_carries_any_bytes),
        cmocka_unit_test(a_message_of_too_many_values_is_refused_with_its_id),
        cmocka_unit_test(what_is_in_a_string_does_not_count_as_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
