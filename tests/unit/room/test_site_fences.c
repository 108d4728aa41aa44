// What each role may do on its own board and on another's, and what an outsider can learn.
#include "request_rows.h"
#include "site_test.h"

#define BLOCK ",'pattern':'2o$2o!'"

static void try_everything(Client *client, Role role) {
    for (size_t i = 1; i < ARRAY_LENGTH(REQUESTS); i++) {
        const cJSON *reply =
            client_ask(client, "'type':'%s'%s", REQUESTS[i].name, REQUESTS[i].fields);
        if (!reply || (strcmp(outcome_of(reply), "forbidden") == 0) != (role < REQUESTS[i].role))
            fail_msg("%s by %s gave %s", REQUESTS[i].name, role_name(role), outcome_of(reply));
    }
}

TEST(a_role_on_one_board_gives_its_requests_there_and_none_on_another) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *maker = rig_guest(rig);
    const char *secret =
        make_board(maker, "theirs", ",'guests':'none','listed':true,'title':'Hidden'" BLOCK);
    for (Role role = ROLE_NONE; role < ROLE_COUNT; role++) {
        const char *name = role_name(role);
        Client *owner = visit(rig, name, make_board(maker, name, ",'guests':'none'"));
        const char *token = role == ROLE_ADMIN ? RIG_TOKEN : NULL;
        if (role > ROLE_NONE && !token)
            token = json_text(client_ask(owner, "'type':'invite','role':'%s'", name), "token");
        Client *at_home = visit(rig, name, token);
        try_everything(at_home, role);

        Client *abroad = visit(rig, "theirs", NULL);
        if (token)
            assert_outcome(client_ask(abroad, "'type':'auth','token':'%s'", token),
                           role == ROLE_ADMIN ? "ack" : "forbidden");
        try_everything(abroad, role == ROLE_ADMIN ? ROLE_ADMIN : ROLE_NONE);
        assert_int_equal(has_heard(abroad, "Hidden"), role == ROLE_ADMIN);
        assert_int_equal(has_heard(at_home, "Hidden"), role == ROLE_ADMIN);
        assert_int_equal(!abroad->last_frame, role != ROLE_ADMIN);
        assert_false(has_heard(abroad, secret) || has_heard(at_home, secret));
        rig_run(rig, 0);
        assert_int_equal(!site_find_board(rig->site, name), role >= ROLE_OWNER);
    }
    assert_null(strstr(rig->log_text, secret));
    end_site(rig, config);
}

static bool is_social(const char *name) {
    char word[40];
    snprintf(word, sizeof word, " %s ", name);
    return strstr(" chat summon access kick ban unban invite confirm_invite revoke lock unlock"
                  " describe_board take_copy copies show_copy remove_chat home arena configure "
                  "end_season replace_token ",
                  word);
}

TEST(a_sandbox_lets_in_only_its_maker_and_refuses_what_concerns_other_people) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    const cJSON *made = make_sandbox(rig_guest(rig), BLOCK);
    const char *name = json_text(made, "board");
    for (Role role = ROLE_NONE; role < ROLE_COUNT; role++) {
        assert_acked(client_ask(admin, "'type':'access','guests':'%s'", role_name(role)));
        const char *token =
            role == ROLE_NONE
                ? RIG_TOKEN
                : json_text(client_ask(admin, "'type':'invite','role':'%s'", role_name(role)),
                            "token");
        Client *outsider = visit(rig, name, NULL);
        assert_outcome(client_ask(outsider, "'type':'auth','token':'%s'", token), "forbidden");
        try_everything(outsider, ROLE_NONE);
        assert_true(!outsider->last_frame && !status_of(outsider));
    }
    assert_null(look_up(admin, name));
    assert_int_equal(json_integer(client_ask(admin, "'type':'boards'"), "total"), 0);
    assert_outcome(client_ask(admin, "'type':'delete_board','board':'%s'", name), "not_found");

    assert_acked(client_ask(admin, "'type':'access','guests':'editor'"));
    Client *owner = enter(rig, made);
    for (size_t i = 1; i < ARRAY_LENGTH(REQUESTS); i++) {
        const cJSON *reply =
            client_ask(owner, "'type':'%s'%s", REQUESTS[i].name, REQUESTS[i].fields);
        if (!reply || (strcmp(outcome_of(reply), "forbidden") == 0) != is_social(REQUESTS[i].name))
            fail_msg("%s gave %s", REQUESTS[i].name, outcome_of(reply));
    }
    assert_int_equal(owner->close_code, 4004);
    assert_null(site_find_board(rig->site, name));
    assert_null(strstr(rig->log_text, name));
    end_site(rig, config);
}

TEST(a_board_that_guests_may_not_view_is_listed_like_none_awake_or_asleep) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *outsider = rig_guest(rig);
    make_board(rig_guest(rig), "unlisted", "");
    Client *owner = visit(rig, "club", make_board(rig_guest(rig), "club", ",'listed':true" BLOCK));
    assert_int_equal(json_integer(client_ask(outsider, "'type':'boards'"), "total"), 1);
    assert_non_null(look_up(outsider, "unlisted"));
    assert_null(field_of(look_up(outsider, "club"), "maker"));
    assert_acked(client_ask(owner, "'type':'access','guests':'none'"));
    for (int restarts = 0; restarts < 2; restarts++) {
        assert_int_equal(json_integer(client_ask(outsider, "'type':'boards'"), "total"), 0);
        assert_null(look_up(outsider, "club"));
        assert_non_null(look_up(rig_admin(rig), "club"));
        assert_outcome(client_ask(outsider, "'type':'delete_board','board':'club'"), "forbidden");
        rig_destroy(rig);
        rig = rig_create(config);
        outsider = rig_guest(rig);
    }
    end_site(rig, config);
}

TEST(an_owner_sees_no_address_and_has_no_power_over_admins) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    const char *token = make_board(rig_guest(rig), "club", "");
    Client *owner = visit(rig, "club", token);
    Client *admin = visit(rig, "club", RIG_TOKEN);
    Client *guest = visit(rig, "club", NULL);
    assert_acked(client_ask(admin, "'type':'toggle','x':0,'y':0"));
    assert_acked(client_ask(owner, "'type':'players'"));
    assert_acked(client_ask(owner, "'type':'ban','address':true,'player':%" PRId64, guest->player));
    assert_true(is_true(field_of(client_ask(owner, "'type':'bans'"), "bans")->child, "by_address"));
    assert_acked(client_ask(owner, "'type':'edits'"));
    assert_acked(client_ask(admin, "'type':'bans'"));
    assert_true(has_heard(admin, "10.0.") && !has_heard(owner, "10.0."));

    int64_t invite = json_integer(client_ask(admin, "'type':'invite','role':'admin'"), "invite");
    assert_outcome(client_ask(owner, "'type':'revoke','invite':%" PRId64, invite), "forbidden");
    assert_outcome(client_ask(owner, "'type':'confirm_invite','invite':%" PRId64, invite),
                   "forbidden");
    assert_outcome(client_ask(owner, "'type':'invite','role':'admin'"), "forbidden");
    assert_outcome(client_ask(owner, "'type':'access','guests':'admin'"), "forbidden");
    assert_outcome(client_ask(owner, "'type':'create_board','guests':'admin'"), "forbidden");
    assert_outcome(client_ask(owner, "'type':'kick','player':%" PRId64, admin->player),
                   "forbidden");
    assert_outcome(client_ask(owner, "'type':'ban','player':%" PRId64, admin->player), "forbidden");
    client_disconnect(admin);
    assert_outcome(client_ask(owner, "'type':'ban','player':%" PRId64, admin->player), "forbidden");
    client_disconnect(owner);
    rig_run(rig, DAY_NS);
    assert_int_equal(metric_of(rig, "boards_loaded"), 0);
    assert_outcome(
        client_ask(visit(rig, "club", token), "'type':'ban','player':%" PRId64, admin->player),
        "forbidden");
    end_site(rig, config);
}

TEST(an_owner_is_under_the_rates_but_not_under_the_boards_locks_and_bans) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    const char *token = make_board(rig_guest(rig), "club", "");
    Client *owner = visit_from(rig, "club", rig_address(1));
    Client *neighbour = visit_from(rig, "club", rig_address(1));
    assert_acked(client_ask(owner, "'type':'auth','token':'%s'", token));
    assert_acked(client_ask(owner, "'type':'lock'" AREA));
    assert_outcome(client_ask(neighbour, "'type':'fill'" AREA), "forbidden");
    assert_acked(
        client_ask(owner, "'type':'ban','address':true,'player':%" PRId64, neighbour->player));
    assert_acked(client_ask(owner, "'type':'fill'" AREA));

    assert_outcome(client_ask(owner, "'type':'fill','x':0,'y':0,'w':900,'h':900"), "too_large");
    for (int i = 0; i < 300; i++)
        client_send(owner, "'type':'players'");
    assert_outcome(client_ask(owner, "'type':'players'"), "rate_limited");
    end_site(rig, config);
}

TEST(an_owner_pays_for_long_lists) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *owner = visit(rig, "club", make_board(rig_guest(rig), "club", ""));
    for (int i = 0; i < MAX_LISTED_PLAYERS; i++)
        visit(rig, "club", NULL)->ignores_messages = true;
    for (int i = 0; i < 100; i++)
        client_send(owner, "'type':'players'");
    assert_outcome(client_ask(owner, "'type':'sync'"), "rate_limited");
    end_site(rig, config);
}

TEST(creating_takes_the_role_on_the_main_board_wherever_it_is_asked) {
    RigConfig config = site_defaults();
    config.site.creators = ROLE_OPERATOR;
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    Client *owner = visit(rig, "club", make_board(admin, "club", ""));
    const cJSON *listing = client_ask(owner, "'type':'boards','limit':0");
    assert_false(is_true(listing, "may_create"));
    assert_non_null(strstr(json_text(listing, "why_not"), "operator"));
    assert_outcome(client_ask(owner, "'type':'create_board'"), "forbidden");
    assert_outcome(client_ask(owner, "'type':'describe_board','template':true"), "forbidden");
    assert_outcome(client_ask(rig_guest(rig), "'type':'create_board'"), "forbidden");
    assert_outcome(client_ask(admin, "'type':'delete_board'"), "forbidden");

    assert_acked(client_ask(admin, "'type':'access','guests':'operator'"));
    assert_true(is_true(client_ask(owner, "'type':'boards','limit':0"), "may_create"));
    assert_acked(client_ask(owner, "'type':'create_board'"));
    end_site(rig, config);
}

TEST(an_owner_cannot_fill_the_log) {
    RigConfig config = site_defaults();
    config.site.boards.quotas.board_memory_bytes = MIB;
    Rig *rig = rig_create(config);
    Client *owner = visit(rig, "club", make_board(rig_guest(rig), "club", EXPLOSION));
    size_t length = rig->log_length;
    run_until_stopped(owner);
    assert_false(is_true(status_of(owner), "running"));
    const char *pattern = "#C rule B36/S23 is nice\\nx = 3, y = 1\\n3o!";
    assert_non_null(
        field_of(client_ask(owner, "'type':'load','pattern':'%s'", pattern), "warning"));
    assert_int_equal(rig->log_length, length);
    assert_acked(client_ask(rig_admin(rig), "'type':'load','pattern':'%s'", pattern));
    assert_non_null(strstr(rig->log_text, "load: "));
    end_site(rig, config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_role_on_one_board_gives_its_requests_there_and_none_on_another),
        cmocka_unit_test(a_sandbox_lets_in_only_its_maker_and_refuses_what_concerns_other_people),
        cmocka_unit_test(a_board_that_guests_may_not_view_is_listed_like_none_awake_or_asleep),
        cmocka_unit_test(an_owner_sees_no_address_and_has_no_power_over_admins),
        cmocka_unit_test(an_owner_is_under_the_rates_but_not_under_the_boards_locks_and_bans),
        cmocka_unit_test(an_owner_pays_for_long_lists),
        cmocka_unit_test(creating_takes_the_role_on_the_main_board_wherever_it_is_asked),
        cmocka_unit_test(an_owner_cannot_fill_the_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
