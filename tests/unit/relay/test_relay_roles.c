// What the server decides about people holds on every relay at once. "At once" is before the ack:
// the rig has run no further when client_ask() returns.
#include "relay_test.h"

TEST(a_ban_closes_the_address_on_every_relay_and_keeps_it_out) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    Client *vandals[] = {rig_connect(at(rig, 0), rig_address(1)),
                         rig_connect(at(rig, 1), rig_address(1))};
    Client *bystander = watch_at(rig, 1);
    assert_acked(client_ask(rig_admin(at(rig, 0)), "'type':'ban','address':true,'player':%" PRId64,
                            vandals[0]->player));
    for (int relay = 0; relay < 2; relay++) {
        assert_int_equal(vandals[relay]->close_code, CLOSE_BANNED);
        Client *again = rig_connect(at(rig, relay), rig_address(1));
        assert_outcome(client_ask(again, PAN_PACKED), "forbidden");
        assert_int_equal(again->close_code, CLOSE_BANNED);
        assert_string_equal(rig_fetch(rig, query_from(rig_address(1), QUERY_PATTERN), NULL),
                            "forbidden");
    }
    assert_non_null(bystander->connection);
    rig_destroy(rig);
}

TEST(a_revoke_takes_the_role_away_on_every_relay) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    Client *admin = rig_admin(at(rig, AT_SERVER));
    const cJSON *invite = client_ask(admin, "'type':'invite','role':'operator'");
    Client *guests[2];
    for (int relay = 0; relay < 2; relay++) {
        guests[relay] = visit(at(rig, relay), NULL, json_text(invite, "token"));
        assert_acked(client_ask(guests[relay], "'type':'step'"));
    }
    assert_acked(
        client_ask(admin, "'type':'revoke','invite':%" PRId64, json_integer(invite, "invite")));
    for (int relay = 0; relay < 2; relay++) {
        const cJSON *you = field_of(client_find_last(guests[relay], "you"), "you");
        assert_string_equal(json_text(you, "role"), "editor");
        assert_outcome(client_ask(guests[relay], "'type':'step'"), "forbidden");
    }
    rig_destroy(rig);
}

TEST(closing_a_board_ends_the_frames_although_the_relay_still_has_them_for_others) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    Client *admins[] = {rig_admin(at(rig, 0)), rig_admin(at(rig, 1))};
    Client *guests[] = {watch_at(rig, 0), watch_at(rig, 1)};
    start_soup(admins[0], 64, 40);
    for (int relay = 0; relay < 2; relay++)
        assert_acked(client_ask(admins[relay], PAN_PACKED));
    assert_acked(client_ask(admins[0], "'type':'access','guests':'none'"));
    reset_counts(rig);
    assert_acked(client_ask(admins[0], "'type':'chat','text':'private'"));
    rig_run(rig, SECOND_NS);
    for (int relay = 0; relay < 2; relay++) {
        assert_true(admins[relay]->message_count > 20);
        assert_int_equal(guests[relay]->message_count, 0);
        assert_outcome(client_ask(guests[relay], PAN_PACKED), "forbidden");
    }
    rig_destroy(rig);
}

TEST(a_view_that_was_on_its_way_when_the_board_closed_is_never_shown) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    Client *admin = rig_admin(at(rig, AT_SERVER));
    Client *guest = rig_guest(at(rig, 0));
    start_soup(admin, 64, 40);
    client_post(guest, PAN_PACKED);
    set_paused(rig, AT_SERVER, true);
    assert_acked(client_ask(admin, "'type':'access','guests':'none'"));
    set_paused(rig, AT_SERVER, false);
    rig_run(rig, SECOND_NS);
    assert_int_equal(guest->screen.snapshots, 0);
    assert_int_equal(metric_of(rig, "watched_chunks"), 0);
    rig_destroy(rig);
}

TEST(deleting_a_board_closes_it_on_every_relay_and_its_name_can_return) {
    RigConfig config = with_relays(site_defaults());
    Rig *rig = rig_create(config);
    Client *maker = rig_guest(at(rig, 0));
    Client *owner = visit(rig, "garden", make_board(maker, "garden", GLIDER));
    Client *viewers[] = {visit(at(rig, 0), "garden", NULL), visit(at(rig, 1), "garden", NULL)};
    for (int relay = 0; relay < 2; relay++)
        assert_acked(client_ask(viewers[relay], PAN_PACKED));
    viewers[1]->stalled = true; // so that its relay keeps the old board's replica

    assert_acked(client_ask(owner, "'type':'delete_board'"));
    assert_int_equal(viewers[0]->close_code, CLOSE_DELETED);
    for (int relay = 0; relay < 2; relay++)
        assert_true(gateway_lacks_board(rig->relays[relay].gateway, "garden"));

    make_board(maker, "garden", ",'pattern':'2o$2o!'");
    Client *newcomer = visit(at(rig, 1), "garden", NULL);
    assert_acked(client_ask(newcomer, PAN_PACKED));
    assert_int_equal(newcomer->screen.population, 4);
    viewers[1]->stalled = false;
    rig_run(rig, 0);
    assert_int_equal(viewers[1]->close_code, CLOSE_DELETED);
    assert_int_equal(viewers[1]->screen.population, 5);
    end_site(rig, config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ban_closes_the_address_on_every_relay_and_keeps_it_out),
        cmocka_unit_test(a_revoke_takes_the_role_away_on_every_relay),
        cmocka_unit_test(
            closing_a_board_ends_the_frames_although_the_relay_still_has_them_for_others),
        cmocka_unit_test(a_view_that_was_on_its_way_when_the_board_closed_is_never_shown),
        cmocka_unit_test(deleting_a_board_closes_it_on_every_relay_and_its_name_can_return),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
