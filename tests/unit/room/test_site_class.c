// Templates, and a class that works on its copies.
#include "site_test.h"

#define PUPILS 30
#define SCHOOL rig_address(1)

static Client *sign_in(Rig *rig, const char *board, const char *token) {
    Client *client = visit_from(rig, board, SCHOOL);
    assert_acked(client_ask(client, "'type':'auth','token':'%s'", token));
    return client;
}

static Client *open_lesson(Rig *rig) {
    Client *maker = rig_connect(rig, SCHOOL);
    Client *teacher = sign_in(rig, "lesson", make_board(maker, "lesson", ",'title':'Soup'"));
    assert_acked(client_ask(teacher, "'type':'fill','x':0,'y':0,'w':100,'h':100"));
    assert_acked(client_ask(teacher, "'type':'access','guests':'viewer'"));
    assert_acked(client_ask(teacher, "'type':'describe_board','template':true"));
    return teacher;
}

static const cJSON *take(Rig *rig, const char *key) {
    Client *pupil = visit_from(rig, "lesson", SCHOOL);
    const cJSON *ack = client_ask(pupil, "'type':'take_copy','key':'%s','name':'Pupil'", key);
    client_disconnect(pupil);
    return ack;
}

TEST(thirty_pupils_behind_one_address_fit_within_the_default_limits) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *teacher = open_lesson(rig);
    Client *pupils[PUPILS];
    for (int i = 0; i < PUPILS; i++) {
        pupils[i] = visit_from(rig, "lesson", SCHOOL);
        client_post(pupils[i], "'type':'take_copy','key':'key-%d','name':'Pupil %d'", i, i);
    }
    rig_run(rig, 100 * MILLISECOND_NS);
    for (int i = 0; i < PUPILS; i++) {
        const cJSON *copy = client_find_reply(pupils[i], 1);
        assert_acked(copy);
        client_disconnect(pupils[i]);
        pupils[i] = sign_in(rig, json_text(copy, "board"), json_text(copy, "token"));
        pupils[i]->reports_drawn = true;
        client_send(pupils[i], "'type':'hello','key':'key-%d'", i);
        client_send(pupils[i], PAN_PACKED ",'paced':true,'presence':true");
        client_send(pupils[i], "'type':'start'");
    }
    // Each draws and points, and has a gallery as large as the teacher's wall open beside that.
    Buffer names = {0};
    const cJSON *wall = client_ask(teacher, "'type':'copies'");
    for (const cJSON *copy = field_of(wall, "boards")->child; copy; copy = copy->next)
        buffer_printf(&names, "%s'%s'", names.length ? "," : "", json_text(copy, "name"));
    for (int second = 0; second < 4; second++) {
        for (int i = 0; i < PUPILS; i++) {
            client_send(pupils[i], "'type':'toggle','x':%d,'y':-9", second);
            client_send(pupils[i], "'type':'boards','pictures':true,'names':[%s]", names.data);
            for (int move = 0; move < 20; move++)
                client_send(pupils[i], "'type':'presence','cursor':[%d,0]", move);
        }
        wall = client_ask(teacher, "'type':'copies','pictures':true");
        rig_run(rig, SECOND_NS);
    }
    buffer_free(&names);
    // The rates have recovered from each second, so the lesson could go on.
    Payer school = {SCHOOL, NULL};
    assert_true(limiter_check(rig->limiter, METER_READING, school,
                              READING_BURST * ADDRESS_RATE_FACTOR * 0.95, &(Error){0}));

    assert_int_equal(json_integer(wall, "total"), PUPILS);
    for (const cJSON *copy = field_of(wall, "boards")->child; copy; copy = copy->next) {
        assert_true(json_integer(field_of(copy, "picture"), "generation") >= 4);
        Client *visitor = sign_in(rig, json_text(copy, "name"), json_text(copy, "token"));
        assert_acked(client_ask(visitor, "'type':'export'"));
    }
    for (size_t i = 0; i < rig->client_count; i++)
        assert_int_equal(client_count_messages(rig->clients[i], "error"), 0);
    assert_int_equal(gateway_admit(rig->gateway, SCHOOL), ADMISSION_OK);
    end_site(rig, config);
}

TEST(a_key_has_one_copy_and_returns_to_it_with_its_rights) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *teacher = open_lesson(rig);
    Client *tabs[] = {visit(rig, "lesson", NULL), visit(rig, "lesson", NULL)};
    client_post(tabs[0], "'type':'take_copy','key':'mine'");
    const cJSON *copy = client_ask(tabs[1], "'type':'take_copy','key':'mine'");
    char name[BOARD_NAME_SIZE];
    snprintf(name, sizeof name, "%s", json_text(copy, "board"));
    assert_string_equal(json_text(client_find_reply(tabs[0], 1), "board"), name);
    assert_string_not_equal(json_text(take(rig, "other"), "board"), name);
    Client *pupil = sign_in(rig, name, json_text(copy, "token"));
    assert_true(is_true(status_of(pupil), "is_copy") && !is_true(status_of(pupil), "template"));
    assert_acked(client_ask(pupil, "'type':'hello','key':'mine','name':'Renamed'"));
    assert_string_equal(json_text(look_up(rig_admin(rig), name), "maker"), "Renamed");
    assert_acked(client_ask(teacher, "'type':'describe_board','template':false"));

    rig_destroy(rig);
    rig = rig_create(config);
    assert_outcome(take(rig, "latecomer"), "conflict");
    copy = take(rig, "mine");
    assert_string_equal(json_text(copy, "board"), name);
    assert_acked(client_ask(sign_in(rig, name, json_text(copy, "token")), "'type':'step'"));
    assert_string_equal(json_text(look_up(rig_admin(rig), name), "maker"), "Renamed");
    end_site(rig, config);
}

TEST(a_pupil_cannot_shut_out_the_teacher_nor_a_namesake_of_the_template_get_in) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *teacher = open_lesson(rig);
    const cJSON *copy = take(rig, "mine");
    const char *name = json_text(copy, "board");
    const char *token =
        json_text(field_of(client_ask(teacher, "'type':'copies'"), "boards")->child, "token");
    Client *pupil = sign_in(rig, name, json_text(copy, "token"));
    Client *visitor = sign_in(rig, name, token);
    assert_acked(
        client_ask(pupil, "'type':'ban','address':true,'player':%" PRId64, visitor->player));
    assert_acked(client_ask(pupil, "'type':'access','guests':'none'"));
    assert_acked(client_ask(sign_in(rig, name, token), "'type':'step'"));
    assert_outcome(client_ask(teacher, "'type':'show_copy','board':'%s'", name), "conflict");
    const char *other = json_text(take(rig, "other"), "board");
    assert_outcome(client_ask(visit(rig, other, NULL), "'type':'auth','token':'%s'", token),
                   "forbidden");
    assert_outcome(client_ask(pupil, "'type':'delete_board','board':'%s'", other), "not_found");
    assert_acked(client_ask(teacher, "'type':'delete_board','board':'%s'", other));

    assert_acked(client_ask(teacher, "'type':'delete_board'"));
    Client *namesake = open_lesson(rig);
    assert_int_equal(json_integer(client_ask(namesake, "'type':'copies'"), "total"), 0);
    assert_outcome(client_ask(namesake, "'type':'delete_board','board':'%s'", name), "not_found");
    end_site(rig, config);
}

TEST(a_showing_reaches_the_class_wherever_it_is_and_nobody_else) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *teacher = open_lesson(rig);
    const char *shown = json_text(take(rig, "star"), "board");
    Client *at_work = enter(rig, take(rig, "busy"));
    Client *onlooker = visit(rig, shown, NULL);
    Client *stray = rig_guest(rig);
    Client *stranger = rig_guest(rig);
    assert_acked(client_ask(stray, "'type':'hello','key':'busy'"));
    assert_acked(client_ask(stranger, "'type':'hello','key':'else'"));
    assert_acked(client_ask(teacher, "'type':'show_copy','board':'%s'", shown));
    assert_string_equal(json_text(client_find_last(at_work, "show"), "board"), shown);
    assert_string_equal(json_text(client_find_last(stray, "show"), "maker"), "Pupil");
    assert_null(client_find_last(stranger, "show"));
    assert_null(client_find_last(onlooker, "show"));
    assert_acked(client_ask(teacher, "'type':'show_copy'"));
    assert_true(cJSON_IsNull(field_of(client_find_last(at_work, "show"), "board")));
    assert_outcome(client_ask(teacher, "'type':'show_copy','board':'lesson'"), "not_found");
    end_site(rig, config);
}

TEST(an_invited_teacher_has_their_right_to_create_on_their_own_board) {
    RigConfig config = site_defaults();
    config.site.creators = ROLE_OPERATOR;
    Rig *rig = rig_create(config);
    const cJSON *invite = client_ask(rig_admin(rig), "'type':'invite','role':'operator'");
    int64_t invite_id = json_integer(invite, "invite");
    char token[TOKEN_SIZE];
    snprintf(token, sizeof token, "%s",
             make_board(sign_in(rig, NULL, json_text(invite, "token")), "lesson", ""));
    rig_destroy(rig);
    rig = rig_create(config);
    Client *teacher = sign_in(rig, "lesson", token);
    assert_acked(client_ask(teacher, "'type':'describe_board','template':true"));
    Client *second = sign_in(rig, "second", make_board(teacher, "second", ",'copy':true"));
    assert_true(is_true(client_ask(second, "'type':'boards','limit':0"), "may_create"));
    assert_outcome(client_ask(visit(rig, "lesson", NULL), "'type':'create_board'"), "forbidden");
    assert_outcome(client_ask(enter(rig, take(rig, "mine")), "'type':'create_board'"), "forbidden");

    assert_acked(client_ask(rig_admin(rig), "'type':'revoke','invite':%" PRId64, invite_id));
    assert_outcome(client_ask(teacher, "'type':'create_board'"), "forbidden");
    assert_outcome(client_ask(second, "'type':'create_board'"), "forbidden");
    end_site(rig, config);
}

TEST(the_copy_of_a_closed_template_is_closed) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *teacher = open_lesson(rig);
    assert_acked(client_ask(teacher, "'type':'access','guests':'none'"));
    Client *pupil = sign_in(
        rig, "lesson", json_text(client_ask(teacher, "'type':'invite','role':'viewer'"), "token"));
    const cJSON *copy = client_ask(pupil, "'type':'take_copy','key':'mine'");
    assert_null(status_of(visit(rig, json_text(copy, "board"), NULL)));
    assert_acked(client_ask(enter(rig, copy), "'type':'step'"));
    end_site(rig, config);
}

TEST(creating_waits_for_the_catalogue_at_a_start_and_is_dropped_at_a_stop) {
    RigConfig config = site_defaults();
    config.site.boards.quotas.max_per_address = 1 + PUPILS;
    Rig *rig = rig_create(config);
    open_lesson(rig);
    char key[16];
    for (int i = 0; i < PUPILS; i++) {
        snprintf(key, sizeof key, "key-%d", i);
        assert_acked(take(rig, key));
    }
    rig_destroy(rig);
    rig = rig_create(config);
    assert_outcome(client_ask(rig_connect(rig, SCHOOL), "'type':'create_board'"), "too_large");

    rig_destroy(rig);
    rig = rig_create(config);
    rig->board = "lesson";
    Client *pupil = rig_connect(rig, rig_address(2));
    for (int i = 0; i < PUPILS; i++)
        client_send(pupil, "'type':'take_copy','key':'key-%d'", i);
    for (int boards_read = 0; boards_read < PUPILS / 3; boards_read++) {
        site_work(rig->site);
        site_run_boards(rig->site);
    }
    rig_destroy(rig);
    rig = rig_create(config);
    assert_int_equal(metric_of(rig, "boards"), 1 + PUPILS);
    end_site(rig, config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thirty_pupils_behind_one_address_fit_within_the_default_limits),
        cmocka_unit_test(a_key_has_one_copy_and_returns_to_it_with_its_rights),
        cmocka_unit_test(a_pupil_cannot_shut_out_the_teacher_nor_a_namesake_of_the_template_get_in),
        cmocka_unit_test(a_showing_reaches_the_class_wherever_it_is_and_nobody_else),
        cmocka_unit_test(an_invited_teacher_has_their_right_to_create_on_their_own_board),
        cmocka_unit_test(the_copy_of_a_closed_template_is_closed),
        cmocka_unit_test(creating_waits_for_the_catalogue_at_a_start_and_is_dropped_at_a_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
