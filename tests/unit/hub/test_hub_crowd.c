// Many clients at once, on the fake clock: fair shares, and costs that do not grow with the crowd.
#include "hub_test.h"

static Client *add_viewer(Rig *rig, int side, const char *more_fields) {
    Client *viewer = rig_guest(rig);
    viewer->ignores_messages = true;
    client_send(viewer, "'type':'pan','x':0,'y':0,'w':%d,'h':%d%s", side, side, more_fields);
    return viewer;
}

static void reset_counts(Rig *rig) {
    for (size_t i = 0; i < rig->client_count; i++) {
        rig->clients[i]->message_count = 0;
        rig->clients[i]->received_bytes = 0;
    }
}

TEST(past_the_message_limit_the_frame_rate_falls_evenly) {
    RigConfig config = rig_defaults();
    config.hub.max_bandwidth = 500000; // and so 500 messages a second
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
    config.hub.max_bandwidth = 2000000;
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

TEST(a_crowd_that_joins_and_moves_costs_each_viewer_a_bounded_number_of_messages) {
    Rig *rig = rig_create(rig_defaults());
    Client *first = add_viewer(rig, 64, ",'encoding':'packed','presence':true");
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < 10; i++)
            add_viewer(rig, 64, ",'encoding':'packed','presence':true");
        for (size_t i = 0; i < rig->client_count; i += 5)
            client_send(rig->clients[i], "'type':'presence','cursor':[%d,%zu]", round, i);
        rig_run(rig, 10 * MILLISECOND_NS);
    }
    assert_in_range(first->message_count, 10, 2 + 31);
    assert_in_range(first->received_bytes, 1000, 64 * KIB);
    rig_destroy(rig);
}

TEST(joiners_without_a_seat_are_not_all_told_of_each_other) {
    Rig *rig = rig_create(rig_defaults());
    int64_t messages = 0;
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < 10; i++)
            add_viewer(rig, 64, ",'encoding':'packed','presence':true");
        rig_run(rig, 30 * MILLISECOND_NS);
    }
    for (size_t i = 0; i < rig->client_count; i++)
        messages += rig->clients[i]->message_count;
    // Each has a welcome, a status and a snapshot, and then a few head counts between them.
    assert_in_range(messages, 3 * 1000 - 20, 5 * 1000);
    rig_destroy(rig);
}

// What one pupil's page sends in one tenth of a second, at its busiest.
static void act_as_pupil(Client *pupil, int seat, int tenth) {
    client_send(pupil, "'type':'presence','cursor':[%d.5,%d]", tenth, seat);
    if (tenth % 2 == 0)
        client_send(pupil,
                    "'type':'pan','x':%d,'y':0,'w':2048,'h':1280,'encoding':'packed',"
                    "'paced':true,'presence':true",
                    tenth * 32 - 2000);
    if (tenth % 3 == seat % 3)
        client_post(pupil, "'type':'paste','pattern':'20o!','x':%d,'y':%d", tenth, 5 * seat);
    if (tenth % 20 == seat % 20)
        client_post(pupil, "'type':'overview'");
}

TEST(a_class_of_40_behind_one_address_meets_no_limit) {
    Rig *rig = rig_create(rig_defaults());
    Client *teacher = rig_admin(rig);
    assert_acked(client_ask(teacher, "'type':'speed','interval_ms':200"));
    assert_acked(client_ask(teacher, "'type':'start'"));
    Client *pupils[40];
    for (int seat = 0; seat < 40; seat++) {
        pupils[seat] = rig_connect(rig, rig_address(1));
        pupils[seat]->reports_drawn = true;
        client_post(pupils[seat], "'type':'hello','key':'%d'", seat);
    }
    for (int tenth = 0; tenth < 100; tenth++) {
        for (int seat = 0; seat < 40; seat++)
            act_as_pupil(pupils[seat], seat, tenth);
        rig_run(rig, 100 * MILLISECOND_NS);
    }
    for (int seat = 0; seat < 40; seat++) {
        assert_null(client_find_last(pupils[seat], "error"));
        assert_int_equal(client_count_messages(pupils[seat], "ack"), pupils[seat]->last_id);
        assert_true(pupils[seat]->screen.diffs >= 100);
    }
    rig_destroy(rig);
}

TEST(a_client_that_does_not_read_cannot_make_the_board_watch_anything) {
    Rig *rig = rig_create(rig_defaults());
    assert_acked(client_ask(rig_admin(rig), "'type':'fill','x':0,'y':0,'w':512,'h':512"));
    Client *client = rig_guest(rig);
    client->stalled = true;
    for (int i = 0; i < 50; i++) {
        client_send(client, "'type':'pan','x':0,'y':0,'w':%d,'h':4096,'encoding':'packed'",
                    i % 2 * 4096);
        rig_run(rig, 50 * MILLISECOND_NS);
    }
    assert_int_equal(metric_of(rig, "watched_chunks"), 0);
    rig_destroy(rig);
}

// A blinker in each chunk of a square, which makes every frame dear.
static void start_blinkers(Client *admin, int chunks_across) {
    Buffer rle = {0};
    for (int i = 0; i < chunks_across * chunks_across; i++)
        buffer_append_text(&rle, (i + 1) % chunks_across ? "3o61b" : "3o64$");
    assert_acked(client_ask(admin, "'type':'paste','x':9,'y':9,'pattern':'%s!'", rle.data));
    assert_acked(client_ask(admin, "'type':'speed','interval_ms':100"));
    assert_acked(client_ask(admin, "'type':'start'"));
    buffer_free(&rle);
}

TEST(a_busy_view_goes_unwatched_while_its_client_stalls_and_is_right_afterwards) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    Client *client = rig_guest(rig);
    start_blinkers(admin, 34);
    assert_acked(
        client_ask(client, "'type':'pan','x':0,'y':0,'w':2176,'h':2176,'encoding':'packed'"));
    rig_run(rig, SECOND_NS / 2);
    assert_int_equal(client->screen.snapshots, 1);

    client->stalled = true;
    int64_t edit = client_post(client, "'type':'paste','pattern':'2o$2o!','x':30,'y':30");
    rig_run(rig, MAX_DIFF_AGE_NS + 3 * SECOND_NS);
    assert_int_equal(metric_of(rig, "watched_chunks"), 0);

    client->stalled = false;
    while (!client_find_reply(client, edit))
        rig_run(rig, MILLISECOND_NS);
    assert_int_not_equal(screen_get(&client->screen, (Point){30, 30}), CELL_DEAD);
    assert_int_not_equal(screen_get(&client->screen, (Point){33 * 64 + 10, 33 * 64 + 9}),
                         CELL_DEAD);
    rig_destroy(rig);
}

TEST(viewers_of_one_busy_place_get_equal_frames_whoever_has_it_encoded) {
    RigConfig config = rig_defaults();
    config.hub.max_bandwidth = 500000;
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(past_the_message_limit_the_frame_rate_falls_evenly),
        cmocka_unit_test(heavy_viewers_share_what_is_left_and_cost_a_light_one_no_frame),
        cmocka_unit_test(
            a_crowd_that_joins_and_moves_costs_each_viewer_a_bounded_number_of_messages),
        cmocka_unit_test(joiners_without_a_seat_are_not_all_told_of_each_other),
        cmocka_unit_test(a_class_of_40_behind_one_address_meets_no_limit),
        cmocka_unit_test(a_client_that_does_not_read_cannot_make_the_board_watch_anything),
        cmocka_unit_test(
            a_busy_view_goes_unwatched_while_its_client_stalls_and_is_right_afterwards),
        cmocka_unit_test(viewers_of_one_busy_place_get_equal_frames_whoever_has_it_encoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
