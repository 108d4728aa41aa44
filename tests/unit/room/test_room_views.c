// What the board is spared: frames that a client would not take, and costly zoomed-out ones.
#include "room_test.h"

#define PAN_WIDE "'type':'pan','x':0,'y':0,'w':2176,'h':2176,'encoding':'packed'"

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

TEST(a_busy_view_goes_unwatched_while_its_client_stalls_and_is_right_afterwards) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    Client *client = rig_guest(rig);
    start_blinkers(admin, 34);
    assert_acked(client_ask(client, PAN_WIDE));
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

// Stalls the client just long enough for its view to be suspended.
static Client *add_suspended_viewer(Rig *rig) {
    Client *client = rig_guest(rig);
    assert_acked(client_ask(client, PAN_WIDE));
    client->stalled = true;
    rig_run(rig, SECOND_NS / 2);
    client->stalled = false;
    return client;
}

TEST(in_a_crowd_a_suspended_view_comes_back_later_but_a_narrow_one_at_once) {
    Rig *rig = rig_create(rig_defaults());
    start_blinkers(rig_admin(rig), 34);
    Client *alone = add_suspended_viewer(rig);
    rig_run(rig, SECOND_NS / 10);
    assert_int_equal(alone->screen.snapshots, 2);
    client_disconnect(alone);

    for (int i = 0; i < 2000; i++)
        rig_guest(rig);
    Client *wide = add_suspended_viewer(rig);
    Client *narrow = add_suspended_viewer(rig);
    client_send(narrow, PAN_PACKED);
    rig_run(rig, SECOND_NS / 2);
    assert_int_equal(narrow->screen.snapshots, 2);
    assert_int_equal(wide->screen.snapshots, 1);
    rig_run(rig, 2 * SECOND_NS);
    assert_int_equal(wide->screen.snapshots, 2);
    rig_destroy(rig);
}

TEST(a_mostly_still_view_is_not_suspended_since_its_diffs_are_small) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    Buffer blocks = {0};
    for (int row = 0; row < 2 * 40; row++)
        for (int i = 0; i < 64; i++)
            buffer_append_text(&blocks, i < 63 ? "2o62b" : row % 2 ? "2o63$" : "2o$");
    assert_acked(client_ask(admin, "'type':'paste','x':0,'y':1536,'pattern':'%s!'", blocks.data));
    buffer_free(&blocks);
    start_blinkers(admin, 24);

    Client *client = rig_guest(rig);
    assert_acked(
        client_ask(client, "'type':'pan','x':0,'y':0,'w':4096,'h':4096,'encoding':'packed'"));
    client->stalled = true;
    rig_run(rig, SECOND_NS);
    client->stalled = false;
    rig_run(rig, SECOND_NS / 2);
    assert_int_equal(client->screen.snapshots, 1);
    rig_destroy(rig);
}

// A blinker in each of 64 x 64 chunks at level 1.
static Rig *create_wide_board(void) {
    Rig *rig = rig_create(rig_unlimited());
    start_blinker_grid(rig_admin(rig), 64, 2 * CHUNK_SIDE, 40);
    return rig;
}

TEST(a_costly_zoomed_out_view_pays_with_its_own_frames_and_not_with_those_of_others) {
    Rig *rig = create_wide_board();
    Client *far = add_viewer(rig, 8192, ",'encoding':'packed','level':1");
    rig_run(rig, SECOND_NS / 5);
    reset_counts(rig);
    rig_run(rig, SECOND_NS / 5);
    assert_int_equal(far->message_count, 5);

    Client *near = add_viewer(rig, 64, "");
    rig_run(rig, SECOND_NS / 2);
    reset_counts(rig);
    rig_run(rig, SECOND_NS);
    assert_int_equal(near->message_count, 25);
    assert_in_range(far->message_count, 10, 20);
    rig_destroy(rig);
}

TEST(a_view_that_frames_leave_out_is_never_wrong_and_is_current_by_its_ack) {
    Rig *rig = create_wide_board();
    add_viewer(rig, 8192, ",'encoding':'packed','level':1");
    add_viewer(rig, 64, "");
    rig_run(rig, SECOND_NS / 2);

    Client *client = rig_guest(rig);
    for (int i = 0; i < 3; i++) {
        assert_acked(client_ask(client, "'type':'pan','x':1024,'y':0,'w':64,'h':64"));
        int64_t pan = client_post(client, "'type':'pan','x':1024,'y':0,'w':128,'h':128,"
                                          "'encoding':'packed','level':1");
        while (!client_find_reply(client, pan)) {
            assert_int_not_equal(screen_get(&client->screen, (Point){1034, 9}), CELL_DEAD);
            rig_run(rig, MILLISECOND_NS);
        }
    }
    int64_t generation = json_integer(client_ask(rig->clients[0], "'type':'stop'"), "generation");
    assert_acked(client_ask(client, "'type':'toggle','x':1064,'y':40"));
    assert_int_equal(json_integer(client->last_frame, "generation"), generation);
    assert_int_not_equal(screen_get(&client->screen, (Point){1064 / 2, 40 / 2}), CELL_DEAD);

    reset_counts(rig);
    rig_run(rig, SECOND_NS);
    assert_int_equal(client->message_count, 0);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_that_does_not_read_cannot_make_the_board_watch_anything),
        cmocka_unit_test(
            a_busy_view_goes_unwatched_while_its_client_stalls_and_is_right_afterwards),
        cmocka_unit_test(in_a_crowd_a_suspended_view_comes_back_later_but_a_narrow_one_at_once),
        cmocka_unit_test(a_mostly_still_view_is_not_suspended_since_its_diffs_are_small),
        cmocka_unit_test(
            a_costly_zoomed_out_view_pays_with_its_own_frames_and_not_with_those_of_others),
        cmocka_unit_test(a_view_that_frames_leave_out_is_never_wrong_and_is_current_by_its_ack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
