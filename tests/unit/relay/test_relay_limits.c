// An address gains nothing by spreading over relays.
#include "relay_test.h"

#define SPREADER rig_address(1)
#define PAN_AT "'type':'pan','encoding':'packed','x':%d,'y':0"

// They alternate between the relays.
static Client *spread(Rig *rig) {
    return rig_connect(at(rig, (int)rig->client_count % 2), SPREADER);
}

TEST(an_address_has_one_allowance_of_connections) {
    RigConfig config = with_relays(rig_defaults());
    config.limits.max_per_address = 4;
    Rig *rig = rig_create(config);
    rig_connect(at(rig, AT_SERVER), SPREADER);
    for (int i = 0; i < 3; i++)
        assert_non_null(spread(rig)->connection);
    Client *fifth = spread(rig);
    assert_int_equal(fifth->close_code, CLOSE_TRY_AGAIN);
    assert_contains(fifth->close_reason, "too many connections");
    assert_int_equal(fifth->message_count, 0);
    assert_int_equal(gateway_admit(rig->gateway, SPREADER), ADMISSION_ADDRESS_FULL);

    client_disconnect(rig->clients[1]);
    assert_non_null(spread(rig)->connection);
    rig_destroy(rig);
}

TEST(an_address_has_one_rate_of_requests) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    for (int i = 0; i < 5; i++) {
        Client *client = spread(rig);
        for (int sent = 0; sent < 200; sent++)
            client_post(client, "'type':'sync'");
        rig_run(rig, 0);
        assert_int_equal(client_count_messages(client, "ack"), 200);
    }
    for (int relay = 0; relay < 2; relay++) {
        assert_outcome(client_ask(spread(rig), "'type':'sync'"), "rate_limited");
        assert_string_equal(rig_fetch(rig, query_from(SPREADER, QUERY_PATTERN), NULL),
                            "rate_limited");
    }
    rig_destroy(rig);
}

TEST(an_address_has_one_allowance_of_wrong_tokens) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    for (int i = 0; i < 12; i++)
        assert_outcome(client_ask(spread(rig), "'type':'auth','token':'guess'"),
                       i < 10 ? "forbidden" : "rate_limited");
    rig_destroy(rig);
}

TEST(an_address_has_one_allowance_of_long_and_thin_views) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    for (int i = 0; i < 4; i++)
        assert_outcome(client_ask(spread(rig), PAN_AT ",'w':262144,'h':64", 0),
                       i < 2 ? "ack" : "rate_limited");
    client_disconnect(rig->clients[0]);
    assert_acked(client_ask(spread(rig), PAN_AT ",'w':262144,'h':64", 0));
    rig_destroy(rig);
}

// Each is watched by the board before the next is asked for, but no frame has shown any.
TEST(a_rush_of_large_views_counts_as_full_until_they_are_shown) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    watch_at(rig, 0);
    for (int i = 0; i < 64; i++)
        client_send(spread(rig), PAN_AT ",'w':4096,'h':4096", i * 4096);
    rig_run(rig, 0);
    assert_in_range(metric_of(rig, "refusals_total{code=\"rate_limited\"}"), 32, 48);
    rig_run(rig, SECOND_NS);
    assert_acked(client_ask(spread(rig), PAN_AT ",'w':4096,'h':4096", -4096));
    rig_destroy(rig);
}

TEST(the_bandwidth_that_an_address_owes_one_relay_slows_it_at_the_next) {
    RigConfig config = with_relays(rig_defaults());
    config.max_bandwidth = 100000;
    config.limits.request_rate = 1;
    Rig *rig = rig_create(config);
    assert_acked(client_ask(rig_admin(rig), "'type':'fill','x':0,'y':0,'w':256,'h':256"));
    Client *debtor = spread(rig);
    client_send(debtor, "'type':'pan','x':0,'y':0,'w':256,'h':256");
    while (debtor->received_bytes < FRAGMENT_BYTES / 2)
        rig_run(rig, MILLISECOND_NS);
    client_disconnect(debtor);
    assert_outcome(client_ask(spread(rig), "'type':'sync'"), "rate_limited");
    rig_destroy(rig);
}

TEST(a_client_that_sends_faster_than_it_reads_is_paused_rather_than_closed) {
    Rig *rig = rig_create(with_relays(rig_unlimited()));
    Client *clients[] = {rig_guest(rig), rig_admin(rig)};
    for (size_t i = 0; i < ARRAY_LENGTH(clients); i++) {
        Client *client = clients[i];
        client->stalled = true;
        set_paused(rig, AT_SERVER, true);
        while (!client->paused)
            client_post(client, "'type':'sync'");
        set_paused(rig, AT_SERVER, false);
        rig_run(rig, SECOND_NS);
        client->stalled = false;
        rig_run(rig, SECOND_NS);
        assert_int_equal(client_count_messages(client, "ack"), client->last_id);
        assert_false(client->paused);
    }
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_has_one_allowance_of_connections),
        cmocka_unit_test(an_address_has_one_rate_of_requests),
        cmocka_unit_test(an_address_has_one_allowance_of_wrong_tokens),
        cmocka_unit_test(an_address_has_one_allowance_of_long_and_thin_views),
        cmocka_unit_test(a_rush_of_large_views_counts_as_full_until_they_are_shown),
        cmocka_unit_test(the_bandwidth_that_an_address_owes_one_relay_slows_it_at_the_next),
        cmocka_unit_test(a_client_that_sends_faster_than_it_reads_is_paused_rather_than_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
