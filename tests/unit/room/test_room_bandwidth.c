// Sharing the bandwidth, on the fake clock.
#include "room_test.h"

TEST(past_the_message_limit_the_frame_rate_falls_evenly) {
    RigConfig config = rig_defaults();
    config.max_bandwidth = 500000; // and so 500 messages a second
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, "'type':'speed','interval_ms':50"));
    assert_acked(client_ask(admin, "'type':'start'"));
    for (int i = 0; i < 100; i++)
        add_viewer(rig, 64, "");
    rig_run(rig, 3 * SECOND_NS);
    reset_counts(rig);
    rig_run(rig, 10 * SECOND_NS);
    for (size_t i = 1; i < rig->client_count; i++)
        assert_in_range(rig->clients[i]->message_count, 47, 53);

    int64_t asked_ns = rig->now_ns;
    assert_acked(client_ask(admin, "'type':'stop'"));
    assert_int_equal(rig->now_ns, asked_ns);
    rig_destroy(rig);
}

TEST(heavy_viewers_share_what_is_left_and_cost_a_light_one_no_frame) {
    RigConfig config = rig_defaults();
    config.max_bandwidth = 2000000;
    Rig *rig = rig_create(config);
    start_soup(rig_admin(rig), 512, 100);
    Client *light = add_viewer(rig, 64, ",'encoding':'packed'");
    for (int i = 0; i < 10; i++)
        add_viewer(rig, 512, "");
    rig_run(rig, 2 * SECOND_NS);
    reset_counts(rig);
    rig_run(rig, 10 * SECOND_NS);

    assert_int_equal(light->message_count, 100);
    size_t total_bytes = 0;
    for (size_t i = 2; i < rig->client_count; i++) {
        assert_in_range(rig->clients[i]->received_bytes, 1700000, 2200000);
        total_bytes += rig->clients[i]->received_bytes;
    }
    assert_in_range(total_bytes, 16000000, 20000000);
    rig_destroy(rig);
}

TEST(viewers_of_one_busy_place_get_equal_frames_whoever_has_it_encoded) {
    RigConfig config = rig_defaults();
    config.max_bandwidth = 500000;
    Rig *rig = rig_create(config);
    start_blinkers(rig_admin(rig), 6);
    for (int i = 0; i < 100; i++)
        add_viewer(rig, 6 * 64, ",'encoding':'packed'");
    rig_run(rig, 3 * SECOND_NS);
    reset_counts(rig);
    rig_run(rig, 10 * SECOND_NS);
    for (size_t i = 1; i < rig->client_count; i++)
        assert_in_range(rig->clients[i]->message_count, 40, 53);
    rig_destroy(rig);
}

// Returns the frames in ten seconds of a viewer that needs more than an equal share.
static int64_t count_frames_beside(int idle_count, int greedy_count) {
    RigConfig config = rig_defaults();
    config.max_bandwidth = 1000000;
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, "'type':'fill','x':700,'y':700,'w':300,'h':300"));
    start_blinkers(admin, 5);
    Client *viewer = add_viewer(rig, 5 * 64, "");
    for (int i = 0; i < idle_count; i++)
        rig_guest(rig);
    for (int i = 0; i < greedy_count; i++)
        add_viewer(rig, 17 * 64, "");
    rig_run(rig, 3 * SECOND_NS);
    reset_counts(rig);
    rig_run(rig, 10 * SECOND_NS);
    assert_true(viewer->received_bytes / 10 > 1000000 / rig->client_count);
    int64_t frames = viewer->message_count;
    rig_destroy(rig);
    return frames;
}

TEST(neither_idle_nor_greedy_clients_take_what_a_modest_viewer_needs) {
    assert_int_equal(count_frames_beside(200, 0), 100);
    assert_int_equal(count_frames_beside(0, 120), 100);
}

TEST(cursors_keep_to_a_tenth_of_the_bandwidth) {
    RigConfig config = rig_defaults();
    config.max_bandwidth = 1000000;
    Rig *rig = rig_create(config);
    for (int i = 0; i < 50; i++)
        add_viewer(rig, 64, ",'encoding':'packed','presence':true");
    for (int step = 0; step < 120; step++) {
        if (step == 20)
            reset_counts(rig);
        for (size_t i = 0; i < rig->client_count; i++)
            client_send(rig->clients[i], "'type':'presence','cursor':[%d,%zu]", step, i);
        rig_run(rig, 100 * MILLISECOND_NS);
    }
    // Each message has a head besides.
    assert_in_range(rig->clients[0]->received_bytes * 50, 900000, 1200000);
    rig_destroy(rig);
}

TEST(leaving_in_debt_uses_up_requests_of_the_address) {
    RigConfig config = rig_defaults();
    config.max_bandwidth = 100000;
    config.limits.request_rate = 1;
    Rig *rig = rig_create(config);
    assert_acked(client_ask(rig_admin(rig), "'type':'fill','x':0,'y':0,'w':256,'h':256"));
    Client *client = rig_connect(rig, rig_address(1));
    client_send(client, "'type':'pan','x':0,'y':0,'w':256,'h':256");
    while (client->received_bytes < FRAGMENT_BYTES / 2)
        rig_run(rig, MILLISECOND_NS);
    client_disconnect(client);
    assert_outcome(client_ask(rig_connect(rig, rig_address(1)), "'type':'sync'"), "rate_limited");
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(past_the_message_limit_the_frame_rate_falls_evenly),
        cmocka_unit_test(heavy_viewers_share_what_is_left_and_cost_a_light_one_no_frame),
        cmocka_unit_test(viewers_of_one_busy_place_get_equal_frames_whoever_has_it_encoded),
        cmocka_unit_test(neither_idle_nor_greedy_clients_take_what_a_modest_viewer_needs),
        cmocka_unit_test(cursors_keep_to_a_tenth_of_the_bandwidth),
        cmocka_unit_test(leaving_in_debt_uses_up_requests_of_the_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
