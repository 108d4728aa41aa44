// Sandboxes: how they begin, last, meet their quotas and end.
#include "site_test.h"

#define NEW_SANDBOX "'type':'create_board','sandbox':true"
#define MINUTE_NS (60 * SECOND_NS)

static bool exists(Rig *rig, const cJSON *made) {
    rig_run(rig, 0);
    return site_find_board(rig->site, json_text(made, "board"));
}

static int64_t generation_of(Client *client) {
    return json_integer(client_ask(client, "'type':'sync'"), "generation");
}

TEST(a_viewer_runs_and_resets_a_copy_where_no_board_may_be_made) {
    RigConfig config = site_defaults();
    config.site.boards.quotas.max_boards = 0;
    config.board.guests = ROLE_VIEWER;
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, "'type':'hello','color':5"));
    assert_acked(client_ask(admin, "'type':'rule','rule':'B36/S23'"));
    assert_acked(client_ask(admin, "'type':'paste','pattern':'3o20b2o$23b2o!','x':-2,'y':3"));
    assert_acked(client_ask(admin, "'type':'step','generations':7"));
    assert_acked(client_ask(admin, "'type':'start'"));

    Client *owner =
        enter(rig, make_sandbox(rig_guest(rig), ",'copy':true,'x':-9,'y':0,'w':20,'h':9"));
    assert_true(is_true(status_of(owner), "sandbox") && !is_true(status_of(owner), "running"));
    assert_string_equal(json_text(status_of(owner), "rule"), "B36/S23");
    const cJSON *overview = client_ask(owner, "'type':'overview'");
    assert_int_equal(json_integer(overview, "generation"), 0);
    assert_int_equal(json_integer(field_of(overview, "bounds"), "x"), -1);
    assert_int_equal(cJSON_GetArrayItem(field_of(overview, "colors"), 5)->valueint, 3);

    assert_acked(client_ask(owner, "'type':'paste'" GLIDER ",'x':50,'y':50"));
    const char *start = export_of(owner);
    assert_acked(client_ask(owner, "'type':'step','generations':101"));
    assert_string_not_equal(export_of(owner), start);
    assert_acked(client_ask(owner, "'type':'rewind','generation':0"));
    assert_string_equal(export_of(owner), start);
    assert_outcome(client_ask(owner, "'type':'create_board','copy':true"), "forbidden");
    assert_int_equal(metric_of(rig, "sandboxes"), 1);
    assert_int_equal(metric_of(rig, "boards"), 0);
    end_site(rig, config);
}

TEST(it_begins_at_generation_0_unless_its_rule_alternates) {
    static const struct {
        const char *rule;
        int from, to;
    } cases[] = {{"B3/S23", 7, 0}, {"B0/S2", 7, 1}, {"B0/S2", 8, 0}, {"B0/S28", 7, 0}};
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        char fields[200];
        snprintf(fields, sizeof fields,
                 ",'pattern':'#CXRLE Gen=%d\\nx = 3, y = 1, rule = %s\\n3o!'", cases[i].from,
                 cases[i].rule);
        Client *owner = enter(rig, make_sandbox(rig_guest(rig), fields));
        assert_int_equal(generation_of(owner), cases[i].to);
        assert_int_equal(generation_of(enter(rig, make_sandbox(owner, ",'copy':true"))),
                         cases[i].to);
    }
    end_site(rig, config);
}

TEST(it_stops_with_nobody_there_and_goes_after_a_while_or_at_a_restart) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    const cJSON *made = make_sandbox(rig_guest(rig), GLIDER);
    Client *owner = enter(rig, made);
    assert_acked(client_ask(owner, "'type':'start'"));
    rig_run(rig, 1100 * MILLISECOND_NS);
    client_disconnect(owner);
    rig_run(rig, 9 * MINUTE_NS);
    owner = enter(rig, made);
    assert_int_equal(generation_of(owner), 4);
    begin_endless_step(owner);
    client_disconnect(owner);
    owner = enter(rig, made);
    assert_acked(client_ask(owner, "'type':'toggle','x':0,'y':0"));
    rig_run(rig, 11 * MINUTE_NS);
    assert_true(exists(rig, made));
    client_disconnect(owner);
    rig_run(rig, 11 * MINUTE_NS);
    assert_false(exists(rig, made));

    enter(rig, make_sandbox(rig_guest(rig), GLIDER));
    rig_destroy(rig);
    rig = rig_create(config);
    assert_int_equal(metric_of(rig, "sandboxes") + metric_of(rig, "boards"), 0);
    end_site(rig, config);
}

TEST(keeping_one_takes_its_makers_right_on_the_main_board) {
    RigConfig config = site_defaults();
    config.site.creators = ROLE_ADMIN;
    Rig *rig = rig_create(config);
    Client *guests = enter(rig, make_sandbox(rig_guest(rig), GLIDER));
    assert_outcome(client_ask(guests, "'type':'create_board','copy':true"), "forbidden");
    Client *admins = enter(rig, make_sandbox(rig_admin(rig), GLIDER));
    make_board(admins, "kept", ",'copy':true");
    Client *visitor = visit(rig, "kept", NULL);
    assert_string_equal(export_of(visitor), export_of(admins));
    assert_false(is_true(status_of(visitor), "sandbox"));
    // The right to create is all that it has of an admin's.
    assert_int_equal(json_integer(client_ask(admins, "'type':'boards'"), "total"), 0);
    assert_outcome(client_ask(admins, "'type':'delete_board','board':'kept'"), "not_found");
    end_site(rig, config);
}

TEST(a_ban_by_address_on_the_main_board_holds_there) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *maker = rig_connect(rig, rig_address(1));
    const cJSON *made = make_sandbox(maker, "");
    Client *owner = visit_from(rig, json_text(made, "board"), rig_address(1));
    assert_acked(client_ask(owner, "'type':'auth','token':'%s'", json_text(made, "token")));
    assert_acked(
        client_ask(rig_admin(rig), "'type':'ban','address':true,'player':%" PRId64, maker->player));
    rig_run(rig, 0);
    assert_int_equal(owner->close_code, CLOSE_BANNED);
    end_site(rig, config);
}

TEST(a_refusal_says_why_and_leaves_none) {
    static const char *const refusals[][2] = {
        {"bad_request", "'name':'mine'"},
        {"bad_request", "'title':'Mine'"},
        {"bad_request", "'listed':true"},
        {"bad_request", "'guests':'viewer'"},
        {"out_of_range", "'pattern':'99o!','rule':'B3/S23:T8,8'"},
        {"too_large", "'copy':true"},
    };
    RigConfig config = site_defaults();
    config.site.sandboxes.quotas.board_memory_bytes = 256 * KIB;
    Rig *rig = rig_create(config);
    assert_acked(client_ask(rig_admin(rig), "'type':'fill','x':0,'y':0,'w':1500,'h':1500"));
    Client *guest = rig_connect(rig, rig_address(1));
    for (size_t i = 0; i < ARRAY_LENGTH(refusals); i++)
        assert_outcome(client_ask(guest, NEW_SANDBOX ",%s", refusals[i][1]), refusals[i][0]);
    assert_true(has_heard(guest, "--sandbox-memory"));
    limiter_charge(rig->limiter, METER_SANDBOXES, (Payer){rig_address(1), NULL},
                   SANDBOX_RATE.burst);
    assert_outcome(client_ask(guest, NEW_SANDBOX), "rate_limited");
    assert_int_equal(metric_of(rig, "sandboxes"), 0);
    make_board(guest, "unhindered", "");

    rig_destroy(rig);
    config.site.sandboxes.quotas.max_boards = 0;
    rig = rig_create(config);
    assert_outcome(client_ask(rig_admin(rig), NEW_SANDBOX), "forbidden");
    end_site(rig, config);
}

TEST(at_a_limit_the_one_that_has_been_empty_for_longest_gives_way) {
    RigConfig config = site_defaults();
    config.site.sandboxes.quotas.max_boards = 3;
    config.site.sandboxes.quotas.max_per_address = 2;
    Rig *rig = rig_create(config);
    Client *maker = rig_guest(rig);
    const cJSON *strangers = make_sandbox(rig_guest(rig), "");
    const cJSON *first = make_sandbox(maker, "");
    const cJSON *second = make_sandbox(maker, "");
    rig_run(rig, SECOND_NS);
    client_disconnect(enter(rig, first));
    const cJSON *third = make_sandbox(maker, "");
    assert_true(exists(rig, strangers) && exists(rig, first) && !exists(rig, second));
    enter(rig, first);
    enter(rig, third);
    assert_outcome(client_ask(maker, NEW_SANDBOX), "too_large");
    assert_true(has_heard(maker, "address has made"));

    Client *newcomer = rig_guest(rig);
    enter(rig, make_sandbox(newcomer, ""));
    assert_false(exists(rig, strangers));
    assert_outcome(client_ask(newcomer, NEW_SANDBOX), "too_large");
    assert_true(has_heard(newcomer, "site is full"));
    end_site(rig, config);
}

TEST(thirty_pupils_behind_one_address_make_one_every_ten_seconds) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *at_main[30];
    Client *inside[30] = {0};
    for (int round = 0; round < 4; round++, rig_run(rig, 10 * SECOND_NS)) {
        for (int i = 0; i < 30; i++) {
            if (round == 0)
                at_main[i] = rig_connect(rig, rig_address(1));
            else
                client_disconnect(inside[i]);
            const cJSON *made = make_sandbox(at_main[i], GLIDER);
            inside[i] = visit_from(rig, json_text(made, "board"), rig_address(1));
            assert_acked(
                client_ask(inside[i], "'type':'auth','token':'%s'", json_text(made, "token")));
        }
    }
    end_site(rig, config);
}

TEST(its_quotas_are_apart_from_those_of_boards_and_addresses) {
    RigConfig config = site_defaults();
    config.site.boards.quotas.site_memory_bytes = 4 * MIB;
    config.site.boards.quotas.max_per_address = 0;
    config.site.sandboxes.quotas.board_memory_bytes = 4 * MIB;
    Rig *rig = rig_create(config);
    Client *maker = rig_guest(rig);
    Client *hog = enter(rig, make_sandbox(maker, EXPLOSION));
    run_until_stopped(hog);
    assert_non_null(strstr(json_text(status_of(hog), "reason"), "--sandbox-memory"));
    Client *owner = visit(rig, "club", make_board(maker, "club", EXPLOSION));
    assert_acked(client_ask(owner, "'type':'step','generations':200"));
    assert_int_equal(generation_of(owner), 200);

    const cJSON *made = make_sandbox(maker, "");
    Client *spent = visit_from(rig, json_text(made, "board"), rig_address(1));
    assert_acked(client_ask(spent, "'type':'auth','token':'%s'", json_text(made, "token")));
    Payer address = {rig_address(1), NULL};
    assert_acked(client_ask(spent, "'type':'fill','x':0,'y':0,'w':300,'h':300"));
    assert_true(limiter_take(rig->limiter, METER_MEMORY, address, GIB, &(Error){0}));
    assert_true(limiter_take(rig->limiter, METER_JOURNAL, address, GIB, &(Error){0}));
    assert_acked(client_ask(spent, "'type':'toggle','x':0,'y':0"));
    end_site(rig, config);
}

TEST(its_history_and_saves_have_a_limit) {
    RigConfig config = site_defaults();
    config.limits = (LimiterConfig){0};
    config.site.sandboxes.quotas.board_disk_bytes = MIB;
    Rig *rig = rig_create(config);
    const cJSON *refusal = save_until_refused(enter(rig, make_sandbox(rig_guest(rig), "")));
    assert_non_null(strstr(json_text(refusal, "message"), "--sandbox-history"));
    assert_true(metric_of(rig, "sandboxes_memory_bytes") >= (int64_t)MIB);
    assert_int_equal(metric_of(rig, "boards_store_bytes"), 0);
    end_site(rig, config);
}

TEST(many_sandboxes_do_not_multiply_an_addresss_forecasts) {
    enum {
        COUNT = MAX_STUDIES_PER_ADDRESS + 2
    };
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *maker = rig_guest(rig);
    Client *owners[COUNT];
    int64_t ids[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const cJSON *made = make_sandbox(maker, "");
        owners[i] = visit_from(rig, json_text(made, "board"), rig_address(1));
        assert_acked(client_ask(owners[i], "'type':'auth','token':'%s'", json_text(made, "token")));
    }
    for (int i = 0; i < COUNT; i++)
        ids[i] = client_post(owners[i], "'type':'aim'" GLIDER ",'x':0,'y':0,'generations':1000");
    rig_run(rig, SECOND_NS);
    int answered = 0;
    for (int i = 0; i < COUNT; i++)
        answered += strcmp(outcome_of(client_find_reply(owners[i], ids[i])), "ack") == 0;
    assert_int_equal(answered, MAX_STUDIES_PER_ADDRESS);
    assert_acked(client_ask(owners[COUNT - 1], "'type':'aim'" GLIDER ",'x':0,'y':0"));
    end_site(rig, config);
}

TEST(at_the_sites_limit_the_address_that_has_most_gives_way) {
    RigConfig config = site_defaults();
    config.site.sandboxes.quotas.max_boards = 3;
    Rig *rig = rig_create(config);
    const cJSON *pupils = make_sandbox(rig_guest(rig), "");
    rig_run(rig, SECOND_NS);
    Client *hoarder = rig_guest(rig);
    const cJSON *first = make_sandbox(hoarder, "");
    rig_run(rig, SECOND_NS);
    for (int i = 0; i < 5; i++)
        make_sandbox(hoarder, "");
    assert_true(exists(rig, pupils) && !exists(rig, first));
    assert_outcome(
        client_ask(hoarder, "'type':'create_board','name':'%s'", json_text(pupils, "board")),
        "conflict");
    end_site(rig, config);
}

TEST(a_new_sandboxs_cells_must_fit_in_what_its_address_has_left) {
    RigConfig config = site_defaults();
    config.site.sandboxes.quotas.site_memory_bytes = 32 * MIB;
    Rig *rig = rig_create(config);
    Client *maker = rig_guest(rig);
    const cJSON *small = make_sandbox(maker, "");
    int made = 0;
    while (made < 20 &&
           strcmp(outcome_of(client_ask(maker, NEW_SANDBOX ",'pattern':'100000o!'")), "ack") == 0)
        made++;
    assert_in_range(made, 1, 4);
    assert_true(has_heard(maker, "memory that is left"));
    assert_true(exists(rig, small) && exists(rig, make_sandbox(maker, GLIDER)));
    end_site(rig, config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_viewer_runs_and_resets_a_copy_where_no_board_may_be_made),
        cmocka_unit_test(it_begins_at_generation_0_unless_its_rule_alternates),
        cmocka_unit_test(it_stops_with_nobody_there_and_goes_after_a_while_or_at_a_restart),
        cmocka_unit_test(keeping_one_takes_its_makers_right_on_the_main_board),
        cmocka_unit_test(a_ban_by_address_on_the_main_board_holds_there),
        cmocka_unit_test(a_refusal_says_why_and_leaves_none),
        cmocka_unit_test(at_a_limit_the_one_that_has_been_empty_for_longest_gives_way),
        cmocka_unit_test(thirty_pupils_behind_one_address_make_one_every_ten_seconds),
        cmocka_unit_test(its_quotas_are_apart_from_those_of_boards_and_addresses),
        cmocka_unit_test(its_history_and_saves_have_a_limit),
        cmocka_unit_test(many_sandboxes_do_not_multiply_an_addresss_forecasts),
        cmocka_unit_test(at_the_sites_limit_the_address_that_has_most_gives_way),
        cmocka_unit_test(a_new_sandboxs_cells_must_fit_in_what_its_address_has_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
