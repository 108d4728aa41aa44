// The files that a store opens, and those that it refuses and leaves alone.
#include "board/writes.h"
#include "harness.h"
#include "store/store.h"
#include "support/reference.h"
#include "system/file.h"
#include "system/limits.h"
#include "system/secret.h"

#include <stdio.h>

static Buffer read_whole(const char *path) {
    Buffer bytes = {0};
    Error error;
    assert_true(file_read(path, GIB, &bytes, &error));
    return bytes;
}

static void write_store(const Harness *harness, const char *bytes, size_t length) {
    FILE *file = fopen(folder_store(&harness->folder).text, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    fclose(file);
}

// version1.sqlite was written by the first release, and must never be made again or changed.
static void install_fixture(const Harness *harness) {
    Buffer bytes = read_whole(FIXTURES "/version1.sqlite");
    write_store(harness, bytes.data, bytes.length);
    buffer_free(&bytes);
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
    assert_int_equal(harness_do(harness, ADMIN, "edits")->edit_count, 5);
    assert_int_equal(harness_do(harness, ADMIN, "saves")->save_count, 3);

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
        {"PRAGMA user_version = 2", "newer version"},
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
        harness->board = board_open(&harness->config, &error);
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
    Buffer writes[3] = {0};
    writes_add_paint(&writes[0], (Point){-(INT64_C(1) << 50), 7}, &chunk);
    writes_add_erase(&writes[1], RECT_EVERYWHERE);
    writes_add_rule(&writes[2], &rule);

    World *world = world_create(&(WorldConfig){0}, &rule, 0);
    for (int i = 0; i < 3; i++) {
        for (size_t length = 1; length < writes[i].length; length++)
            assert_false(writes_apply((WriteReader){writes[i].data, length, false}, world));
        assert_true(writes_apply(writes_read(&writes[i]), world));
        assert_int_equal(world_population(world), i == 0 ? 2 : 0);
        buffer_free(&writes[i]);
    }
    world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_version_1_store_opens_with_its_settings_and_people),
        cmocka_unit_test(a_version_1_store_opens_with_its_history_and_saves),
        cmocka_unit_test(a_store_that_is_newer_foreign_or_inconsistent_is_refused_by_name),
        cmocka_unit_test(a_store_that_is_cut_short_or_overwritten_is_refused_by_name),
        cmocka_unit_test(damage_to_the_past_fails_only_what_needs_it),
        cmocka_unit_test(a_folder_has_one_store_open_at_a_time),
        cmocka_unit_test(a_first_start_that_fails_at_any_write_does_not_spoil_the_next),
        cmocka_unit_test(writes_that_are_cut_short_are_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
