// Links that are lost, found again and ended on purpose.
#include "relay_test.h"

#include "link/packet.h"

#define TOGGLE "'type':'toggle','x':%d,'y':0"

static int64_t population_of(Rig *rig) {
    Client *witness = watch_at(rig, AT_SERVER);
    return witness->screen.population;
}

TEST(a_short_cut_delays_edits_and_closes_nobody) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    Client *client = watch_at(rig, 0);
    set_cut_off(rig, 0, true);
    for (int i = 0; i < 10; i++)
        client_post(client, TOGGLE, i);
    rig_run(rig, 4 * SECOND_NS);
    assert_string_equal(health_of(rig, 0), "storage");
    set_cut_off(rig, 0, false);
    assert_acked(client_ask(client, "'type':'sync'"));
    assert_int_equal(client_count_messages(client, "ack"), client->last_id);
    assert_int_equal(client->screen.population, 10);
    assert_string_equal(health_of(rig, 0), "ok");
    rig_destroy(rig);
}

TEST(a_relay_that_has_lost_the_server_fails_closed_and_recovers) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    Client *client = watch_at(rig, 0);
    Client *other = watch_at(rig, 1);
    Buffer download = {0};
    set_cut_off(rig, 0, true);
    client_post(client, TOGGLE, 0);
    rig_query(at(rig, 0), query_from(rig_address(1), QUERY_PATTERN), NULL, &download);
    rig_run(rig, LINK_SILENCE_NS);
    assert_int_equal(client->close_code, CLOSE_TRY_AGAIN);
    assert_contains(client->close_reason, "cannot reach the server");
    assert_string_equal(download.data, "storage");
    assert_int_equal(gateway_admit(client->gateway, rig_address(1)), ADMISSION_NO_SERVER);
    assert_int_equal(metric_of(rig, "players"), 1);
    assert_int_equal(metric_of(rig, "lost_relays_total"), 1);
    assert_acked(client_ask(other, TOGGLE, 1));

    set_cut_off(rig, 0, false);
    rig_run(rig, SECOND_NS);
    assert_string_equal(health_of(rig, 0), "ok");
    assert_int_equal(watch_at(rig, 0)->screen.population, 1);
    buffer_free(&download);
    rig_destroy(rig);
}

TEST(a_relay_that_wakes_from_a_long_pause_passes_on_nothing_of_its_old_connections) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    Client *client = watch_at(rig, 0);
    set_paused(rig, 0, true);
    client_post(client, TOGGLE, 0);
    rig_run(rig, LINK_SILENCE_NS + SECOND_NS);
    set_paused(rig, 0, false);
    rig_run(rig, SECOND_NS);
    assert_int_equal(client->close_code, CLOSE_TRY_AGAIN);
    assert_int_equal(watch_at(rig, 0)->screen.population, 0);
    rig_destroy(rig);
}

TEST(a_server_that_finds_many_requests_from_one_relay_makes_one_link) {
    RigConfig config = with_relays(site_defaults());
    Rig *rig = rig_create(config);
    Client *maker = rig_guest(at(rig, AT_SERVER));
    for (int i = 0; i < 20; i++)
        make_sandbox(maker, "");
    set_paused(rig, AT_SERVER, true);
    rig_run(rig, 60 * SECOND_NS);
    size_t before = sent_bytes(rig, AT_SERVER);
    size_t asked_bytes = sent_bytes(rig, 0) + sent_bytes(rig, 1);
    set_paused(rig, AT_SERVER, false);
    rig_run(rig, 100 * MILLISECOND_NS);
    assert_int_equal(metric_of(rig, "relays"), 2);
    // Each link begins with the names of all the boards.
    assert_in_range(sent_bytes(rig, AT_SERVER) - before, 1, asked_bytes + 8 * KIB);
    end_site(rig, config);
}

TEST(a_relay_of_another_version_is_told_ours_and_gets_no_link) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    Bus bus = wire_bus(rig->wire, 3);
    Buffer open = {0};
    buffer_append(&open,
                  &(PacketHeader){.version = "0.0.0", .from = bus.address, .kind = PACKET_OPEN},
                  offsetof(PacketHeader, session));
    bus.send(bus.context, SERVER_ADDRESS, open);
    origin_work(rig->origin);
    Packet reply = {0};
    assert_true(packet_receive(&bus, &reply));
    assert_true(reply.header.kind == PACKET_RESET && packet_is_our_version(&reply));
    assert_false(packet_receive(&bus, &reply));
    rig_destroy(rig);
}

TEST(a_draining_relay_answers_what_it_has_passed_on_and_then_closes) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    Client *client = watch_at(rig, 0);
    Client *idle = watch_at(rig, 0);
    Client *other = watch_at(rig, 1);
    wire_faults(rig->wire)->max_delay_ns = 50 * MILLISECOND_NS;
    for (int i = 0; i < 50; i++)
        client_post(client, TOGGLE, i);
    gateway_shut_down(client->gateway);
    assert_true(client->paused && idle->paused);
    assert_string_equal(health_of(rig, 0), "cancelled");
    rig_run(rig, 2 * SECOND_NS);
    assert_int_equal(client->close_code, CLOSE_SHUTDOWN);
    assert_int_equal(idle->close_code, CLOSE_SHUTDOWN);
    assert_int_equal(client_count_messages(client, "ack"), client->last_id);
    assert_int_equal(population_of(rig), 50);
    assert_non_null(other->connection);
    rig_destroy(rig);
}

// The ack has the only copy of the owner's token.
TEST(it_also_waits_for_a_board_that_is_being_made) {
    RigConfig config = with_relays(site_defaults());
    Rig *rig = rig_create(config);
    Client *maker = watch_at(rig, 0);
    int64_t id = client_post(maker, "'type':'create_board'");
    gateway_shut_down(maker->gateway);
    gateway_work(maker->gateway); // so that the server hears of it before the board is made
    rig_run(rig, SECOND_NS);
    assert_acked(client_find_reply(maker, id));
    assert_int_equal(maker->close_code, CLOSE_SHUTDOWN);
    end_site(rig, config);
}

TEST(one_whose_reply_never_comes_is_closed_before_the_drain_runs_out) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    Client *client = watch_at(rig, 0);
    start_soup(rig_admin(at(rig, AT_SERVER)), 8, 1000);
    client_post(client, "'type':'paste','pattern':'o!','x':0,'y':0,'at_generation':8");
    int64_t allowed_ns = gateway_shut_down(client->gateway);
    rig_run(rig, SECOND_NS);
    assert_non_null(client->connection);
    rig_run(rig, allowed_ns - SECOND_NS - 1);
    assert_int_equal(client->close_code, CLOSE_SHUTDOWN);
    rig_destroy(rig);
}

TEST(a_server_that_stops_has_its_relays_close_their_connections) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    Client *clients[] = {watch_at(rig, 0), watch_at(rig, 1)};
    origin_shut_down(rig->origin);
    rig_run(rig, SECOND_NS);
    for (int relay = 0; relay < 2; relay++) {
        assert_int_equal(clients[relay]->close_code, CLOSE_SHUTDOWN);
        assert_string_equal(health_of(rig, relay), "storage");
    }
    assert_int_equal(origin_count_relays(rig->origin), 0);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_cut_delays_edits_and_closes_nobody),
        cmocka_unit_test(a_relay_that_has_lost_the_server_fails_closed_and_recovers),
        cmocka_unit_test(
            a_relay_that_wakes_from_a_long_pause_passes_on_nothing_of_its_old_connections),
        cmocka_unit_test(a_server_that_finds_many_requests_from_one_relay_makes_one_link),
        cmocka_unit_test(a_relay_of_another_version_is_told_ours_and_gets_no_link),
        cmocka_unit_test(a_draining_relay_answers_what_it_has_passed_on_and_then_closes),
        cmocka_unit_test(it_also_waits_for_a_board_that_is_being_made),
        cmocka_unit_test(one_whose_reply_never_comes_is_closed_before_the_drain_runs_out),
        cmocka_unit_test(a_server_that_stops_has_its_relays_close_their_connections),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
