// Slack: who is given it, what it allows, and how it is lost.
#include "room_test.h"

static int64_t newest_frame(const Client *client) {
    return json_integer(client->last_frame, "frame");
}

static bool has_slack(const Client *client) {
    return cJSON_IsTrue(cJSON_GetObjectItemCaseSensitive(client->last_frame, "slack"));
}

static void report(Client *client) {
    client_send(client, "'type':'drawn','frame':%" PRId64, newest_frame(client));
}

// Returns how many frames come before the server waits for a report.
static int64_t frames_unreported(Client *client) {
    int64_t before = newest_frame(client);
    rig_run(client->rig, 5 * SECOND_NS);
    return newest_frame(client) - before;
}

// It has just been sent a few frames, of a soup with that side.
static Client *join_paced(Rig *rig, int side, int interval_ms) {
    Client *client = rig_guest(rig);
    start_soup(rig_admin(rig), side, interval_ms);
    assert_acked(client_ask(client, PAN_PACKED ",'paced':true"));
    while (newest_frame(client) < 2)
        rig_run(rig, MILLISECOND_NS);
    return client;
}

TEST(a_client_that_reports_each_frame_gets_no_slack) {
    Rig *rig = rig_create(rig_defaults());
    Client *client = join_paced(rig, 32, 40);
    client->reports_drawn = true;
    report(client);
    rig_run(rig, 2 * SECOND_NS);
    assert_false(has_slack(client));
    client->reports_drawn = false;
    assert_int_equal(frames_unreported(client), 8);
    rig_destroy(rig);
}

TEST(a_prompt_report_of_several_frames_earns_slack_and_a_late_one_loses_it) {
    Rig *rig = rig_create(rig_defaults());
    Client *client = join_paced(rig, 32, 40);
    report(client);
    assert_int_equal(frames_unreported(client), 16);
    assert_true(has_slack(client));

    report(client);
    assert_int_equal(frames_unreported(client), 8);
    assert_false(has_slack(client));
    rig_destroy(rig);
}

TEST(slack_ends_after_a_second_and_a_half) {
    Rig *rig = rig_create(rig_defaults());
    Client *client = join_paced(rig, 32, 200);
    report(client);
    assert_int_equal(frames_unreported(client), 1 + 1500 / 200);
    rig_destroy(rig);
}

TEST(one_report_in_eight_frames_keeps_them_all_coming) {
    Rig *rig = rig_create(rig_defaults());
    Client *client = join_paced(rig, 64, 100);
    for (int round = 0; round < 5; round++) {
        int64_t reported = newest_frame(client);
        report(client);
        rig_run(rig, 800 * MILLISECOND_NS);
        assert_int_equal(newest_frame(client) - reported, 8);
    }
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_client_that_reports_each_frame_gets_no_slack),
        cmocka_unit_test(a_prompt_report_of_several_frames_earns_slack_and_a_late_one_loses_it),
        cmocka_unit_test(slack_ends_after_a_second_and_a_half),
        cmocka_unit_test(one_report_in_eight_frames_keeps_them_all_coming),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
