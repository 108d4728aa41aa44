// The limits of connections, each at its edge and past it. The figures are written out, not taken
// from the server's own names for them.
#include "room_test.h"

// A sync with an id, padded to that length. Without `last` it stays unfinished.
static void send_padded(Client *client, size_t length, bool last) {
    char *text = memory_alloc(length);
    memset(text, ' ', length);
    int used = snprintf(text, length, "{\"type\":\"sync\",\"id\":%" PRId64 "}", ++client->last_id);
    text[used] = ' ';
    client_send_bytes(client, text, length / 2, false);
    client_send_bytes(client, text + length / 2, length - length / 2, last);
    free(text);
    rig_run(client->rig, 0);
}

static const cJSON *ask_padded(Client *client, size_t length) {
    send_padded(client, length, true);
    return client_find_reply(client, client->last_id);
}

// Sends them all at one instant, and returns how many were rate limited.
static int flood(Client *client, int count, const char *fields) {
    int64_t first = client->last_id + 1;
    for (int i = 0; i < count; i++)
        client_post(client, "%s", fields);
    rig_run(client->rig, 0);
    int refused = 0;
    for (int64_t id = first; id <= client->last_id; id++)
        refused += strcmp(outcome_of(client_find_reply(client, id)), "rate_limited") == 0;
    return refused;
}

TEST(a_message_may_have_one_mebibyte_and_an_admins_thirty_two) {
    Rig *rig = rig_create(rig_unlimited());
    Client *guest = rig_guest(rig);
    assert_acked(ask_padded(guest, MIB));
    assert_outcome(ask_padded(guest, MIB + 1), "closed");
    assert_int_equal(guest->close_code, 1009);
    assert_contains(guest->close_reason, "1048576 bytes");

    Client *admin = rig_admin(rig);
    assert_acked(ask_padded(admin, 32 * MIB));
    assert_outcome(ask_padded(admin, 32 * MIB + 1), "closed");
    assert_contains(admin->close_reason, "32 MiB");
    rig_destroy(rig);
}

TEST(unfinished_messages_share_64_mebibytes_and_the_oldest_gives_way) {
    Rig *rig = rig_create(rig_unlimited());
    for (int i = 0; i < 64; i++) {
        send_padded(rig_guest(rig), MIB, false);
        rig_run(rig, MILLISECOND_NS);
    }
    assert_int_equal(metric_of(rig, "clients"), 64);
    assert_acked(ask_padded(rig_guest(rig), 100));
    assert_int_equal(rig->clients[0]->close_code, 1009);
    assert_int_equal(metric_of(rig, "clients"), 64);
    rig_destroy(rig);
}

TEST(a_dribbled_message_times_out) {
    Rig *rig = rig_create(rig_defaults());
    Client *client = rig_guest(rig);
    for (int second = 0; second < 10; second++) {
        client_send_bytes(client, " ", 1, false);
        rig_run(rig, SECOND_NS);
    }
    assert_int_equal(client->close_code, 0);
    rig_run(rig, SECOND_NS);
    assert_int_equal(client->close_code, 1008);
    rig_destroy(rig);
}

TEST(requests_are_100_a_second_in_bursts_of_200_but_not_an_admins) {
    Rig *rig = rig_create(rig_defaults());
    Client *client = rig_guest(rig);
    assert_int_equal(flood(client, 201, "'type':'sync'"), 1);
    rig_run(rig, SECOND_NS);
    assert_int_equal(flood(client, 101, "'type':'nonsense'"), 1);
    assert_int_equal(flood(rig_admin(rig), 500, "'type':'sync'"), 0);
    assert_int_equal(metric_of(rig, "refusals_total{code=\"rate_limited\"}"), 2);

    flood(client, 1100, "'type':'sync'");
    assert_int_equal(client->close_code, 1008);
    rig_destroy(rig);
}

TEST(an_address_has_five_times_the_rate_however_it_reconnects) {
    Rig *rig = rig_create(rig_defaults());
    for (int i = 0; i < 5; i++) {
        Client *client = rig_connect(rig, rig_address(1));
        assert_int_equal(flood(client, 200, "'type':'sync'"), 0);
        client_disconnect(client);
    }
    Client *sixth = rig_connect(rig, rig_address(1));
    assert_contains(json_text(client_ask(sixth, "'type':'sync'"), "message"), "your address");
    assert_acked(client_ask(sixth, "'type':'auth','token':'" RIG_TOKEN "'"));
    assert_int_equal(flood(rig_guest(rig), 1, "'type':'sync'"), 0);
    rig_destroy(rig);
}

TEST(bytes_are_charged_before_parsing) {
    Rig *rig = rig_create(rig_defaults());
    Client *client = rig_guest(rig);
    assert_acked(ask_padded(client, MIB));
    assert_acked(ask_padded(client, MIB));
    assert_null(ask_padded(client, 2 * KIB));
    assert_outcome(client_find_last(client, "error"), "rate_limited");
    assert_acked(ask_padded(client, 100));
    rig_run(rig, SECOND_NS);
    assert_null(ask_padded(client, 257 * KIB));
    assert_acked(ask_padded(client, 256 * KIB));
    rig_destroy(rig);
}

TEST(chat_is_500_characters_five_at_once_and_ten_a_second_for_the_board) {
    const char *chat = "'type':'chat','text':'hi'";
    Rig *rig = rig_create(rig_defaults());
    Client *first = rig_guest(rig);
    assert_outcome(client_ask(first, "'type':'chat','text':'%0501d'", 0), "too_large");
    assert_acked(client_ask(first, "'type':'chat','text':'%0500d'", 0));
    assert_int_equal(flood(first, 5, chat), 1);
    assert_int_equal(flood(rig_guest(rig), 5, chat), 0);
    assert_int_equal(flood(rig_guest(rig), 1, chat), 1);
    assert_int_equal(client_count_messages(first, "chat"), 10);
    rig_run(rig, SECOND_NS);
    assert_int_equal(flood(first, 2, chat), 1);

    assert_acked(client_ask(rig_admin(rig), "'type':'access','chat':false"));
    assert_outcome(client_ask(rig_guest(rig), "%s", chat), "forbidden");
    rig_destroy(rig);
}

TEST(connections_are_limited_in_all_and_per_address) {
    RigConfig config = rig_defaults();
    config.max_clients = 257;
    Rig *rig = rig_create(config);
    for (int i = 0; i < 256; i++) {
        assert_int_equal(gateway_admit(rig->gateway, rig_address(1)), ADMISSION_OK);
        rig_connect(rig, rig_address(1));
    }
    assert_int_equal(gateway_admit(rig->gateway, rig_address(1)), ADMISSION_ADDRESS_FULL);
    assert_int_equal(gateway_admit(rig->gateway, rig_address(2)), ADMISSION_OK);
    rig_connect(rig, rig_address(2));
    assert_int_equal(gateway_admit(rig->gateway, rig_address(3)), ADMISSION_SERVER_FULL);
    client_disconnect(rig->clients[0]);
    assert_int_equal(gateway_admit(rig->gateway, rig_address(1)), ADMISSION_OK);
    rig_destroy(rig);
}

TEST(ten_wrong_tokens_lock_out_short_tokens_but_no_generated_one) {
    Rig *rig = rig_create(rig_defaults());
    const cJSON *invite = client_ask(rig_admin(rig), "'type':'invite','role':'admin'");
    Client *client = rig_guest(rig);
    assert_int_equal(flood(client, 11, "'type':'auth','token':'guess'"), 1);
    assert_outcome(client_ask(client, "'type':'auth','token':'" RIG_TOKEN "'"), "rate_limited");
    assert_acked(client_ask(client, "'type':'auth','token':'%s'", json_text(invite, "token")));
    rig_run(rig, 60 * SECOND_NS);
    assert_int_equal(flood(client, 11, "'type':'auth','token':'guess'"), 1);
    rig_destroy(rig);
}

TEST(a_view_is_limited_after_widening) {
    Rig *rig = rig_create(rig_defaults());
    Client *client = rig_guest(rig);
    assert_acked(client_ask(client, "'type':'pan','x':0,'y':0,'w':1088,'h':1088"));
    assert_outcome(client_ask(client, "'type':'pan','x':1,'y':0,'w':1088,'h':1088"), "too_large");
    assert_true(rect_equal(client->screen.view, (Rect){0, 0, 1088, 1088}));

#define PACKED_AT_ORIGIN "'type':'pan','encoding':'packed','x':0,'y':0"
    assert_acked(client_ask(client, PACKED_AT_ORIGIN ",'w':4096,'h':4096"));
    assert_outcome(client_ask(client, PACKED_AT_ORIGIN ",'w':4097,'h':4096"), "too_large");
    assert_acked(client_ask(client, PACKED_AT_ORIGIN ",'w':8192,'h':8192,'level':1"));
    assert_outcome(client_ask(client, PACKED_AT_ORIGIN ",'w':2e12,'h':2e12"), "too_large");
    assert_acked(client_ask(client, PACKED_AT_ORIGIN ",'w':2e12,'h':2e12,'level':40"));
    rig_destroy(rig);
}

TEST(reading_pauses_while_many_requests_wait_and_each_is_answered) {
    Rig *rig = rig_create(rig_unlimited());
    Client *client = rig_guest(rig);
    assert_acked(client_ask(client, PAN_PACKED ",'paced':true"));
    int sent = 0;
    for (; !client->paused; sent++)
        client_post(client, "'type':'toggle','x':%d,'y':0", sent);
    assert_int_equal(sent, 1024);
    rig_run(rig, SECOND_NS);
    assert_false(client->paused);
    assert_int_equal(client_count_messages(client, "ack"), sent + 1);
    rig_destroy(rig);
}

TEST(a_client_that_reads_nothing_for_a_minute_is_dropped) {
    Rig *rig = rig_create(rig_defaults());
    Client *client = rig_guest(rig);
    client->stalled = true;
    client_post(client, "'type':'sync'");
    rig_run(rig, 60 * SECOND_NS);
    assert_non_null(client->connection);
    rig_run(rig, 8 * SECOND_NS);
    assert_null(client->connection);
    rig_destroy(rig);
}

TEST(past_256_mebibytes_unsent_the_one_with_most_is_closed) {
    Rig *rig = rig_create(rig_unlimited());
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, "'type':'fill','x':999999990000,'y':999999990000,'w':1024,"
                                   "'h':256,'density':100"));
    const char *export = "'type':'export','format':'life106'";
    int64_t each_bytes = (int64_t)strlen(json_text(client_ask(admin, "%s", export), "pattern"));
    Client *modest = rig_guest(rig);
    Client *hoarder = rig_guest(rig);
    modest->stalled = hoarder->stalled = true;
    client_post(modest, "%s", export);

    int64_t most_bytes = 0;
    while (metric_of(rig, "dropped_connections_total") == 0) {
        most_bytes = metric_of(rig, "unsent_bytes");
        client_post(hoarder, "%s", export);
        rig_run(rig, 10 * MILLISECOND_NS);
    }
    assert_in_range(most_bytes, 256 * MIB - 2 * each_bytes, 256 * MIB);
    modest->stalled = hoarder->stalled = false;
    rig_run(rig, SECOND_NS);
    assert_int_equal(hoarder->close_code, 1013);
    assert_acked(client_find_reply(modest, modest->last_id));
    rig_destroy(rig);
}

TEST(only_eight_views_at_once_may_be_long_and_thin) {
    const char *thin = PACKED_AT_ORIGIN ",'w':262144,'h':64";
    Rig *rig = rig_create(rig_defaults());
    for (int i = 0; i < 8; i++)
        assert_acked(client_ask(rig_guest(rig), "%s", thin));
    Client *ninth = rig_guest(rig);
    assert_outcome(client_ask(ninth, "%s", thin), "rate_limited");
    assert_outcome(client_ask(ninth, PACKED_AT_ORIGIN ",'w':65537,'h':64"), "rate_limited");
    assert_acked(client_ask(ninth, PACKED_AT_ORIGIN ",'w':65536,'h':64"));
    assert_acked(client_ask(rig->clients[0], "%s", thin));
    assert_acked(client_ask(rig->clients[0], PAN_PACKED));
    assert_acked(client_ask(ninth, "%s", thin));
    client_disconnect(ninth);
    assert_acked(client_ask(rig_guest(rig), "%s", thin));
    rig_destroy(rig);
}

TEST(empty_space_counts_towards_what_may_be_watched) {
    const char *large = PACKED_AT_ORIGIN ",'w':1024,'h':1024";
    Rig *rig = rig_create(rig_unlimited());
    for (int i = 0; i < 131072 / 128; i++)
        client_send(rig_guest(rig),
                    "'type':'pan','encoding':'packed','x':0,'y':%d,'w':65536,'h':64",
                    -512 * (i + 1));
    rig_run(rig, SECOND_NS);
    assert_acked(client_ask(rig_guest(rig), "%s", large));
    assert_outcome(client_ask(rig_guest(rig), "%s", large), "rate_limited");
    assert_acked(client_ask(rig_guest(rig), PAN_PACKED));
    rig_destroy(rig);
}

static void send_large_paste(Client *client) {
    Buffer text = {0};
    buffer_printf(&text, "{\"type\":\"paste\",\"x\":0,\"y\":0,\"pattern\":\"o!%*s\"}",
                  (int)(MIB - 100), "");
    client_send_bytes(client, text.data, text.length, true);
    buffer_free(&text);
}

TEST(one_address_cannot_fill_the_boards_queue_even_by_leaving) {
    Rig *rig = rig_create(rig_defaults());
    for (int i = 0; i < 8; i++) {
        Client *client = rig_connect(rig, rig_address(1));
        send_large_paste(client);
        client_disconnect(client);
    }
    Client *ninth = rig_connect(rig, rig_address(1));
    int64_t refused = client_post(ninth, "'type':'sync'");
    assert_string_equal(rig_fetch(rig, query_from(rig_address(1), QUERY_PATTERN), NULL),
                        "rate_limited");
    assert_int_equal(metric_of(rig, "refusals_total{code=\"rate_limited\"}"), 1);
    assert_acked(client_ask(rig_guest(rig), "'type':'sync'"));
    assert_contains(json_text(client_find_reply(ninth, refused), "message"), "your address");
    rig_run(rig, SECOND_NS);
    assert_acked(client_ask(ninth, "'type':'sync'"));
    rig_destroy(rig);
}

TEST(with_the_rates_off_a_filling_queue_pauses_reading_and_refuses_nothing) {
    Rig *rig = rig_create(rig_unlimited());
    Client *clients[] = {rig_guest(rig), rig_guest(rig), rig_guest(rig)};
    for (size_t i = 0; i < ARRAY_LENGTH(clients); i++)
        for (int sent = 0; sent < 40 && !clients[i]->paused; sent++)
            send_large_paste(clients[i]);
    rig_run(rig, SECOND_NS);
    assert_int_equal(metric_of(rig, "refusals_total{code=\"rate_limited\"}"), 0);
    for (size_t i = 0; i < ARRAY_LENGTH(clients); i++)
        assert_false(clients[i]->paused);
    rig_destroy(rig);
}

TEST(being_closed_again_and_again_does_not_flood_the_log) {
    Rig *rig = rig_create(rig_defaults());
    Client *vandal = rig_connect(rig, rig_address(1));
    assert_acked(client_ask(rig_admin(rig), "'type':'ban','address':true,'player':%" PRId64,
                            vandal->player));
    for (int i = 0; i < 200; i++)
        assert_outcome(client_ask(rig_connect(rig, rig_address(1)), "'type':'sync'"), "forbidden");
    assert_int_equal(metric_of(rig, "dropped_connections_total"), 201);
    fflush(rig->log);
    int logged = 0;
    for (const char *at = rig->log_text; (at = strstr(at, "closing player")); at++)
        logged++;
    assert_in_range(logged, 100, 110);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_may_have_one_mebibyte_and_an_admins_thirty_two),
        cmocka_unit_test(unfinished_messages_share_64_mebibytes_and_the_oldest_gives_way),
        cmocka_unit_test(a_dribbled_message_times_out),
        cmocka_unit_test(requests_are_100_a_second_in_bursts_of_200_but_not_an_admins),
        cmocka_unit_test(an_address_has_five_times_the_rate_however_it_reconnects),
        cmocka_unit_test(bytes_are_charged_before_parsing),
        cmocka_unit_test(chat_is_500_characters_five_at_once_and_ten_a_second_for_the_board),
        cmocka_unit_test(connections_are_limited_in_all_and_per_address),
        cmocka_unit_test(ten_wrong_tokens_lock_out_short_tokens_but_no_generated_one),
        cmocka_unit_test(a_view_is_limited_after_widening),
        cmocka_unit_test(reading_pauses_while_many_requests_wait_and_each_is_answered),
        cmocka_unit_test(a_client_that_reads_nothing_for_a_minute_is_dropped),
        cmocka_unit_test(past_256_mebibytes_unsent_the_one_with_most_is_closed),
        cmocka_unit_test(only_eight_views_at_once_may_be_long_and_thin),
        cmocka_unit_test(empty_space_counts_towards_what_may_be_watched),
        cmocka_unit_test(one_address_cannot_fill_the_boards_queue_even_by_leaving),
        cmocka_unit_test(with_the_rates_off_a_filling_queue_pauses_reading_and_refuses_nothing),
        cmocka_unit_test(being_closed_again_and_again_does_not_flood_the_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
