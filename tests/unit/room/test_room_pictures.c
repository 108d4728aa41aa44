// What a picture costs, and for how long it is kept.
#include "room_test.h"

#define PICTURE_OF "'type':'picture','size':256,'y':0,'w':64,'h':64,'x':%d"

static int64_t pictured_generation(Client *client) {
    const cJSON *ack = client_ask(client, PICTURE_OF, 0);
    assert_acked(ack);
    return (int64_t)field_of(ack, "generation")->valuedouble;
}

TEST(a_running_boards_picture_is_kept_for_a_moment_but_not_past_an_edit_or_a_stop) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    start_soup(admin, 64, 50);
    int64_t first = pictured_generation(rig_guest(rig));
    rig_run(rig, SECOND_NS / 2);
    assert_int_equal(pictured_generation(rig_guest(rig)), first);
    rig_run(rig, 10 * SECOND_NS);
    int64_t second = pictured_generation(admin);
    assert_true(second > first);

    rig_run(rig, SECOND_NS / 2);
    assert_acked(client_ask(admin, "'type':'toggle','x':1,'y':1"));
    int64_t third = pictured_generation(admin);
    assert_true(third > second);
    rig_run(rig, SECOND_NS / 2);
    const cJSON *stopped = client_ask(admin, "'type':'stop'");
    assert_int_equal(pictured_generation(admin), field_of(stopped, "generation")->valuedouble);
    rig_destroy(rig);
}

// Returns how many are made or found before the first refusal, or `most`.
static int count_downloads(Rig *rig, Address address, int distinct, int most) {
    for (int i = 0; i < most; i++) {
        Query query = query_from(address, QUERY_PICTURE);
        query.area = (Rect){i % distinct, 0, 2, 2};
        const char *answer = rig_fetch(rig, query, NULL);
        bool is_refused = strcmp(answer, "rate_limited") == 0;
        assert_true(is_refused || strncmp(answer, "\x89PNG", 4) == 0);
        if (is_refused)
            return i;
    }
    return most;
}

TEST(an_address_runs_out_of_new_pictures_long_before_kept_ones) {
    RigConfig config = rig_defaults();
    config.limits.request_rate = 0;
    Rig *rig = rig_create(config);
    int made = count_downloads(rig, rig_address(1), 10000, 10000);
    assert_in_range(made, 10, 1000);
    assert_int_equal(count_downloads(rig, rig_address(2), 3, 10 * made), 10 * made);
    rig_destroy(rig);
}

TEST(a_crowd_shares_one_picture_although_edits_come_meanwhile) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    Client *crowd[20];
    int64_t ids[ARRAY_LENGTH(crowd)];
    for (size_t i = 0; i < ARRAY_LENGTH(crowd); i++)
        crowd[i] = rig_guest(rig);
    rig_run(rig, SECOND_NS);
    for (size_t i = 0; i < ARRAY_LENGTH(crowd); i++)
        ids[i] = client_post(crowd[i], PICTURE_OF, 0);
    for (int turn = 0; turn < 100; turn++) {
        client_send(admin, "'type':'toggle','x':%d,'y':0", turn);
        site_run_boards(rig->site);
    }
    rig_run(rig, SECOND_NS);
    const char *first = json_text(client_find_reply(crowd[0], ids[0]), "png_base64");
    for (size_t i = 1; i < ARRAY_LENGTH(crowd); i++)
        assert_string_equal(json_text(client_find_reply(crowd[i], ids[i]), "png_base64"), first);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_running_boards_picture_is_kept_for_a_moment_but_not_past_an_edit_or_a_stop),
        cmocka_unit_test(an_address_runs_out_of_new_pictures_long_before_kept_ones),
        cmocka_unit_test(a_crowd_shares_one_picture_although_edits_come_meanwhile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
