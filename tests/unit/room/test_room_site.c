// Two boards in one process share the limits of an address, and the main board's admins and bans by
// address, and nothing else.
#include "site_test.h"

typedef struct Pair {
    Rig *rig;
    RigConfig config;
    Client *admins[2], *guests[2]; // the guests come from one address
} Pair;

static Pair open_pair(RigConfig config) {
    Pair pair = {.rig = rig_create(config), .config = config};
    for (int i = 0; i < 2; i++) {
        if (i > 0)
            make_board(pair.admins[0], "other", "");
        pair.admins[i] = visit(pair.rig, i ? "other" : NULL, RIG_TOKEN);
        pair.guests[i] = visit_from(pair.rig, i ? "other" : NULL, rig_address(1));
        assert_acked(client_ask(pair.guests[i], PAN_PACKED));
    }
    return pair;
}

TEST(each_board_has_its_own_cells_tick_chat_and_bans) {
    Pair pair = open_pair(site_defaults());
    Client **admins = pair.admins;
    Client **guests = pair.guests;
    assert_acked(client_ask(guests[0], "'type':'paste','pattern':'3o!','x':9,'y':9"));
    assert_acked(client_ask(guests[1], "'type':'paste','pattern':'2o$2o!','x':9,'y':9"));
    assert_acked(client_ask(admins[0], "'type':'start'"));
    assert_acked(client_ask(admins[1], "'type':'chat','text':'only here'"));
    rig_run(pair.rig, SECOND_NS);
    assert_true(guests[0]->screen.population == 3 && guests[0]->screen.generation == 4);
    assert_true(guests[1]->screen.population == 4 && guests[1]->screen.generation == 0);
    assert_int_equal(client_count_messages(guests[0], "chat"), 0);
    assert_int_equal(client_count_messages(guests[1], "chat"), 1);

    assert_acked(
        client_ask(admins[1], "'type':'ban','address':true,'player':%" PRId64, guests[1]->player));
    assert_int_equal(guests[1]->close_code, 4003);
    assert_acked(client_ask(guests[0], "'type':'toggle','x':0,'y':0"));
    end_site(pair.rig, pair.config);
}

TEST(an_invite_is_for_its_own_board) {
    Pair pair = open_pair(site_defaults());
    const char *token =
        json_text(client_ask(pair.admins[0], "'type':'invite','role':'owner'"), "token");
    assert_outcome(client_ask(pair.guests[1], "'type':'auth','token':'%s'", token), "forbidden");
    assert_acked(client_ask(pair.guests[0], "'type':'auth','token':'%s'", token));
    end_site(pair.rig, pair.config);
}

TEST(a_ban_by_address_on_the_main_board_holds_everywhere_until_it_is_lifted) {
    Pair pair = open_pair(site_defaults());
    const char *token = make_board(pair.guests[0], "mine", "");
    int64_t player = pair.guests[0]->player;
    assert_acked(
        client_ask(pair.admins[0], "'type':'ban','address':true,'player':%" PRId64, player));
    assert_int_equal(pair.guests[1]->close_code, 4003);
    Client *owner = visit_from(pair.rig, "mine", rig_address(1));
    client_ask(owner, "'type':'auth','token':'%s'", token);
    assert_int_equal(owner->close_code, 4003);
    assert_null(status_of(owner));
    Room *room = hosted_room(site_find_board(pair.rig->site, "mine"));
    assert_false(room_authorize(room, rig_address(1), token, &(Role){0}, &(Error){0}));

    Client *admin = visit_from(pair.rig, "mine", rig_address(1));
    assert_acked(client_ask(admin, "'type':'auth','token':'" RIG_TOKEN "'"));
    assert_acked(client_ask(admin, "'type':'saves'"));
    assert_acked(client_ask(pair.admins[0], "'type':'unban','player':%" PRId64, player));
    assert_acked(client_ask(visit_from(pair.rig, "mine", rig_address(1)), "'type':'sync'"));
    end_site(pair.rig, pair.config);
}

TEST(the_main_boards_invited_admins_are_admins_everywhere_until_they_are_revoked) {
    Pair pair = open_pair(site_defaults());
    const cJSON *invite = client_ask(pair.admins[0], "'type':'invite','role':'admin'");
    Client *invited = visit(pair.rig, "other", json_text(invite, "token"));
    assert_non_null(
        field_of(field_of(client_ask(invited, "'type':'boards'"), "boards")->child, "bytes"));
    assert_acked(client_ask(pair.admins[0], "'type':'revoke','invite':%" PRId64,
                            json_integer(invite, "invite")));
    assert_outcome(client_ask(invited, "'type':'saves'"), "forbidden");
    end_site(pair.rig, pair.config);
}

TEST(an_admin_of_one_other_board_has_no_say_over_the_site) {
    Pair pair = open_pair(site_defaults());
    make_board(pair.admins[0], "third", "");
    const char *token =
        json_text(client_ask(pair.admins[1], "'type':'invite','role':'admin'"), "token");
    Client *local = visit(pair.rig, "other", token);
    assert_int_equal(json_integer(client_ask(local, "'type':'boards'"), "total"), 0);
    assert_outcome(client_ask(local, "'type':'delete_board','board':'third'"), "not_found");
    assert_outcome(client_ask(local, "'type':'replace_token'"), "forbidden");
    assert_outcome(client_ask(pair.guests[0], "'type':'auth','token':'%s'", token), "forbidden");
    end_site(pair.rig, pair.config);
}

TEST(an_address_has_one_set_of_limits_for_all_boards) {
    RigConfig config = site_defaults();
    config.limits.max_per_address = 2;
    Pair pair = open_pair(config);
    assert_int_equal(gateway_admit(pair.rig->gateway, rig_address(1)), ADMISSION_ADDRESS_FULL);
    for (int i = 0; i < 10; i++)
        assert_outcome(client_ask(pair.guests[0], "'type':'auth','token':'guess'"), "forbidden");
    assert_outcome(client_ask(pair.guests[1], "'type':'auth','token':'guess'"), "rate_limited");
    end_site(pair.rig, pair.config);
}

static bool keep_token(void *kept, const char *token, Error *error) {
    (void)error;
    buffer_append_text(kept, token);
    return true;
}

TEST(a_replaced_admin_token_ends_on_every_board) {
    Buffer kept = {0};
    RigConfig config = site_defaults();
    config.token_file = (TokenFile){keep_token, &kept};
    Pair pair = open_pair(config);
    const char *token = json_text(client_ask(pair.admins[1], "'type':'replace_token'"), "token");
    assert_string_equal(token, kept.data);
    assert_acked(client_ask(pair.admins[1], "'type':'saves'"));
    assert_outcome(client_ask(pair.admins[0], "'type':'saves'"), "forbidden");
    assert_outcome(client_ask(pair.admins[0], "'type':'auth','token':'" RIG_TOKEN "'"),
                   "forbidden");
    assert_acked(client_ask(pair.admins[0], "'type':'auth','token':'%s'", token));
    assert_null(strstr(pair.rig->log_text, token));
    buffer_free(&kept);
    end_site(pair.rig, pair.config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_board_has_its_own_cells_tick_chat_and_bans),
        cmocka_unit_test(an_invite_is_for_its_own_board),
        cmocka_unit_test(a_ban_by_address_on_the_main_board_holds_everywhere_until_it_is_lifted),
        cmocka_unit_test(
            the_main_boards_invited_admins_are_admins_everywhere_until_they_are_revoked),
        cmocka_unit_test(an_admin_of_one_other_board_has_no_say_over_the_site),
        cmocka_unit_test(an_address_has_one_set_of_limits_for_all_boards),
        cmocka_unit_test(a_replaced_admin_token_ends_on_every_board),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
