// Ending seasons, by hand and on a schedule.
#include "season_test.h"

static void schedule(Client *owner, int64_t length_ms) {
    assert_acked(client_ask(owner, "'type':'configure','season_ms':%" PRId64, length_ms));
}

static void assert_same(const cJSON *a, const cJSON *b, const char *field) {
    if (!cJSON_Compare(field_of(a, field), field_of(b, field), true))
        fail_msg("they differ in %s", field);
}

TEST(the_archive_has_the_final_cells_and_standings_and_the_board_begins_from_its_save) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, "'type':'rule','rule':'B36/S23'"));
    add_block(admin, 0);
    assert_acked(client_ask(admin, "'type':'save','name':'opening'"));
    assert_acked(client_ask(admin, "'type':'configure','season_save':'opening'"));
    assert_acked(client_ask(admin, "'type':'home','x':1,'y':2,'w':30,'h':40"));
    assert_acked(client_ask(admin, "'type':'describe_board','title':'Commons'"));
    Client *player = rig_guest(rig);
    assert_acked(client_ask(player, "'type':'hello','color':7"));
    assert_acked(client_ask(player, "'type':'paste','x':20,'y':20" GLIDER));
    assert_acked(client_ask(admin, "'type':'step','generations':9"));
    const cJSON *overview = client_ask(admin, "'type':'overview'");
    const char *cells = export_of(admin);
    assert_true(cJSON_IsNull(season_of(admin)));

    Client *viewer = visit(rig, end_season_of(admin), NULL);
    assert_string_equal(export_of(viewer), cells);
    assert_same(client_ask(viewer, "'type':'overview'"), overview, "colors");
    assert_same(status_of(viewer), status_of(admin), "home");
    assert_string_equal(json_text(status_of(viewer), "title"), "Commons, season 1");
    const cJSON *archive = field_of(status_of(viewer), "archive");
    assert_string_equal(json_text(archive, "of"), "");
    assert_true(cJSON_Compare(field_of(archive, "standings"), field_of(overview, "colors"), true));
    const cJSON *listed = seasons_of(player)->child;
    assert_same(listed, archive, "standings");
    assert_int_equal(json_integer(listed, "generation"), 9);
    assert_int_equal(json_integer(listed, "population"), 9);

    assert_int_equal(population_of(player), 4);
    assert_int_equal(json_integer(status_of(player), "generation"), 0);
    assert_int_equal(season_number_of(player), 2);
    assert_true(cJSON_IsNull(field_of(season_of(player), "ends_ms")));
    assert_string_equal(json_text(client_find_last(player, "replaced"), "kind"), "end_season");
    end_site(rig, config);
}

TEST(dying_cells_and_a_tree_of_vast_population_are_archived_whole) {
    RigConfig config = site_defaults();
    config.site.boards.quotas.board_memory_bytes = MIB / 2; // which binds no archive
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, "'type':'clear','rule':'B2/S/C3:T1100,1100'"));
    assert_acked(client_ask(admin, "'type':'fill','x':-500,'y':-500,'w':1000,'h':1000"));
    assert_acked(client_ask(admin, "'type':'lock','x':0,'y':0,'w':90,'h':90,'wall':true"));
    assert_acked(client_ask(admin, "'type':'arena','x':-490,'y':-490,'w':980,'h':980"));
    assert_acked(client_ask(admin, "'type':'step','generations':2"));
    const char *cells = export_of(admin);
    assert_string_equal(export_of(visit(rig, end_season_of(admin), RIG_TOKEN)), cells);

    assert_acked(client_ask(admin, "'type':'unlock','lock':1"));
    assert_acked(client_ask(admin, "'type':'arena'"));
    Buffer tree = {0};
    buffer_append_text(&tree, "[M2]\\n#R B3/S23\\n**$**$\\n");
    for (int n = 1; n <= 15; n++)
        buffer_printf(&tree, "%d %d %d %d %d\\n", n + 3, n, n, n, n);
    assert_acked(client_ask(admin, "'type':'load','pattern':'%s'", tree.data));
    buffer_free(&tree);
    assert_int_equal(population_of(visit(rig, end_season_of(admin), NULL)), INT64_C(4) << 30);
    end_site(rig, config);
}

TEST(a_board_runs_on_with_its_settings_locks_bans_and_invites) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *owner = visit(rig, "club", make_board(rig_guest(rig), "club", GLIDER));
    assert_acked(client_ask(owner, "'type':'configure','budget_cells':9,'season_ms':3600000"));
    assert_acked(client_ask(owner, "'type':'lock','x':50,'y':50,'w':5,'h':5"));
    assert_acked(
        client_ask(owner, "'type':'ban','player':%" PRId64, visit(rig, "club", NULL)->player));
    assert_acked(client_ask(owner, "'type':'speed','interval_ms':60000"));
    assert_acked(client_ask(owner, "'type':'start'"));
    const cJSON *before = status_of(owner);
    const cJSON *bans = client_ask(owner, "'type':'bans'");
    const cJSON *invites = client_ask(owner, "'type':'invites'");

    rig_run(rig, HOUR_NS + 5 * MINUTE_NS);
    assert_int_equal(season_number_of(owner), 2);
    assert_int_equal(json_integer(client_find_last(owner, "replaced"), "player"), 0);
    assert_in_range(json_integer(client_ask(owner, "'type':'sync'"), "generation"), 4, 5);
    assert_same(status_of(owner), before, "settings");
    assert_same(status_of(owner), before, "locks");
    assert_same(client_ask(owner, "'type':'bans'"), bans, "bans");
    assert_same(client_ask(owner, "'type':'invites'"), invites, "invites");
    assert_int_equal(json_integer(season_of(owner), "ends_ms"),
                     json_integer(field_of(before, "season"), "ends_ms") + HOUR_MS);
    end_site(rig, config);
}

TEST(a_board_that_stopped_at_a_limit_runs_again_and_a_long_step_holds_up_no_end) {
    RigConfig config = site_defaults();
    config.board.max_memory_bytes = 2 * MIB;
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    schedule(admin, 1000);
    rig_run(rig, 980 * MILLISECOND_NS);
    begin_endless_step(admin);
    rig_run(rig, 100 * MILLISECOND_NS);
    assert_int_equal(season_number_of(admin), 2);
    assert_false(is_true(status_of(admin), "running"));

    schedule(admin, 0);
    assert_acked(client_ask(admin, "'type':'clear','rule':'B1/S012345678'"));
    add_block(admin, 0);
    run_until_stopped(admin);
    assert_contains(json_text(status_of(admin), "reason"), "memory");
    end_season_of(admin);
    assert_true(is_true(status_of(admin), "running"));
    end_site(rig, config);
}

TEST(pressing_twice_ends_one_season_and_each_edit_around_it_is_in_one_of_the_two) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    Client *other = rig_admin(rig);
    Client *player = rig_guest(rig);
    for (int i = 0; i < 40; i++) {
        client_post(player, "'type':'toggle','x':%d,'y':0", i);
        if (i == 10) {
            client_post(admin, "'type':'end_season','season':1");
            client_post(other, "'type':'end_season','season':1");
        }
        site_run_boards(rig->site);
    }
    rig_run(rig, SECOND_NS);
    assert_outcome(client_find_reply(other, other->last_id), "conflict");
    const char *name = json_text(client_find_reply(admin, admin->last_id), "board");
    assert_int_equal(population_of(visit(rig, name, NULL)), 11);
    assert_int_equal(population_of(player), 29);
    assert_int_equal(count_boards(rig), 1);
    end_site(rig, config);
}

TEST(a_server_that_was_down_over_several_ends_ends_one_season_and_keeps_the_time_of_day) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    schedule(admin, HOUR_MS);
    add_block(admin, 0);
    int64_t ends_ms = json_integer(season_of(admin), "ends_ms");

    rig = restart_after(rig, config, 5 * HOUR_NS + 10 * MINUTE_NS);
    Client *player = rig_guest(rig);
    add_block(player, 1);
    assert_int_equal(population_of(player), 4);
    assert_int_equal(season_number_of(player), 2);
    assert_int_equal(json_integer(season_of(player), "ends_ms"), ends_ms + 5 * HOUR_MS);
    const cJSON *ended = seasons_of(player)->child;
    assert_int_equal(json_integer(ended, "ended_ms"), ends_ms);
    assert_int_equal(json_integer(ended, "population"), 4);

    rig = restart_after(rig, config, HOUR_NS + 49 * MINUTE_NS); // a minute short of an end
    player = rig_guest(rig);
    rig_run(rig, 5 * MINUTE_NS);
    assert_int_equal(season_number_of(player), 3);
    assert_int_equal(json_integer(season_of(player), "ends_ms"), ends_ms + 7 * HOUR_MS);
    end_site(rig, config);
}

TEST(a_schedule_keeps_no_board_awake_and_one_that_slept_through_its_end_catches_up_first) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    make_board(rig_guest(rig), "club", GLIDER);
    Client *admin = visit(rig, "club", RIG_TOKEN);
    schedule(admin, 2 * 60000);
    client_disconnect(admin);
    rig_run(rig, DAY_NS);
    assert_int_equal(site_stats(rig->site).boards.loaded, 0);
    assert_int_equal(count_boards(rig), 1 + 2);

    rig->board = "club";
    Client *player = rig_guest(rig);
    add_block(player, 0); // which is sent before the board has woken
    assert_int_equal(population_of(player), 4);
    assert_int_equal(season_number_of(player), 4);
    assert_int_equal(json_integer(seasons_of(player)->child, "population"), 0);
    end_site(rig, config);
}

TEST(a_new_length_counts_from_the_seasons_start_but_never_ends_it_at_once) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    schedule(admin, 10 * HOUR_MS);
    int64_t started_ms = json_integer(season_of(admin), "started_ms");
    rig_run(rig, 2 * HOUR_NS);
    schedule(admin, 3 * HOUR_MS);
    assert_int_equal(json_integer(season_of(admin), "ends_ms"), started_ms + 3 * HOUR_MS);
    schedule(admin, HOUR_MS / 2);
    rig_run(rig, 29 * MINUTE_NS);
    assert_int_equal(season_number_of(admin), 1);
    schedule(admin, 0);
    rig_run(rig, DAY_NS);
    assert_true(cJSON_IsNull(season_of(admin)));
    assert_int_equal(count_boards(rig), 0);
    end_site(rig, config);
}

TEST(the_seasons_save_must_be_a_named_one_and_can_be_replaced_but_not_deleted) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    const char *automatic = json_text(client_ask(admin, "'type':'clear'"), "saved");
    assert_outcome(client_ask(admin, "'type':'configure','season_save':'%s'", automatic),
                   "bad_request");
    assert_outcome(client_ask(admin, "'type':'configure','season_save':'start'"), "not_found");
    assert_acked(client_ask(admin, "'type':'save','name':'start'"));
    assert_acked(client_ask(admin, "'type':'configure','season_save':'start'"));
    assert_outcome(client_ask(admin, "'type':'delete_save','name':'start'"), "conflict");
    add_block(admin, 0);
    assert_acked(client_ask(admin, "'type':'save','name':'start'"));
    add_block(admin, 1);
    end_season_of(admin);
    assert_int_equal(population_of(admin), 4);
    assert_acked(client_ask(admin, "'type':'configure','season_save':''"));
    assert_acked(client_ask(admin, "'type':'delete_save','name':'start'"));
    end_site(rig, config);
}

TEST(only_an_owner_can_go_back_to_a_season_and_only_to_the_last) {
    RigConfig config = site_defaults();
    config.board.guests = ROLE_OPERATOR;
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    Client *guest = rig_guest(rig);
    add_block(guest, 0);
    int64_t seq = json_integer(client_ask(guest, "'type':'step'"), "seq");
    const char *branch = json_text(client_ask(guest, "'type':'rewind','generation':0"), "saved");
    const char *first = json_text(client_ask(admin, "'type':'end_season'"), "saved");
    assert_outcome(client_ask(guest, "'type':'rewind','seq':%" PRId64, seq), "out_of_range");
    assert_outcome(client_ask(guest, "'type':'restore','name':'%s'", branch), "forbidden");
    assert_outcome(client_ask(guest, "'type':'restore','name':'%s'", first), "forbidden");
    assert_acked(client_ask(guest, "'type':'rewind','generation':0"));
    assert_int_equal(population_of(guest), 0);

    add_block(guest, 1);
    const char *second = json_text(client_ask(admin, "'type':'end_season'"), "saved");
    assert_outcome(client_ask(admin, "'type':'restore','name':'%s'", branch), "not_found");
    assert_outcome(client_ask(admin, "'type':'restore','name':'%s'", first), "not_found");
    assert_acked(client_ask(admin, "'type':'restore','name':'%s'", second));
    assert_int_equal(population_of(guest), 4);
    assert_int_equal(season_number_of(guest), 3);
    end_site(rig, config);
}

TEST(an_owner_is_held_to_a_least_length_and_to_the_rate_of_making_boards) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *owner = visit(rig, "club", make_board(rig_guest(rig), "club", ""));
    assert_outcome(client_ask(owner, "'type':'configure','season_ms':599999"), "out_of_range");
    assert_outcome(client_ask(rig_admin(rig), "'type':'configure','season_ms':999"),
                   "out_of_range");
    assert_outcome(client_ask(rig_admin(rig), "'type':'file_season','season':1"), "unknown_type");
    const cJSON *reply;
    while (strcmp(outcome_of(reply = client_ask(owner, "'type':'end_season'")), "ack") == 0)
        assert_true(count_boards(rig) < 100);
    assert_outcome(reply, "rate_limited");
    end_site(rig, config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            the_archive_has_the_final_cells_and_standings_and_the_board_begins_from_its_save),
        cmocka_unit_test(dying_cells_and_a_tree_of_vast_population_are_archived_whole),
        cmocka_unit_test(a_board_runs_on_with_its_settings_locks_bans_and_invites),
        cmocka_unit_test(
            a_board_that_stopped_at_a_limit_runs_again_and_a_long_step_holds_up_no_end),
        cmocka_unit_test(
            pressing_twice_ends_one_season_and_each_edit_around_it_is_in_one_of_the_two),
        cmocka_unit_test(
            a_server_that_was_down_over_several_ends_ends_one_season_and_keeps_the_time_of_day),
        cmocka_unit_test(
            a_schedule_keeps_no_board_awake_and_one_that_slept_through_its_end_catches_up_first),
        cmocka_unit_test(a_new_length_counts_from_the_seasons_start_but_never_ends_it_at_once),
        cmocka_unit_test(the_seasons_save_must_be_a_named_one_and_can_be_replaced_but_not_deleted),
        cmocka_unit_test(only_an_owner_can_go_back_to_a_season_and_only_to_the_last),
        cmocka_unit_test(an_owner_is_held_to_a_least_length_and_to_the_rate_of_making_boards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
