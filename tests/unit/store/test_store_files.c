// The files that a store opens, and those that it refuses and leaves alone.
#include "board/edit/writes.h"
#include "files.h"
#include "store/backup.h"
#include "store/roster.h"
#include "store/status.h"
#include "support/reference.h"
#include "system/limits.h"
#include "system/secret.h"

static void write_store(const Harness *harness, const char *bytes, size_t length) {
    write_whole(folder_store(&harness->folder).text, bytes, length);
}

static void set_cells(Reference *reference, const Point *cells, size_t count, int color) {
    for (size_t i = 0; i < count; i++)
        reference_set(reference, cells[i], color);
}

// The game in the fixture up to its change of rule, at generation 40.
static Reference *play_opening(bool with_second_player) {
    Rule rule = rule_life();
    Reference *reference = reference_create(&rule);
    set_cells(reference, (Point[]){{0, -1}, {1, -1}, {-1, 0}, {0, 0}, {0, 1}}, 5, 5);
    reference_step(reference, 30);
    set_cells(reference, (Point[]){{3, 3}, {4, 3}, {5, 3}}, with_second_player ? 3 : 0, 10);
    reference_step(reference, 10);
    return reference;
}

static void assert_opening(const Harness *harness, bool with_second_player) {
    Reference *reference = play_opening(with_second_player);
    assert_true(reference_matches(reference, harness_world(harness), 0));
    reference_destroy(reference);
}

HARNESS_TEST(a_version_1_store_opens_with_its_settings_and_people) {
    install_fixture(harness);
    const Status *status = &harness_open(harness)->status;
    char rule[RULE_TEXT_SIZE];
    rule_format(&status->rule, rule);
    assert_string_equal(rule, "B36/S23:T200,100");
    assert_true(status->generation == 64 && status->population == 32 && status->epoch == 3);
    assert_true(!status->running && status->interval_ms == 40 && status->generations_per_tick == 2);
    assert_true(status->guests == ROLE_VIEWER && !status->chat && status->lock_count == 1);
    assert_true(rect_equal(status->locks[0].area, (Rect){70, 30, 20, 15}));
    assert_int_equal(harness_cell(harness, 81, 41), 10);

    People people = harness_people(harness);
    Digest key = secret_digest("key of the first player");
    assert_true(people.player_count == 2 && people.last_player.color == 5);
    assert_true(people.last_player.has_key && secret_equal(&people.last_player.key, &key));
    assert_string_equal(people.first_player.name, "second");
    assert_true(people.ban_count == 1 && people.ban.player.id == 3);
    assert_true(people.invite_count == 1 && people.invite.role == ROLE_OPERATOR);
    assert_string_equal(people.invite.label, "helpers");
}

HARNESS_TEST(a_version_1_store_opens_with_its_history_and_saves) {
    install_fixture(harness);
    uint64_t present = harness_hash(harness_open(harness));
    assert_int_equal(harness_do(harness, ADMIN, "edits")->count, 5);
    assert_int_equal(harness_do(harness, ADMIN, "saves")->count, 3);

    // The present came from its newest checkpoint. Replaying the journal must lead to the same.
    harness_do(harness, ADMIN, "rewind,'seq':8");
    harness_do(harness, ADMIN, "step,'generations':10");
    harness_do(harness, (Who){5, ROLE_EDITOR, 0}, "toggle,'x':-90,'y':-40");
    harness_do(harness, ADMIN, "step,'generations':4");
    assert_int_equal(harness_hash(harness), present);

    harness_do(harness, ADMIN, "rewind,'generation':40");
    assert_opening(harness, true);
    harness_do(harness, ADMIN, "revert,'players':[3]");
    assert_opening(harness, false);
    harness_do(harness, ADMIN, "restore,'name':'two colours'");
    assert_opening(harness, true);
    assert_int_equal(harness_do(harness, ADMIN, "restore,'name':'before-rewind-9'")->generation,
                     70);
    harness_do(harness, ADMIN, "restore,'name':'before-clear-3'");
    assert_int_equal(harness_cell(harness, -999999, 1000000), 5);
}

static void assert_left_alone(Harness *harness, const char *reason) {
    Path store = folder_store(&harness->folder);
    Buffer before = read_whole(store.text);
    harness->config.fresh = true;
    Error error = harness_fail_to_open(harness);
    assert_contains(error.message, store.text);
    assert_contains(error.message, reason);

    Buffer after = read_whole(store.text);
    assert_int_equal(after.length, before.length);
    assert_true(memcmp(after.data, before.data, before.length) == 0);
    buffer_free(&before);
    buffer_free(&after);
}

HARNESS_TEST(a_store_that_is_newer_foreign_or_inconsistent_is_refused_by_name) {
    static const char *const cases[][2] = {
        {"PRAGMA user_version = 3", "newer version"},
        {"PRAGMA application_id = 0", "not a Lifeboard store"},
        {"DROP TABLE journal", "damaged: no such table"},
        {"DELETE FROM status", "status is missing"},
        {"DELETE FROM checkpoints", "checkpoint is missing"},
        {"DELETE FROM images", "image of the board is missing"},
        {"DELETE FROM pieces", "piece of an image"},
        {"DELETE FROM journal WHERE seq = 10", "does not lead to its present"},
        {"UPDATE pieces SET packed = substr(packed, 1, length(packed) - 1)", "checksum"},
        {"UPDATE images SET population = 1", "does not hold what it should"},
        {"UPDATE journal SET generation = 61 WHERE seq = 10", "checksum"},
        {"UPDATE status SET population = 33", "does not lead to its present"},
        {"UPDATE status SET rule = 'B9'", "damaged"},
        {"UPDATE status SET interval_ms = -1", "makes no sense"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        install_fixture(harness);
        folder_query(&harness->folder, cases[i][0]);
        assert_left_alone(harness, cases[i][1]);
    }
}

HARNESS_TEST(a_store_that_is_cut_short_or_overwritten_is_refused_by_name) {
    Buffer bytes = read_whole(FIXTURES "/version1.sqlite");
    const size_t lengths[] = {0, 1, 100, 4096, bytes.length / 2, bytes.length - 4096};
    for (size_t i = 0; i < ARRAY_LENGTH(lengths); i++) {
        write_store(harness, bytes.data, lengths[i]);
        assert_left_alone(harness, "damaged");
    }
    for (size_t page = 0; page < bytes.length; page += 4096) {
        Buffer spoilt = read_whole(FIXTURES "/version1.sqlite");
        memset(spoilt.data + page, 0xA5, 4096);
        write_store(harness, spoilt.data, spoilt.length);
        assert_left_alone(harness, "damaged");
        buffer_free(&spoilt);
    }
    buffer_free(&bytes);
}

HARNESS_TEST(damage_to_the_past_fails_only_what_needs_it) {
    install_fixture(harness);
    folder_query(&harness->folder, "UPDATE journal SET writes = x'00' WHERE seq = 5");
    uint64_t present = harness_hash(harness_open(harness));
    assert_refused(harness_ask(harness, ADMIN, "rewind,'generation':35"), ERROR_STORAGE, "damaged");
    assert_int_equal(harness_hash(harness), present);
    harness_do(harness, ADMIN, "rewind,'generation':61");
}

HARNESS_TEST(a_folder_that_version_1_left_when_it_was_killed_opens_whole) {
    Path killed = {FIXTURES "/version1-killed"};
    Files files = files_read(&killed);
    files_install(&files, harness);
    harness_open(harness);
    for (int start = 0; start < 2; start++) {
        assert_true(harness_population(harness) == 3 && harness->status.guests == ROLE_NONE);
        assert_int_equal(harness_do(harness, ADMIN, "edits")->count, 3);
        Invite invite = harness_people(harness).invite;
        assert_true(invite.role == ROLE_ADMIN && !invite.suspended);
        harness_settle(harness);
        harness_crash(harness);
    }
    assert_int_equal(folder_query(&harness->folder, "PRAGMA user_version"), 2);
    files_free(&files);
}

HARNESS_TEST(the_migration_reserves_the_highest_player_id_that_any_table_has) {
    static const struct {
        const char *change;
        int64_t id;
    } cases[] = {
        {"DELETE FROM players; DELETE FROM bans", 3}, // which leaves the journal
        {"UPDATE players SET id = 70 WHERE id = 2", 70},
        {"UPDATE bans SET player = 80", 80},
        {"INSERT INTO forgotten VALUES (90, 1)", 90},
        {"UPDATE journal SET player = 1 << 60 WHERE seq = 5", 3}, // damage
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        install_fixture(harness);
        folder_query(&harness->folder, cases[i].change);
        harness_settle(harness_open(harness));
        harness_restart(harness);
        assert_int_equal(harness->status.reserved_player_id, cases[i].id);
        harness_close(harness);
    }
}

HARNESS_TEST(the_reserved_player_id_is_stored_with_the_status) {
    harness_close(harness_open(harness));
    Error error;
    Status status;
    int64_t seq;
    Store *store = store_open(harness->folder.text, GIB, &error);
    assert_true(store_read_status(store, &status, &seq, &error));
    status.reserved_player_id = 1234;
    store_begin(store);
    store_put_status(store, &status, seq);
    assert_true(store_commit(store, &error));
    store_close(store, true);
    assert_int_equal(harness_open(harness)->status.reserved_player_id, 1234);
}

HARNESS_TEST(the_migration_covers_old_rows_and_keeps_their_damage_known) {
    install_fixture(harness);
    folder_query(&harness->folder, "UPDATE journal SET player = 2 WHERE seq = 5");
    harness_settle(harness_open(harness));
    assert_refused(harness_ask(harness, ADMIN, "edits"), ERROR_STORAGE, "checksum");
    harness_close(harness);

    install_fixture(harness);
    harness_settle(harness_open(harness));
    harness_close(harness);
    assert_int_equal(
        folder_query(&harness->folder, "SELECT count(*) FROM pieces WHERE checksum IS NULL"), 0);
    folder_query(&harness->folder, "UPDATE journal SET cells = 4 WHERE seq = 5");
    assert_refused(harness_ask(harness_open(harness), ADMIN, "edits"), ERROR_STORAGE, "checksum");
}

// The fixture is a backup, so its invite must be suspended too.
HARNESS_TEST(a_migration_that_fails_at_any_write_loses_nothing) {
    Disk *disk = harness->disk;
    for (int64_t number = 1; number <= disk->writes + 1; number++) {
        install_fixture(harness);
        *disk = (Disk){.first_failure = number, .last_failure = INT64_MAX};
        harness_settle(harness_open(harness));
        assert_int_equal(harness_population(harness), 32);
        harness_close(harness);
        int64_t writes = disk->writes;
        disk_make_room(disk);
        assert_true(harness_people(harness_open(harness)).invite.suspended);
        assert_int_equal(harness_do(harness, ADMIN, "saves")->count, 3);
        harness_do(harness, ADMIN, "rewind,'generation':40");
        assert_opening(harness, true);
        harness_close(harness);
        disk->writes = writes;
    }
    assert_true(disk->writes > 30);
}

static void count_suspended(void *context, const Invite *invite) {
    int *by_role = context;
    by_role[invite->role] += invite->suspended;
}

static void assert_suspended(Store *store, int operators, int admins) {
    int by_role[ROLE_COUNT] = {0};
    Error error;
    assert_true(store_read_invites(store, count_suspended, by_role, &error));
    assert_true(by_role[ROLE_VIEWER] == 0 && by_role[ROLE_EDITOR] == 0);
    assert_true(by_role[ROLE_OPERATOR] == operators && by_role[ROLE_ADMIN] == admins);
}

HARNESS_TEST(a_backup_has_its_invites_above_editor_suspended_once) {
    Error error;
    Path original = folder_create();
    Store *store = store_open(original.text, GIB, &error);
    store_begin(store);
    int64_t id = 0;
    for (Role role = ROLE_VIEWER; role <= ROLE_ADMIN; role++)
        id = store_add_invite(store, &(Invite){.role = role});
    assert_true(store_commit(store, &error));
    store_close(store, true);
    assert_true(store_backup(original.text, folder_store(&harness->folder).text, &error));
    store = store_open(original.text, GIB, &error);
    assert_suspended(store, 0, 0);
    store_close(store, true);
    folder_remove(&original);

    store = store_open(harness->folder.text, GIB, &error);
    assert_suspended(store, 1, 1);
    store_begin(store);
    assert_true(store_confirm_invite(store, id) && !store_confirm_invite(store, id + 1));
    assert_true(store_commit(store, &error));
    store_close(store, true);
    store = store_open(harness->folder.text, GIB, &error);
    assert_suspended(store, 1, 0);
    store_close(store, true);
}

HARNESS_TEST(a_folder_has_one_store_open_at_a_time) {
    Error error;
    harness_open(harness);
    assert_null(store_open(harness->folder.text, GIB, &error));
    assert_contains(error.message, "in use by another server");
    harness_restart(harness);
}

HARNESS_TEST(a_first_start_that_fails_at_any_write_does_not_spoil_the_next) {
    Error error;
    for (int64_t number = 1; !harness->board; number++) {
        folder_remove(&harness->folder);
        harness->folder = folder_create();
        *harness->disk = (Disk){.first_failure = number, .last_failure = INT64_MAX};
        harness_try_open(harness, &error);
        disk_make_room(harness->disk);
        if (!harness->board)
            harness_close(harness_open(harness));
    }
    assert_true(harness->disk->writes > 30);
}

TEST(writes_that_are_cut_short_are_noticed) {
    Rule rule = rule_life();
    Chunk chunk = {0};
    chunk_set(&chunk, 1, 2, 3);
    chunk_set(&chunk, 63, 63, 12);
    Buffer writes[4] = {0};
    writes_add_paint(&writes[0], (Point){-(INT64_C(1) << 50), 7}, &chunk);
    writes_add_erase(&writes[1], RECT_EVERYWHERE);
    writes_add_rule(&writes[2], &rule);

    World *world = world_create(&(WorldConfig){0}, &rule, 0);
    world_set(world, (Point){0, 0}, 1);
    Quadtree *tree = world_take_tree(world, RECT_EVERYWHERE);
    writes_add_tree(&writes[3], tree, OWN_COLORS);
    quadtree_destroy(tree);
    world_erase(world, RECT_EVERYWHERE);
    for (int i = 0; i < 4; i++) {
        for (size_t length = 1; length < writes[i].length; length++)
            assert_int_equal(writes_apply((WriteReader){writes[i].data, length, false}, world),
                             ERROR_STORAGE);
        assert_int_equal(writes_apply(writes_read(&writes[i]), world), ERROR_NONE);
        assert_int_equal(world_population(world), i == 0 ? 2 : i == 3);
        buffer_free(&writes[i]);
    }
    world_destroy(world);
}

HARNESS_TEST(the_game_of_a_version_1_store_is_a_line_that_can_be_set_aside_and_resumed) {
    install_fixture(harness);
    uint64_t present = harness_hash(harness_open(harness));
    size_t edits = harness_do(harness, ADMIN, "edits")->count;
    const Result *saves = harness_do(harness, ADMIN, "saves");
    for (size_t i = 0; i < saves->count; i++)
        assert_contains(saves->saves[i].automatic ? saves->saves[i].name : "save",
                        saves->saves[i].kind);

    Buffer saved = {0};
    buffer_append_text(&saved, harness_do(harness, ADMIN, "clear")->saved.data);
    harness_settle(harness);
    harness_crash(harness);
    harness_do(harness, ADMIN, "restore,'name':'%s'", saved.data);
    assert_int_equal(harness_hash(harness), present);
    assert_int_equal(harness_do(harness, ADMIN, "edits")->count, edits);
    harness_do(harness, ADMIN, "rewind,'generation':35");
    buffer_free(&saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_version_1_store_opens_with_its_settings_and_people),
        cmocka_unit_test(a_version_1_store_opens_with_its_history_and_saves),
        cmocka_unit_test(a_store_that_is_newer_foreign_or_inconsistent_is_refused_by_name),
        cmocka_unit_test(a_store_that_is_cut_short_or_overwritten_is_refused_by_name),
        cmocka_unit_test(damage_to_the_past_fails_only_what_needs_it),
        cmocka_unit_test(a_folder_that_version_1_left_when_it_was_killed_opens_whole),
        cmocka_unit_test(the_migration_reserves_the_highest_player_id_that_any_table_has),
        cmocka_unit_test(the_reserved_player_id_is_stored_with_the_status),
        cmocka_unit_test(the_migration_covers_old_rows_and_keeps_their_damage_known),
        cmocka_unit_test(a_migration_that_fails_at_any_write_loses_nothing),
        cmocka_unit_test(a_backup_has_its_invites_above_editor_suspended_once),
        cmocka_unit_test(a_folder_has_one_store_open_at_a_time),
        cmocka_unit_test(a_first_start_that_fails_at_any_write_does_not_spoil_the_next),
        cmocka_unit_test(writes_that_are_cut_short_are_noticed),
        cmocka_unit_test(the_game_of_a_version_1_store_is_a_line_that_can_be_set_aside_and_resumed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
