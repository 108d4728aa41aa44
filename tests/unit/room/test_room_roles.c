// Every request against every role, and what happens when a role changes.
#include "request_rows.h"

static Client *join_by_invite(Client *admin, Role role, int64_t *invite) {
    Client *client = rig_guest(admin->rig);
    if (role == ROLE_NONE)
        return client;
    const cJSON *made = client_ask(admin, "'type':'invite','role':'%s'", role_name(role));
    *invite = json_integer(made, "invite");
    assert_acked(client_ask(client, "'type':'auth','token':'%s'", json_text(made, "token")));
    return client;
}

static Rig *create_private_rig(void) {
    RigConfig config = rig_unlimited();
    config.board.guests = ROLE_NONE;
    return rig_create(config);
}

TEST(each_request_is_forbidden_below_its_role_and_only_there) {
    for (Role role = ROLE_NONE; role < ROLE_COUNT; role++) {
        Rig *rig = create_private_rig();
        Client *admin = rig_admin(rig);
        for (size_t i = 0; i < ARRAY_LENGTH(REQUESTS); i++) {
            Client *client = join_by_invite(admin, role, &(int64_t){0});
            int64_t seq = json_integer(client_ask(admin, "'type':'sync'"), "seq");
            const char *outcome = outcome_of(
                client_ask(client, "'type':'%s'%s", REQUESTS[i].name, REQUESTS[i].fields));
            bool forbidden = strcmp(outcome, "forbidden") == 0;
            bool is_off = i >= ARRAY_LENGTH(REQUESTS) - REQUESTS_FOR_OTHER_BOARDS;
            if (forbidden != (is_off || role < REQUESTS[i].role) ||
                strcmp(outcome, "bad_request") == 0)
                fail_msg("%s by %s gave %s", REQUESTS[i].name, role_name(role), outcome);
            if (forbidden)
                assert_int_equal(json_integer(client_ask(admin, "'type':'sync'"), "seq"), seq);
            assert_non_null(client->connection);
            client_disconnect(client);
        }
        rig_destroy(rig);
    }
}

TEST(the_role_none_hears_nothing_but_its_welcome) {
    Rig *rig = create_private_rig();
    Client *outsider = rig_guest(rig);
    Client *admin = rig_admin(rig);
    start_soup(admin, 64, 100);
    assert_acked(client_ask(admin, "'type':'chat','text':'secret'"));
    assert_acked(client_ask(admin, "'type':'summon'" AREA));
    rig_run(rig, SECOND_NS);
    assert_int_equal(outsider->message_count, 1);

    Query access = query_from(rig_address(1), QUERY_ACCESS);
    assert_string_equal(rig_fetch(rig, access, NULL), "forbidden");
    assert_string_equal(rig_fetch(rig, access, RIG_TOKEN), "ok");

    assert_acked(client_ask(outsider, "'type':'auth','token':'" RIG_TOKEN "'"));
    assert_true(cJSON_IsTrue(field_of(client_find_last(outsider, "status"), "running")));
    rig_destroy(rig);
}

TEST(closing_the_board_to_guests_ends_their_frames_at_once) {
    Rig *rig = rig_create(rig_unlimited());
    Client *guest = rig_guest(rig);
    Client *admin = rig_admin(rig);
    start_soup(admin, 64, 100);
    assert_acked(client_ask(guest, PAN_CELLS));
    assert_acked(client_ask(admin, "'type':'access','guests':'none'"));
    assert_string_equal(json_text(field_of(client_find_last(guest, "you"), "you"), "role"), "none");
    assert_string_equal(json_text(client_find_last(guest, "status"), "guests"), "editor");

    int64_t heard = guest->message_count;
    rig_run(rig, SECOND_NS);
    assert_int_equal(guest->message_count, heard);

    assert_acked(client_ask(admin, "'type':'access','guests':'viewer'"));
    assert_string_equal(json_text(client_find_last(guest, "status"), "guests"), "viewer");
    assert_outcome(client_ask(guest, "'type':'toggle','x':0,'y':0"), "forbidden");
    rig_destroy(rig);
}

TEST(revoking_an_invite_demotes_only_those_who_came_by_it) {
    Rig *rig = create_private_rig();
    Client *admin = rig_admin(rig);
    int64_t invite;
    Client *kept = join_by_invite(admin, ROLE_OPERATOR, &invite);
    Client *revoked = join_by_invite(admin, ROLE_OPERATOR, &invite);
    assert_acked(client_ask(admin, "'type':'revoke','invite':%" PRId64, invite));
    assert_outcome(client_ask(revoked, "'type':'sync'"), "forbidden");
    assert_acked(client_ask(kept, "'type':'step'"));
    assert_int_equal(cJSON_GetArraySize(field_of(client_ask(admin, "'type':'invites'"), "invites")),
                     1);
    rig_destroy(rig);
}

TEST(acts_are_logged_and_tokens_are_not) {
    Rig *rig = rig_create(rig_unlimited());
    Client *admin = rig_admin(rig);
    const cJSON *invite = client_ask(admin, "'type':'invite','role':'editor','label':'club'");
    assert_acked(client_ask(admin, "'type':'lock'" AREA));
    assert_outcome(client_ask(admin, "'type':'auth','token':'almost-right'"), "forbidden");
    assert_contains(rig->log_text, "act: invite role=editor label=\"club\", by player 1 at 10.");
    assert_contains(rig->log_text, "act: lock x=0 y=0 w=4 h=4");
    assert_contains(rig->log_text, "a wrong token came from 10.");
    assert_null(strstr(rig->log_text, json_text(invite, "token")));
    assert_null(strstr(rig->log_text, RIG_TOKEN));
    assert_null(strstr(rig->log_text, "almost-right"));
    rig_destroy(rig);
}

TEST(a_cut_that_waited_shows_no_cells_to_someone_who_has_since_been_shut_out) {
    Rig *rig = rig_create(rig_unlimited());
    Client *admin = rig_admin(rig);
    Client *guest = rig_guest(rig);
    begin_endless_step(admin);
    int64_t cut = client_post(guest, "'type':'erase','copy':true" AREA);
    assert_acked(client_ask(admin, "'type':'access','guests':'none'"));
    assert_acked(client_ask(admin, "'type':'stop'"));
    assert_acked(client_find_reply(guest, cut));
    assert_null(field_of(client_find_reply(guest, cut), "pattern"));
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_request_is_forbidden_below_its_role_and_only_there),
        cmocka_unit_test(the_role_none_hears_nothing_but_its_welcome),
        cmocka_unit_test(closing_the_board_to_guests_ends_their_frames_at_once),
        cmocka_unit_test(revoking_an_invite_demotes_only_those_who_came_by_it),
        cmocka_unit_test(acts_are_logged_and_tokens_are_not),
        cmocka_unit_test(a_cut_that_waited_shows_no_cells_to_someone_who_has_since_been_shut_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
