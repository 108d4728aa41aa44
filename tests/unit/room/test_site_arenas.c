// A board with an arena among others, which take the site's memory and disk.
#include "site_test.h"

#define ARENA "'type':'arena','x':-200,'y':-200,'w':400,'h':400"

static RigConfig small_site(void) {
    RigConfig config = site_defaults();
    config.limits = (LimiterConfig){0};
    config.site.boards.quotas.board_memory_bytes = 2 * MIB;
    config.site.boards.quotas.site_memory_bytes = 2 * MIB;
    config.site.boards.quotas.max_per_address = 0;
    return config;
}

static int64_t generation_of(Client *client) {
    return json_integer(client_ask(client, "'type':'sync'"), "generation");
}

// Whether it got through that many seconds at its full speed.
static bool keeps_time(Client *client, int seconds) {
    int64_t began = generation_of(client);
    rig_run(client->rig, seconds * SECOND_NS);
    assert_true(is_true(status_of(client), "running"));
    return generation_of(client) >= began + 400 * seconds;
}

static Client *make_arena_board(Rig *rig) {
    Client *owner = visit(rig, "park", make_board(rig_guest(rig), "park", EXPLOSION));
    assert_acked(client_ask(owner, ARENA));
    assert_acked(client_ask(owner, "'type':'speed','interval_ms':100,'generations_per_tick':50"));
    return owner;
}

static Client *take_what_is_left(Rig *rig) {
    Client *hog = visit(rig, "hog", make_board(rig_guest(rig), "hog", EXPLOSION));
    run_until_stopped(hog);
    assert_false(is_true(status_of(hog), "running"));
    return hog;
}

TEST(an_arena_holds_its_memory_against_other_boards_and_is_refused_if_they_have_it) {
    RigConfig config = small_site();
    Rig *rig = rig_create(config);
    Client *late = visit(rig, "late", make_board(rig_guest(rig), "late", ""));
    Client *owner = make_arena_board(rig);
    take_what_is_left(rig);
    assert_outcome(client_ask(late, ARENA), "too_large");
    assert_true(has_heard(late, "other boards have left too little"));

    assert_acked(client_ask(owner, "'type':'start'"));
    assert_true(keeps_time(owner, 2));
    assert_acked(
        client_ask(visit(rig, "park", NULL), "'type':'fill','x':-200,'y':-200,'w':400,'h':400"));
    assert_true(keeps_time(owner, 1));
    end_site(rig, config);
}

TEST(if_others_took_its_memory_while_it_slept_it_waits_and_goes_on_by_itself) {
    RigConfig config = small_site();
    config.site.boards.quotas.max_boards = 32; // whose equal shares let it wake and start
    Rig *rig = rig_create(config);
    client_disconnect(make_arena_board(rig));
    rig_run(rig, DAY_NS);
    Client *hog = take_what_is_left(rig);
    Client *admin = visit(rig, "park", RIG_TOKEN);
    assert_acked(client_ask(admin, "'type':'start'"));
    assert_false(keeps_time(admin, 2));
    assert_acked(client_ask(hog, "'type':'clear'"));
    rig_run(rig, SECOND_NS);
    assert_true(keeps_time(admin, 2));
    end_site(rig, config);
}

TEST(a_full_disk_quota_does_not_stop_it) {
    RigConfig config = site_defaults();
    config.limits = (LimiterConfig){0};
    config.site.boards.quotas.board_disk_bytes = 3 * MIB / 2;
    Rig *rig = rig_create(config);
    Client *owner = visit(rig, "hoard", make_board(rig_guest(rig), "hoard", ""));
    assert_acked(client_ask(owner, "'type':'arena','x':0,'y':0,'w':1200,'h':1200"));
    assert_acked(client_ask(owner, "'type':'speed','interval_ms':60000"));
    assert_acked(client_ask(owner, "'type':'start'"));
    assert_non_null(strstr(json_text(save_until_refused(owner), "message"), "--board-disk"));
    rig_run(rig, 60 * SECOND_NS);
    assert_true(is_true(status_of(owner), "running") && generation_of(owner) > 0);
    end_site(rig, config);
}

TEST(copies_and_sandboxes_take_the_cells_and_no_boundaries) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *owner = visit(rig, "park", make_board(rig_guest(rig), "park", GLIDER));
    assert_acked(client_ask(owner, ARENA));
    assert_acked(client_ask(owner, "'type':'lock','wall':true,'x':-9,'y':-9,'w':18,'h':18"));
    Client *takers[] = {visit(rig, "copy", make_board(owner, "copy", ",'copy':true")),
                        enter(rig, make_sandbox(owner, ",'copy':true"))};
    for (size_t i = 0; i < sizeof takers / sizeof *takers; i++) {
        assert_true(cJSON_IsNull(field_of(status_of(takers[i]), "arena")));
        assert_acked(client_ask(takers[i], "'type':'step','generations':2000"));
        assert_int_equal(json_integer(client_ask(takers[i], "'type':'overview'"), "population"), 5);
    }
    end_site(rig, config);
}

TEST(a_new_season_keeps_to_the_arena_through_a_restart) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, "'type':'set','alive':[[0,0],[900,0]]"));
    assert_acked(client_ask(admin, "'type':'save','name':'start'"));
    assert_acked(client_ask(admin, ARENA));
    assert_acked(client_ask(admin, "'type':'configure','season_save':'start'"));
    assert_acked(client_ask(admin, "'type':'end_season'"));
    rig_destroy(rig);
    rig = rig_create(config);
    admin = rig_admin(rig);
    assert_int_equal(json_integer(field_of(status_of(admin), "arena"), "w"), 400);
    assert_int_equal(json_integer(client_ask(admin, "'type':'overview'"), "population"), 1);
    end_site(rig, config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            an_arena_holds_its_memory_against_other_boards_and_is_refused_if_they_have_it),
        cmocka_unit_test(if_others_took_its_memory_while_it_slept_it_waits_and_goes_on_by_itself),
        cmocka_unit_test(a_full_disk_quota_does_not_stop_it),
        cmocka_unit_test(copies_and_sandboxes_take_the_cells_and_no_boundaries),
        cmocka_unit_test(a_new_season_keeps_to_the_arena_through_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
