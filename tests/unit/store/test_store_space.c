// A store on a small disk, and what its history really takes.
#include "files.h"
#include "store/backup.h"
#include "store/budget.h"
#include "store/images.h"
#include "store/journal.h"
#include "store/lines.h"
#include "system/limits.h"

#define FILL "fill,'x':0,'y':0,'w':256,'h':256"

static void leave_room(Harness *harness, size_t bytes) {
    harness->disk->small_folder = harness->folder.text;
    harness->disk->capacity_bytes = folder_bytes(harness->folder.text) + (int64_t)bytes;
}

// Until waiting no longer helps. Returns how many edits were acked.
static int edit_until_full(Harness *harness) {
    int acked = 0;
    for (int refusals = 0; refusals < 3; harness_pass(harness, 2 * SECOND_NS)) {
        const Result *reply = harness_ask(harness, ANN, FILL);
        if (reply->error.code == ERROR_NONE) {
            acked++;
            refusals = 0;
        } else {
            assert_refused(reply, ERROR_STORAGE, "the disk is full");
            refusals++;
        }
    }
    return acked;
}

// As when another program has taken all that was left.
static void restart_with_no_room(Harness *harness) {
    uint64_t before = harness_hash(harness);
    harness_close(harness);
    leave_room(harness, 0);
    harness_pass(harness_open(harness), 2 * SECOND_NS);
    assert_int_equal(harness_hash(harness), before);
}

static void assert_takes_edits_again(Harness *harness, int at_least) {
    harness_settle(harness);
    assert_string_equal(harness->status.storage_error, "");
    for (int i = 0; i < at_least; i++) {
        harness_do(harness, ANN, FILL);
        harness_settle(harness);
    }
    uint64_t before = harness_hash(harness);
    harness->disk->small_folder = NULL;
    harness_crash(harness);
    assert_int_equal(harness_hash(harness), before);
}

static void assert_delete_save_frees(Harness *harness, bool restarts) {
    harness_open(harness);
    harness_do(harness, ADMIN, "fill,'x':0,'y':0,'w':3000,'h':3000");
    harness_do(harness, ADMIN, "save,'name':'large'");
    harness_do(harness, ADMIN, "erase,'x':0,'y':0,'w':3000,'h':3000");
    harness_restart(harness);
    leave_room(harness, MIB);
    edit_until_full(harness);
    if (restarts)
        restart_with_no_room(harness);
    harness_do(harness, ADMIN, "delete_save,'name':'large'");
    assert_takes_edits_again(harness, 50);
}

HARNESS_TEST(delete_save_frees_a_full_disk) {
    assert_delete_save_frees(harness, false);
}

HARNESS_TEST(delete_save_frees_a_full_disk_after_a_restart) {
    assert_delete_save_frees(harness, true);
}

HARNESS_TEST(clear_frees_a_full_disk_again_and_again_and_says_whether_it_kept_a_save) {
    harness_settle(harness_open(harness));
    leave_room(harness, 2 * MIB);
    for (int round = 0; round < 4; round++) {
        harness_do(harness, ADMIN, "fill,'x':0,'y':0,'w':1500,'h':1500");
        assert_true(edit_until_full(harness) > 100);
        if (round == 2)
            restart_with_no_room(harness);
        const Result *cleared = harness_do(harness, ADMIN, "clear");
        assert_null(cleared->saved.data);
        assert_contains(cleared->warning.data, "no automatic save");
        assert_int_equal(harness_do(harness, ADMIN, "saves")->count, 0);
        harness_settle(harness);
    }
    harness_do(harness, ANN, FILL);
    const char *saved = harness_do(harness, ADMIN, "clear")->saved.data;
    assert_string_equal(harness_do(harness, ADMIN, "saves")->saves[0].name, saved);
    assert_takes_edits_again(harness, 50);
}

HARNESS_TEST(a_save_that_did_not_fit_leaves_nothing_to_fill_the_disk) {
    harness_open(harness);
    harness_do(harness, ADMIN, "fill,'x':0,'y':0,'w':4000,'h':4000");
    harness_restart(harness);
    harness_settle(harness);
    leave_room(harness, 3 * MIB / 2);
    assert_refused(harness_ask(harness, ADMIN, "save,'name':'large'"), ERROR_STORAGE, "is full");
    harness_pass(harness, 2 * SECOND_NS);
    assert_takes_edits_again(harness, 80);
}

static void assert_backup_has(const Harness *harness, int64_t population) {
    Path elsewhere = folder_create();
    Error error;
    if (!store_backup(harness->folder.text, folder_file(&elsewhere, "copy").text, &error))
        fail_msg("%s", error.message);
    Files files = {.store = read_whole(folder_file(&elsewhere, "copy").text)};
    folder_remove(&elsewhere);

    Disk disk = *harness->disk;
    harness->disk->small_folder = NULL;
    Harness *copy = harness_create();
    files_install(&files, copy);
    assert_int_equal(harness_population(harness_open(copy)), population);
    harness_destroy(copy);
    files_free(&files);
    *harness->disk = disk;
}

// Version 1 kept no reserve.
static void assert_is_served_with_no_room(Harness *harness, int64_t population, size_t edits) {
    leave_room(harness, 0);
    assert_backup_has(harness, population);
    harness_pass(harness_open(harness), 3 * SECOND_NS);
    assert_string_equal(harness->status.storage_error, "the disk is full");
    assert_int_equal(harness_population(harness), population);
    assert_refused(harness_ask(harness, ANN, "toggle,'x':9,'y':9"), ERROR_STORAGE, "is full");
    assert_int_equal(harness_do(harness, ADMIN, "edits")->count, edits);

    leave_room(harness, 4 * MIB);
    harness_pass(harness, 2 * SECOND_NS);
    assert_takes_edits_again(harness, 1);
    harness_close(harness);
}

HARNESS_TEST(a_version_1_store_on_a_full_disk_is_served_and_backed_up_and_migrates_later) {
    Files files = files_read(&(Path){FIXTURES "/version1-killed"});
    files_install(&files, harness);
    assert_is_served_with_no_room(harness, 3, 3);
    buffer_free(&files.index);
    files_install(&files, harness);
    assert_is_served_with_no_room(harness, 3, 3);
    buffer_free(&files.wal);
    files_install(&files, harness);
    assert_is_served_with_no_room(harness, 0, 0);
    files_free(&files);
}

static int64_t used_bytes(const Harness *harness) {
    return 4096 * folder_query(&harness->folder, "SELECT page_count - freelist_count"
                                                 " FROM pragma_page_count, pragma_freelist_count");
}

HARNESS_TEST(an_entry_costs_what_it_takes_of_the_file) {
    static const size_t lengths[] = {20, 600, 1400, 2100, 4000, 4100, 6200, 9000, 70000};
    static const char writes[70000];
    Error error;
    Store *store = store_open(harness->folder.text, GIB, &error);
    Entry entry = {.time_ms = INT64_C(1700000000000),
                   .player = 500,
                   .kind = "toggle",
                   .bounds = {1000, 1000, 200, 200},
                   .generation = 100000,
                   .writes = writes};
    for (size_t i = 0; i < ARRAY_LENGTH(lengths); i++) {
        int64_t before = used_bytes(harness);
        int64_t cost = 0;
        entry.writes_length = lengths[i];
        store_begin(store);
        for (; cost < (int64_t)MIB; cost += entry_size_bytes(&entry)) {
            entry.seq++;
            store_add_entry(store, &entry);
        }
        assert_true(store_commit(store, &error));
        assert_in_range(used_bytes(harness) - before, cost * 3 / 4, cost * 51 / 50);
    }
    store_close(store, true);
}

#define BUDGET_BYTES ((int64_t)(4 * MIB))

// Each of these entries is 2.1 KB long.
HARNESS_TEST(the_budget_counts_the_whole_page_that_an_entry_takes) {
    harness->config.max_history_bytes = BUDGET_BYTES;
    harness_open(harness);
    int64_t most_bytes = 0;
    for (int round = 0; round < 150; round++) {
        for (int i = 0; i < 16; i++)
            harness_send(harness, ANN, "fill,'x':0,'y':0,'w':128,'h':128");
        harness_do(harness, ANN, "sync");
        harness_pass(harness, SECOND_NS);
        most_bytes = number_max(most_bytes, used_bytes(harness));
    }
    assert_in_range(most_bytes, BUDGET_BYTES * 3 / 4, BUDGET_BYTES * 9 / 8);
}

// A short entry has a page to itself between two that nearly fill theirs, which its cost cannot
// tell.
HARNESS_TEST(the_budget_counts_the_gaps_between_entries_of_mixed_lengths) {
    static const char writes[4000];
    Error error;
    Store *store = store_open(harness->folder.text, BUDGET_BYTES, &error);
    store_begin(store);
    store_put_line(store, PRESENT_LINE, &(Line){.entries = {&(NumberSpan){1, LINE_END}, 1, 1}});
    assert_true(store_commit(store, &error));
    Entry entry = {.kind = "set", .writes = writes};
    for (int round = 0; round < 30; round++) {
        Checkpoint checkpoint = {0};
        store_begin(store);
        for (int i = 0; i < 100; i++) {
            checkpoint.seq = ++entry.seq;
            entry.writes_length = i % 2 ? 100 : sizeof writes;
            store_add_entry(store, &entry);
            checkpoint.journal_bytes += entry_size_bytes(&entry);
        }
        Image image = {.rule = rule_life()};
        store_add_piece(store, &image, &(Buffer){0});
        checkpoint.image = image.id;
        store_add_checkpoint(store, PRESENT_LINE, &checkpoint);
        assert_true(store_commit(store, &error));
        for (bool finished = false; !finished;)
            assert_true(store_tidy(store, &finished, &error));
    }
    assert_in_range(used_bytes(harness), BUDGET_BYTES / 2, BUDGET_BYTES);
    store_close(store, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(delete_save_frees_a_full_disk),
        cmocka_unit_test(delete_save_frees_a_full_disk_after_a_restart),
        cmocka_unit_test(clear_frees_a_full_disk_again_and_again_and_says_whether_it_kept_a_save),
        cmocka_unit_test(a_save_that_did_not_fit_leaves_nothing_to_fill_the_disk),
        cmocka_unit_test(
            a_version_1_store_on_a_full_disk_is_served_and_backed_up_and_migrates_later),
        cmocka_unit_test(an_entry_costs_what_it_takes_of_the_file),
        cmocka_unit_test(the_budget_counts_the_whole_page_that_an_entry_takes),
        cmocka_unit_test(the_budget_counts_the_gaps_between_entries_of_mixed_lengths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
