// Frames: when they come, what they hold, and how acks wait for them.
#include "room_test.h"

TEST(an_ack_comes_only_once_the_view_shows_the_edit) {
    Rig *rig = rig_create(rig_unlimited());
    Client *client = rig_guest(rig);
    client_send(client, PAN_CELLS); // not yet shown when the first edit comes
    for (int x = 0; x < 20; x++) {
        assert_acked(client_ask(client, "'type':'toggle','x':%d,'y':3", x));
        assert_int_equal(screen_get(&client->screen, (Point){x, 3}), 1);
    }
    assert_int_equal(client->screen.snapshots, 1);
    rig_destroy(rig);
}

TEST(a_stopped_board_is_silent_and_a_running_one_sends_even_empty_diffs) {
    Rig *rig = rig_create(rig_unlimited());
    Client *client = rig_guest(rig);
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(client, PAN_CELLS));
    assert_acked(client_ask(admin, "'type':'pan','x':-500,'y':0,'w':900,'h':900"));
    rig_run(rig, 5 * SECOND_NS);
    assert_int_equal(client->screen.diffs, 0);
    assert_int_equal(gateway_deadline_ns(rig->gateway), NEVER_NS);

    assert_acked(client_ask(admin, "'type':'start'"));
    rig_run(rig, 2 * SECOND_NS + 100 * MILLISECOND_NS);
    assert_in_range(client->screen.diffs, 8, 9);

    assert_acked(client_ask(admin, "'type':'speed','interval_ms':1"));
    int64_t before = client->screen.diffs;
    rig_run(rig, 2 * SECOND_NS);
    assert_in_range(client->screen.diffs - before, 55, 61);

    assert_acked(client_ask(client, "'type':'pan','w':0"));
    before = client->message_count;
    rig_run(rig, SECOND_NS);
    assert_int_equal(client->message_count, before);
    rig_destroy(rig);
}

TEST(edits_and_cursors_together_bring_at_most_30_frames_a_second) {
    Rig *rig = rig_create(rig_unlimited());
    Client *viewer = rig_guest(rig);
    Client *editor = rig_guest(rig);
    assert_acked(client_ask(viewer, PAN_PACKED ",'presence':true"));
    for (int i = 0; i < 200; i++) {
        client_send(editor, "'type':'set','dead':[[%d,0]],'alive':[[%d,0]]", i % 50, (i + 1) % 50);
        client_send(editor, "'type':'presence','cursor':[%d,0]", i);
        rig_run(rig, 10 * MILLISECOND_NS);
    }
    assert_in_range(viewer->screen.diffs, 55, 61);
    rig_destroy(rig);
}

TEST(a_packed_pan_sends_only_the_newly_exposed_chunks) {
    Rig *rig = rig_create(rig_unlimited());
    Client *client = rig_guest(rig);
    assert_acked(client_ask(client, "'type':'fill','x':0,'y':0,'w':256,'h':64"));
    assert_acked(client_ask(client, "'type':'pan','x':1,'y':0,'w':128,'h':9,'encoding':'packed'"));
    assert_true(rect_equal(client->screen.view, (Rect){0, 0, 192, 64}));
    assert_acked(client_ask(client, "'type':'pan','x':64,'y':0,'w':192,'h':9,'encoding':'packed'"));
    const cJSON *chunks = field_of(client->last_frame, "chunks");
    assert_int_equal(client->screen.snapshots, 1);
    assert_int_equal(cJSON_GetArraySize(chunks), 3);
    assert_int_equal(chunks->child->valueint, 3);
    rig_destroy(rig);
}

TEST(a_new_game_forces_a_snapshot_after_its_status) {
    Rig *rig = rig_create(rig_unlimited());
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, PAN_CELLS));
    int64_t epoch = json_integer(client_find_last(admin, "status"), "epoch");
    assert_acked(client_ask(admin, "'type':'clear'"));
    assert_int_equal(json_integer(client_find_last(admin, "status"), "epoch"), epoch + 1);
    assert_int_equal(admin->screen.snapshots, 2);
    rig_destroy(rig);
}

TEST(a_stalled_client_has_no_queue_and_goes_straight_to_the_present) {
    Rig *rig = rig_create(rig_unlimited());
    Client *slow = rig_guest(rig);
    Client *admin = rig_admin(rig);
    start_soup(admin, 64, 50);
    assert_acked(client_ask(slow, PAN_PACKED));
    assert_acked(client_ask(admin, PAN_PACKED));
    slow->stalled = true;
    rig_run(rig, 5 * SECOND_NS);
    assert_int_equal(metric_of(rig, "unsent_bytes"), 0);

    int64_t heard = slow->message_count;
    slow->stalled = false;
    rig_run(rig, 0);
    assert_int_equal(slow->message_count, heard + 1);
    assert_int_equal(slow->screen.generation, admin->screen.generation);
    assert_in_range(metric_of(rig, "skipped_frames_total"), 95, 105);
    rig_destroy(rig);
}

TEST(a_paced_client_gets_few_frames_until_it_reports_them) {
    Rig *rig = rig_create(rig_defaults());
    Client *client = rig_guest(rig);
    start_soup(rig_admin(rig), 64, 40);
    assert_acked(client_ask(client, PAN_PACKED ",'paced':true"));
    rig_run(rig, 3 * SECOND_NS);
    int64_t held_at = json_integer(client->last_frame, "frame");
    assert_in_range(held_at, 1, 8);

    client->reports_drawn = true;
    client_send(client, "'type':'drawn','frame':%" PRId64, held_at);
    rig_run(rig, 2 * SECOND_NS);
    assert_in_range(json_integer(client->last_frame, "frame") - held_at, 49, 52);
    rig_destroy(rig);
}

TEST(what_nobody_watches_any_more_is_forgotten) {
    Rig *rig = rig_create(rig_unlimited());
    Client *client = rig_guest(rig);
    assert_acked(client_ask(client, "'type':'fill','x':0,'y':0,'w':256,'h':256"));
    assert_acked(client_ask(client, PAN_PACKED));
    assert_int_equal(metric_of(rig, "watched_chunks"), 16);
    client_disconnect(client);
    rig_run(rig, MAX_DIFF_AGE_NS + 3 * SECOND_NS);
    assert_int_equal(metric_of(rig, "watched_chunks"), 0);
    assert_int_equal(gateway_deadline_ns(rig->gateway), NEVER_NS);
    rig_destroy(rig);
}

TEST(a_download_gets_the_board_unless_it_is_cancelled) {
    Rig *rig = rig_create(rig_defaults());
    assert_acked(client_ask(rig_guest(rig), "'type':'paste','pattern':'3o!','x':5,'y':6"));
    Buffer wanted = {0};
    Buffer cancelled = {0};
    rig->entrance = rig->relay_count ? rig->relays[0].gateway : rig->gateway;
    rig_query(rig, query_from(rig_address(1), QUERY_PATTERN), NULL, &cancelled);
    rig_query(rig, query_from(rig_address(1), QUERY_PATTERN), NULL, &wanted);
    gateway_cancel(rig->entrance, &cancelled);
    rig_run(rig, SECOND_NS);
    assert_contains(wanted.data, "Pos=5,6");
    assert_null(cancelled.data);
    buffer_free(&wanted);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ack_comes_only_once_the_view_shows_the_edit),
        cmocka_unit_test(a_stopped_board_is_silent_and_a_running_one_sends_even_empty_diffs),
        cmocka_unit_test(edits_and_cursors_together_bring_at_most_30_frames_a_second),
        cmocka_unit_test(a_packed_pan_sends_only_the_newly_exposed_chunks),
        cmocka_unit_test(a_new_game_forces_a_snapshot_after_its_status),
        cmocka_unit_test(a_stalled_client_has_no_queue_and_goes_straight_to_the_present),
        cmocka_unit_test(a_paced_client_gets_few_frames_until_it_reports_them),
        cmocka_unit_test(what_nobody_watches_any_more_is_forgotten),
        cmocka_unit_test(a_download_gets_the_board_unless_it_is_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
