// Many clients at once, on the fake clock: costs that do not grow with the crowd, and whose turn it
// is.
#include "room_test.h"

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
    assert_in_range(first->message_count, 4, 2 + 31);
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

static size_t count_wanting_to_write(const Rig *rig) {
    size_t count = 0;
    for (size_t i = 0; i < rig->client_count; i++)
        count += rig->clients[i]->wants_write;
    return count;
}

// Has the room take the next tick's frame, and do one turn of its work. Nobody is written to.
static void begin_round(Rig *rig) {
    rig->now_ns += SECOND_NS;
    site_run_boards(rig->site);
    gateway_work(rig->gateway);
}

static Rig *create_ticking_crowd(int viewers) {
    Rig *rig = rig_create(rig_unlimited());
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, "'type':'speed','interval_ms':1000"));
    assert_acked(client_ask(admin, "'type':'start'"));
    for (int i = 0; i < viewers; i++)
        add_viewer(rig, 64, "");
    rig_run(rig, 100 * MILLISECOND_NS);
    reset_counts(rig);
    return rig;
}

TEST(a_request_is_answered_in_the_middle_of_a_round) {
    Rig *rig = create_ticking_crowd(500);
    Client *last = rig_guest(rig);
    begin_round(rig);
    client_post(last, "'type':'history'");
    site_run_boards(rig->site);
    gateway_work(rig->gateway);
    assert_true(last->wants_write);
    assert_in_range(count_wanting_to_write(rig), 2, 250);
    rig_destroy(rig);
}

TEST(a_round_reaches_everyone_whoever_comes_and_goes_meanwhile) {
    Rig *rig = create_ticking_crowd(500);
    begin_round(rig);
    for (size_t i = 1; i <= 100; i++)
        client_disconnect(rig->clients[i]);
    for (int i = 0; i < 300; i++)
        rig_guest(rig);
    rig_run(rig, 0);
    for (size_t i = 101; i <= 500; i++)
        assert_int_equal(rig->clients[i]->message_count, 1);
    rig_destroy(rig);
}

TEST(every_viewer_ends_with_the_last_cursor_however_far_behind_it_was) {
    Rig *rig = rig_create(rig_defaults());
    Client *pointer = rig_guest(rig);
    Client *viewers[] = {rig_guest(rig), rig_guest(rig)};
    for (size_t i = 0; i < ARRAY_LENGTH(viewers); i++)
        assert_acked(client_ask(viewers[i], PAN_PACKED ",'presence':true"));
    rig_run(rig, SECOND_NS);
    viewers[1]->stalled = true;
    client_send(pointer, "'type':'presence','cursor':[7,8]");
    rig_run(rig, SECOND_NS);
    assert_non_null(field_of(viewers[0]->last_frame, "cursors"));
    client_send(pointer, "'type':'hello','name':'renamed'");
    rig_run(rig, SECOND_NS);
    assert_null(field_of(viewers[0]->last_frame, "cursors"));

    viewers[1]->stalled = false;
    rig_run(rig, 0);
    const cJSON *frame = viewers[1]->last_frame;
    assert_string_equal(json_text(field_of(frame, "seats")->child, "name"), "renamed");
    assert_int_equal(cJSON_GetArrayItem(field_of(frame, "cursors")->child, 2)->valueint, 8);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_crowd_that_joins_and_moves_costs_each_viewer_a_bounded_number_of_messages),
        cmocka_unit_test(joiners_without_a_seat_are_not_all_told_of_each_other),
        cmocka_unit_test(a_class_of_40_behind_one_address_meets_no_limit),
        cmocka_unit_test(a_request_is_answered_in_the_middle_of_a_round),
        cmocka_unit_test(a_round_reaches_everyone_whoever_comes_and_goes_meanwhile),
        cmocka_unit_test(every_viewer_ends_with_the_last_cursor_however_far_behind_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
