// Two boards in one process share the limits of an address and the admin token, and nothing else.
#include "room_test.h"

typedef struct Pair {
    Rig *rig;
    Client *admins[2], *guests[2]; // the guests come from one address
} Pair;

static Pair open_pair(RigConfig config) {
    Pair pair = {.rig = rig_create(config)};
    for (int i = 0; i < 2; i++) {
        if (i > 0)
            pair.rig->room = rig_open_board(pair.rig, config.board);
        pair.admins[i] = rig_admin(pair.rig);
        pair.guests[i] = rig_connect(pair.rig, rig_address(1));
        assert_acked(client_ask(pair.guests[i], PAN_PACKED));
    }
    return pair;
}

TEST(each_board_has_its_own_cells_tick_chat_and_bans) {
    Pair pair = open_pair(rig_defaults());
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
        client_ask(admins[0], "'type':'ban','address':true,'player':%" PRId64, guests[0]->player));
    assert_int_equal(guests[0]->close_code, 4003);
    assert_acked(client_ask(guests[1], "'type':'toggle','x':0,'y':0"));
    rig_destroy(pair.rig);
}

TEST(an_invite_is_for_its_own_board) {
    Pair pair = open_pair(rig_defaults());
    const char *token =
        json_text(client_ask(pair.admins[0], "'type':'invite','role':'admin'"), "token");
    assert_outcome(client_ask(pair.guests[1], "'type':'auth','token':'%s'", token), "forbidden");
    assert_acked(client_ask(pair.guests[0], "'type':'auth','token':'%s'", token));
    rig_destroy(pair.rig);
}

TEST(an_address_has_one_set_of_limits_for_all_boards) {
    RigConfig config = rig_defaults();
    config.limits.max_per_address = 2;
    Pair pair = open_pair(config);
    assert_int_equal(gateway_admit(pair.rig->gateway, rig_address(1)), ADMISSION_ADDRESS_FULL);
    for (int i = 0; i < 10; i++)
        assert_outcome(client_ask(pair.guests[0], "'type':'auth','token':'guess'"), "forbidden");
    assert_outcome(client_ask(pair.guests[1], "'type':'auth','token':'guess'"), "rate_limited");
    rig_destroy(pair.rig);
}

static bool keep_token(void *kept, const char *token, Error *error) {
    (void)error;
    buffer_append_text(kept, token);
    return true;
}

TEST(a_replaced_admin_token_ends_on_every_board) {
    Buffer kept = {0};
    RigConfig config = rig_defaults();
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
    rig_destroy(pair.rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_board_has_its_own_cells_tick_chat_and_bans),
        cmocka_unit_test(an_invite_is_for_its_own_board),
        cmocka_unit_test(an_address_has_one_set_of_limits_for_all_boards),
        cmocka_unit_test(a_replaced_admin_token_ends_on_every_board),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
