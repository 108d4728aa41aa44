// Damage to SQLite's write-ahead log, and what only looks like it.
#include "files.h"
#include "store/backup.h"
#include "system/limits.h"

#include <string.h>

enum {
    TOGGLES = 12,
    HEADER_BYTES = 32,
    FRAME_BYTES = 24 + 4096,
};

typedef struct Killed {
    Files files;
    // The length of the WAL after each commit: the toggles, and then one that shuts guests out.
    size_t ends[TOGGLES + 1];
} Killed;

static size_t wal_bytes(const Harness *harness) {
    Buffer wal = read_whole(folder_file(&harness->folder, STORE_FILE_NAME "-wal").text);
    size_t length = wal.length;
    buffer_free(&wal);
    return length;
}

static Killed play_and_kill(Harness *harness) {
    Killed killed;
    harness_settle(harness_open(harness));
    harness_restart(harness);
    for (int i = 0; i < TOGGLES; i++) {
        harness_do(harness, ANN, "toggle,'x':%d,'y':0", i);
        killed.ends[i] = wal_bytes(harness);
    }
    harness_do(harness, ADMIN, "access,'guests':'none'");
    killed.ends[TOGGLES] = wal_bytes(harness);
    killed.files = files_read(&harness->folder);
    harness_close(harness);
    return killed;
}

static void assert_noticed(Harness *harness, const Files *files, const char *damage) {
    files_install(files, harness);
    Error error = harness_fail_to_open(harness);
    assert_contains(error.message, damage);
    assert_contains(error.message, "make an empty file called accept-loss in that folder");
    assert_false(
        store_backup(harness->folder.text, folder_file(&harness->folder, "copy").text, &error));
    assert_contains(error.message, damage);
    assert_files_unchanged(files, &harness->folder);
}

static void assert_flip_noticed(Harness *harness, Files *files, size_t offset) {
    files->wal.data[offset] ^= 4;
    assert_noticed(harness, files, "-wal is damaged");
    files->wal.data[offset] ^= 4;
}

static void assert_opens_with(Harness *harness, const Files *files, int64_t population) {
    files_install(files, harness);
    assert_int_equal(harness_population(harness_open(harness)), population);
    harness_close(harness);
}

// Every field of the header, and of each frame's header in turn, and each frame's page.
static void assert_flips_noticed(Harness *harness, Files *files, size_t end) {
    for (size_t offset = 0; offset < HEADER_BYTES; offset++)
        assert_flip_noticed(harness, files, offset);
    for (size_t frame = HEADER_BYTES, i = 0; frame < end; frame += FRAME_BYTES, i++) {
        assert_flip_noticed(harness, files, frame + i % 24);
        assert_flip_noticed(harness, files, frame + 24 + i * 997 % 4096);
    }
}

HARNESS_TEST(after_a_kill_any_damage_to_the_wal_is_noticed) {
    Killed killed = play_and_kill(harness);
    Files files = killed.files;
    assert_opens_with(harness, &files, TOGGLES);
    assert_flips_noticed(harness, &files, killed.ends[TOGGLES]);

    const size_t lengths[] = {0, 20, HEADER_BYTES, killed.ends[3], killed.ends[TOGGLES] - 1};
    for (size_t i = 0; i < ARRAY_LENGTH(lengths); i++) {
        files.wal.length = lengths[i];
        assert_noticed(harness, &files, "-wal is damaged");
    }
    files.wal = (Buffer){0};
    assert_noticed(harness, &files, "-wal is missing");
    files_free(&killed.files);
}

HARNESS_TEST(without_its_index_damage_before_the_last_two_commits_is_noticed) {
    Killed killed = play_and_kill(harness);
    buffer_free(&killed.files.index);
    assert_flips_noticed(harness, &killed.files, killed.ends[TOGGLES - 2]);
    memset(killed.files.wal.data, 0, 4096);
    assert_noticed(harness, &killed.files, "-wal is damaged");
    files_free(&killed.files);
}

HARNESS_TEST(a_torn_last_write_is_not_damage) {
    Killed killed = play_and_kill(harness);
    Files files = {killed.files.store, killed.files.wal, {0}};
    size_t begin = killed.ends[TOGGLES - 2];
    size_t end = killed.ends[TOGGLES - 1];
    for (files.wal.length = begin; files.wal.length < end; files.wal.length += 1500)
        assert_opens_with(harness, &files, TOGGLES - 1);

    // A power cut may keep later sectors of it, and lose earlier ones.
    files.wal.length = end;
    for (size_t sector = end - 600; sector > begin; sector -= 2048) {
        memset(files.wal.data + sector, 0xEE, 512);
        assert_opens_with(harness, &files, TOGGLES - 1);
    }
    files_free(&killed.files);
}

HARNESS_TEST(frames_of_an_earlier_cycle_are_not_damage_even_behind_a_torn_header) {
    harness->config.max_history_bytes = MIB; // for a short WAL
    harness_open(harness);
    for (int i = 1; i <= 40; i++) {
        harness_do(harness, ANN, "toggle,'x':%d,'y':0", i);
        harness_settle(harness);
        Files files = files_read(&harness->folder);
        Harness *survivor = harness_create();
        assert_opens_with(survivor, &files, i);
        harness_destroy(survivor);
        files_free(&files);
    }
    assert_true(wal_bytes(harness) < (size_t)40 * 3 * FRAME_BYTES);

    folder_query(&harness->folder, "PRAGMA wal_checkpoint");
    Files files = files_read(&harness->folder);
    harness_close(harness);
    files.wal.data[15]++; // the number of the cycle is new, and the rest is not
    assert_opens_with(harness, &files, 40);
    buffer_free(&files.index);
    assert_opens_with(harness, &files, 40);
    files_free(&files);
}

static void accept_loss(const Harness *harness) {
    write_whole(folder_file(&harness->folder, "accept-loss").text, "", 0);
}

HARNESS_TEST(accepting_a_loss_keeps_all_before_the_damage_and_holds_for_one_start) {
    Killed killed = play_and_kill(harness);
    const size_t offsets[] = {17, killed.ends[4] + 100};
    for (int i = 0; i < 2; i++) {
        assert_flip_noticed(harness, &killed.files, offsets[i]);
        accept_loss(harness);
        Error error;
        assert_true(
            store_backup(harness->folder.text, folder_file(&harness->folder, "copy").text, &error));
        assert_int_equal(harness_population(harness_open(harness)), 5 * i);
        harness_do(harness, ANN, "toggle,'x':0,'y':9");
        assert_null(read_whole(folder_file(&harness->folder, "accept-loss").text).data);
        harness_crash(harness);
        assert_int_equal(harness_population(harness), 5 * i + 1);
        harness_close(harness);
    }
    files_free(&killed.files);
}

HARNESS_TEST(a_wal_that_is_left_beside_a_restored_backup_is_not_applied_to_it) {
    Killed killed = play_and_kill(harness);
    buffer_free(&killed.files.store);
    killed.files.store = read_whole(FIXTURES "/version1.sqlite");
    assert_noticed(harness, &killed.files, "belongs to another copy");
    accept_loss(harness);
    assert_int_equal(harness_population(harness_open(harness)), 32);
    files_free(&killed.files);
}

HARNESS_TEST(damage_to_a_wal_of_version_1_is_noticed_before_the_migration) {
    Files files = files_read(&(Path){FIXTURES "/version1-killed"});
    assert_flip_noticed(harness, &files, files.wal.length - 1);
    accept_loss(harness);
    assert_int_equal(harness_population(harness_open(harness)), 3);
    assert_true(harness_people(harness).invite.suspended); // its revoking may be what was lost
    files_free(&files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_a_kill_any_damage_to_the_wal_is_noticed),
        cmocka_unit_test(without_its_index_damage_before_the_last_two_commits_is_noticed),
        cmocka_unit_test(a_torn_last_write_is_not_damage),
        cmocka_unit_test(frames_of_an_earlier_cycle_are_not_damage_even_behind_a_torn_header),
        cmocka_unit_test(accepting_a_loss_keeps_all_before_the_damage_and_holds_for_one_start),
        cmocka_unit_test(a_wal_that_is_left_beside_a_restored_backup_is_not_applied_to_it),
        cmocka_unit_test(damage_to_a_wal_of_version_1_is_noticed_before_the_migration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
