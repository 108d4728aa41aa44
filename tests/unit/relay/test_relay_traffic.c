// What crosses the wire follows what is watched, and not how many watch.
#include "relay_test.h"

typedef struct Traffic {
    size_t down, up;
} Traffic;

// In two seconds of a running board, whose viewers all behave like the page.
static Traffic measure_traffic(int viewer_count) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    start_soup(rig_admin(at(rig, AT_SERVER)), 64, 100);
    for (int i = 0; i < SEAT_COUNT; i++)
        client_send(rig_guest(rig), "'type':'presence','cursor':[0,0]");
    size_t first = rig->client_count;
    for (int i = 0; i < viewer_count; i++) {
        Client *viewer = rig_guest(at(rig, 0));
        viewer->reports_drawn = true;
        client_send(viewer, PAN_PACKED ",'paced':true,'presence':true");
    }
    rig_run(rig, SECOND_NS);

    Traffic before = {sent_bytes(rig, AT_SERVER), sent_bytes(rig, 0)};
    reset_counts(rig);
    for (int step = 0; step < 20; step++) {
        for (size_t i = first; i < rig->client_count; i++)
            client_send(rig->clients[i], "'type':'presence','cursor':[%d,0]", step);
        rig_run(rig, 100 * MILLISECOND_NS);
    }
    for (size_t i = first; i < rig->client_count; i++)
        assert_true(rig->clients[i]->message_count >= 19);
    Traffic traffic = {sent_bytes(rig, AT_SERVER) - before.down, sent_bytes(rig, 0) - before.up};
    rig_destroy(rig);
    return traffic;
}

TEST(twenty_times_the_viewers_with_their_reports_and_cursors_bring_no_more_traffic) {
    Traffic few = measure_traffic(10);
    Traffic many = measure_traffic(200);
    assert_in_range(many.down, 1, few.down * 11 / 10);
    assert_in_range(many.up, 1, few.up * 11 / 10);
}

TEST(what_goes_to_everyone_crosses_to_each_relay_once) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    for (int i = 0; i < 100; i++)
        rig_guest(rig);
    Client *admin = rig_admin(at(rig, AT_SERVER));
    static const char *const requests[] = {"'type':'chat','text':'hello'", "'type':'start'"};
    for (size_t i = 0; i < ARRAY_LENGTH(requests); i++) {
        size_t before = sent_bytes(rig, AT_SERVER);
        reset_counts(rig);
        assert_acked(client_ask(admin, "%s", requests[i]));
        size_t text_bytes = rig->clients[0]->received_bytes;
        assert_int_equal(rig->clients[99]->message_count, 1);
        // Besides the text there is an id for each connection, and some headers.
        assert_in_range(sent_bytes(rig, AT_SERVER) - before, 2 * text_bytes,
                        2 * text_bytes + 100 * sizeof(int64_t) + KIB);
    }
    rig_destroy(rig);
}

TEST(a_relay_is_sent_only_what_its_own_viewers_watch) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    Client *admin = rig_admin(at(rig, AT_SERVER));
    assert_acked(client_ask(admin, "'type':'fill','x':1024,'y':0,'w':512,'h':512"));
    assert_acked(client_ask(admin, "'type':'pan','x':1024,'y':0,'w':512,'h':512"));
    size_t before = sent_bytes(rig, AT_SERVER);
    Client *viewer = watch_at(rig, 0);
    assert_in_range(sent_bytes(rig, AT_SERVER) - before, 1, 4 * KIB);
    assert_acked(client_ask(viewer, "'type':'pan','x':1024,'y':0,'w':512,'h':512"));
    assert_true(sent_bytes(rig, AT_SERVER) - before > 512 * 512 / 8);
    rig_destroy(rig);
}

TEST(a_slow_relay_skips_frames_and_a_paused_one_holds_nobody_back) {
    Rig *rig = rig_create(with_relays(rig_defaults()));
    Client *admin = rig_admin(at(rig, AT_SERVER));
    Client *behind = watch_at(rig, 0);
    Client *others[] = {watch_at(rig, 1), watch_at(rig, AT_SERVER)};
    start_soup(admin, 64, 40);
    wire_faults(rig->wire)->bytes_per_second[1] = 5000;
    for (int is_paused = 0; is_paused < 2; is_paused++) {
        set_paused(rig, 0, is_paused);
        reset_counts(rig);
        rig_run(rig, 2 * SECOND_NS);
        assert_in_range(others[0]->message_count, 49, 51);
        assert_in_range(others[1]->message_count, 49, 51);
        assert_in_range(behind->message_count, is_paused ? 0 : 1, is_paused ? 0 : 20);
    }
    assert_acked(client_ask(admin, "'type':'stop'"));
    assert_acked(client_ask(others[0], "'type':'sync'"));
    set_paused(rig, 0, false);
    reset_counts(rig);
    assert_acked(client_ask(behind, "'type':'sync'"));
    assert_in_range(behind->message_count, 1, 4); // two frames, a status and the ack
    assert_int_equal(screen_hash(&behind->screen), screen_hash(&others[0]->screen));
    rig_destroy(rig);
}

// The blinker at (9,9) lies flat in even generations.
static void check_blinker(void *frame_count, Client *client, const cJSON *message) {
    if (message != client->last_frame)
        return;
    ++*(int *)frame_count;
    bool is_flat = screen_get(&client->screen, (Point){9, 9}) != CELL_DEAD;
    assert_int_equal(is_flat, client->screen.generation % 2 == 0);
}

TEST(a_costly_zoomed_out_view_lags_without_making_the_others_wrong) {
    Rig *rig = rig_create(with_relays(rig_unlimited()));
    start_blinker_grid(rig_admin(at(rig, AT_SERVER)), 64, 2 * CHUNK_SIDE, 35);
    int frame_count = 0;
    Client *near = rig_guest(at(rig, 0));
    near->observe = check_blinker;
    near->observer = &frame_count;
    assert_acked(
        client_ask(near, "'type':'pan','encoding':'packed','x':0,'y':0,'w':2048,'h':2048"));
    add_viewer(rig, 8192, ",'encoding':'packed','level':1");
    wire_faults(rig->wire)->bytes_per_second[1] = 2000000;
    rig_run(rig, 3 * SECOND_NS);
    assert_true(frame_count >= 10);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            twenty_times_the_viewers_with_their_reports_and_cursors_bring_no_more_traffic),
        cmocka_unit_test(what_goes_to_everyone_crosses_to_each_relay_once),
        cmocka_unit_test(a_relay_is_sent_only_what_its_own_viewers_watch),
        cmocka_unit_test(a_slow_relay_skips_frames_and_a_paused_one_holds_nobody_back),
        cmocka_unit_test(a_costly_zoomed_out_view_lags_without_making_the_others_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
