// A public board's settings, their preset, and its home.
#include "site_test.h"

static const cJSON *settings_of(const Client *client) {
    return field_of(status_of(client), "settings");
}

static void assert_json(const cJSON *value, const char *expected) {
    char *text = cJSON_PrintUnformatted(value);
    assert_string_equal(text, expected);
    free(text);
}

#define DEFAULTS                                                                                   \
    "{\"budget_cells\":0,\"budget_refill_ms\":60000,\"protect_colors\":false,"                     \
    "\"max_edit_cells\":0,\"recent_chat\":0,\"timelapse_role\":\"operator\",\"season_ms\":0,"      \
    "\"season_save\":\"\"}"

TEST(every_setting_and_the_home_outlast_a_new_game_and_a_restart) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    assert_json(settings_of(admin), DEFAULTS);
    assert_json(field_of(status_of(admin), "home"), "null");
    assert_acked(client_ask(admin, "'type':'save','name':'start'"));
    assert_acked(client_ask(admin, "'type':'configure','budget_cells':1,'budget_refill_ms':2000,"
                                   "'protect_colors':true,'max_edit_cells':3"));
    assert_acked(client_ask(admin, "'type':'configure','recent_chat':4,'timelapse_role':'editor',"
                                   "'season_ms':5000000,'season_save':'start'"));
    assert_acked(client_ask(admin, "'type':'home','x':-1,'y':2,'w':3,'h':4"));
    assert_acked(client_ask(admin, "'type':'clear'"));
    rig_destroy(rig);

    rig = rig_create(config);
    admin = rig_admin(rig);
    assert_json(settings_of(admin),
                "{\"budget_cells\":1,\"budget_refill_ms\":2000,\"protect_colors\":true,"
                "\"max_edit_cells\":3,\"recent_chat\":4,\"timelapse_role\":\"editor\","
                "\"season_ms\":5000000,\"season_save\":\"start\"}");
    assert_json(field_of(status_of(admin), "home"), "{\"x\":-1,\"y\":2,\"w\":3,\"h\":4}");
    assert_acked(client_ask(admin, "'type':'home'"));
    assert_acked(client_ask(admin, "'type':'configure','preset':'none'"));
    assert_json(settings_of(admin), DEFAULTS);
    assert_json(field_of(status_of(admin), "home"), "null");
    end_site(rig, config);
}

TEST(a_refused_setting_changes_none) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    static const char *const wrong[] = {"'recent_chat':101", "'timelapse_role':'none'",
                                        "'budget_refill_ms':0", "'preset':'other'"};
    for (size_t i = 0; i < ARRAY_LENGTH(wrong); i++)
        assert_string_not_equal(
            outcome_of(client_ask(admin, "'type':'configure','budget_cells':9,%s", wrong[i])),
            "ack");
    assert_outcome(client_ask(admin, "'type':'home','x':0,'y':0,'w':0,'h':4"), "bad_request");
    assert_json(settings_of(admin), DEFAULTS);
    rig_destroy(rig);
}

TEST(the_preset_takes_in_every_live_cell_and_gives_way_to_the_fields_beside_it) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *owner = visit(rig, "town", make_board(rig_guest(rig), "town", ""));
    assert_acked(client_ask(owner, "'type':'set','alive':[[5000,0],[6499,9]]"));
    assert_acked(client_ask(owner, "'type':'configure','preset':'public','budget_cells':77"));
    assert_json(field_of(status_of(owner), "arena"),
                "{\"x\":5000,\"y\":-507,\"w\":1500,\"h\":1024}");
    assert_int_equal(json_integer(client_ask(owner, "'type':'overview'"), "population"), 2);
    assert_int_equal(json_integer(settings_of(owner), "budget_cells"), 77);
    assert_true(is_true(settings_of(owner), "protect_colors"));
    assert_true(cJSON_IsObject(field_of(status_of(owner), "home")));
    end_site(rig, config);
}

TEST(the_flags_preset_reaches_a_stored_board_but_leaves_what_its_owner_has_tuned) {
    RigConfig config = site_defaults();
    rig_destroy(rig_create(config));
    config.board.preset = PRESET_PUBLIC;
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    assert_true(json_integer(settings_of(admin), "budget_cells") > 0);
    assert_true(cJSON_IsObject(field_of(status_of(admin), "arena")));
    assert_acked(client_ask(admin, "'type':'configure','budget_cells':0"));
    rig_destroy(rig);

    rig = rig_create(config);
    assert_int_equal(json_integer(settings_of(rig_guest(rig)), "budget_cells"), 0);
    end_site(rig, config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_setting_and_the_home_outlast_a_new_game_and_a_restart),
        cmocka_unit_test(a_refused_setting_changes_none),
        cmocka_unit_test(the_preset_takes_in_every_live_cell_and_gives_way_to_the_fields_beside_it),
        cmocka_unit_test(
            the_flags_preset_reaches_a_stored_board_but_leaves_what_its_owner_has_tuned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
