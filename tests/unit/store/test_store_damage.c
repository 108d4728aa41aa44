// Flipped bits in a stored board: every answer is the same as before, or else an error.
#include "base/random.h"
#include "files.h"
#include "store/backup.h"
#include "store/journal.h"
#include "store/lines.h"
#include "store/roster.h"
#include "store/sql.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FLIPS 600

static const char *const QUESTIONS[] = {
    "history",
    "saves",
    "edits,'limit':500",
    "edits,'player':3,'x':0,'y':0,'w':30,'h':30",
    "lock,'x':0,'y':0,'w':1,'h':1",
    "revert,'players':[4]",
    "revert,'players':[3]",
    "rewind,'generation':3",
    "restore,'name':'kept'",
    "restore,'name':'before-clear-3'",
};

// Every table gets rows, and the journal and the players get several pages.
static Files store_a_board(Harness *harness) {
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'" GLIDER "','x':0,'y':0");
    harness_do(harness, ADMIN, "clear,'rule':'B36/S23'");
    for (int i = 0; i < 120; i++) {
        Who who = {i % 3 ? 10 + i : BOB.id, ROLE_EDITOR, 0};
        harness_do(harness, who, "fill,'x':%d,'y':%d,'w':6,'h':6", i % 11 * 5, i / 11 * 5);
        if (i % 20 == 0)
            harness_do(harness, ADMIN, "step");
    }
    harness_do(harness, ADMIN, "save,'name':'kept'");
    harness_do(harness, ADMIN, "lock,'x':100,'y':100,'w':7,'h':9");
    harness_do(harness, ADMIN, "rewind,'generation':6");
    harness_do(harness, ANN, "toggle,'x':-9,'y':-9");
    harness_settle(harness);
    harness_close(harness);

    Error error;
    Store *store = store_open(harness->folder.text, GIB, &error);
    store_begin(store);
    store_put_ban(store, &(Ban){{.id = 4, .name = "vandal", .has_key = true}, true, 12345});
    store_add_invite(store, &(Invite){.role = ROLE_EDITOR, .label = "class", .token = {{1, 2}}});
    sql_script(store_sql(store), "INSERT INTO forgotten (player, last_seq) VALUES (4, 2)");
    assert_true(store_commit(store, &error));
    store_close(store, true);
    return files_read(&harness->folder);
}

static void describe_player(Buffer *text, const Player *player) {
    buffer_printf(text, "%" PRId64 " %s %d %d", player->id, player->name, player->color,
                  player->has_key);
    buffer_append(text, &player->key, sizeof player->key);
    buffer_append(text, &player->address, sizeof player->address);
}

static void describe_ban(Buffer *text, const Ban *ban) {
    describe_player(text, &ban->player);
    buffer_printf(text, "%d %" PRId64, ban->by_address, ban->time_ms);
}

static void describe_invite(Buffer *text, const Invite *invite) {
    buffer_printf(text, "%" PRId64 " %d %s %" PRId64 " %d", invite->id, invite->role, invite->label,
                  invite->time_ms, invite->suspended);
    buffer_append(text, &invite->token, sizeof invite->token);
}

static void describe_roster(Buffer *text, const Roster *roster) {
    size_t ban_count;
    size_t invite_count;
    const Ban *bans = access_list_bans(roster->access, &ban_count);
    const Invite *invites = access_list_invites(roster->access, &invite_count);
    for (size_t i = 0; i < roster->player_count; i++)
        describe_player(text, &roster->players[i]);
    for (size_t i = 0; i < ban_count; i++)
        describe_ban(text, &bans[i]);
    for (size_t i = 0; i < invite_count; i++)
        describe_invite(text, &invites[i]);
}

#define ADD_NUMBERS(text, ...)                                                                     \
    buffer_append(text, (int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}))

static void describe_board(Buffer *text, const Harness *harness) {
    const Status *status = &harness->status;
    char rule[RULE_TEXT_SIZE];
    rule_format(&status->rule, rule);
    buffer_printf(text, "%s %s", rule, status->reason);
    ADD_NUMBERS(text, (int64_t)harness_hash(harness), status->running, status->generation,
                status->interval_ms, status->generations_per_tick, status->guests, status->chat,
                status->epoch, status->reserved_player_id);
    buffer_append(text, status->locks, status->lock_count * sizeof(Lock));
}

static void describe_reply(Buffer *text, const Result *reply) {
    buffer_printf(text, "%s %s", reply->error.message, reply->saved.data ? reply->saved.data : "");
    ADD_NUMBERS(text, reply->seq, reply->generation, reply->lock);
    if (reply->history)
        buffer_append(text, reply->history, sizeof *reply->history);
    for (size_t i = 0; reply->saves && i < reply->count; i++) {
        const SaveInfo *save = &reply->saves[i];
        buffer_printf(text, "%s %s", save->name, save->rule);
        ADD_NUMBERS(text, save->automatic, save->generation, save->population, save->time_ms);
    }
    for (size_t i = 0; reply->edits && i < reply->count; i++) {
        const EditInfo *edit = &reply->edits[i];
        buffer_printf(text, "%s %s", edit->kind, edit->name);
        ADD_NUMBERS(text, edit->seq, edit->generation, edit->time_ms, edit->player, edit->cells);
        buffer_append(text, &edit->bounds, sizeof edit->bounds);
    }
}

// All the answers up to the first storage error. Returns whether there was none.
static bool ask_everything(Harness *harness, const Files *files, Buffer *answers) {
    files_install(files, harness);
    Error error;
    if (!harness_try_open(harness, &error)) {
        assert_contains(error.message, folder_store(&harness->folder).text);
        return false;
    }
    describe_roster(answers, &harness->roster);
    bool is_sound = true;
    harness_turn(harness);
    for (size_t i = 0; is_sound && i < ARRAY_LENGTH(QUESTIONS); i++) {
        describe_board(answers, harness);
        const Result *reply = harness_ask(harness, ADMIN, "%s", QUESTIONS[i]);
        is_sound = reply->error.code != ERROR_STORAGE;
        if (is_sound)
            describe_reply(answers, reply);
    }
    if (is_sound)
        describe_board(answers, harness);
    harness_close(harness);
    return is_sound;
}

// Most of a small store is zeros that mean nothing, so it picks a byte that is, or is beside, data.
static size_t pick_offset(const Buffer *file, Random *random) {
    for (;;) {
        size_t offset = 1 + random_next(random) % (file->length - 2);
        bool in_header = offset % PAGE_BYTES < 16;
        if (in_header || file->data[offset - 1] || file->data[offset] || file->data[offset + 1])
            return offset;
    }
}

HARNESS_TEST(a_flipped_bit_never_changes_an_answer_in_silence) {
    Files files = store_a_board(harness);
    Buffer expected = {0};
    assert_true(ask_everything(harness, &files, &expected));

    const char *asked = getenv("LIFEBOARD_FLIPS");
    int64_t flips = asked ? strtoll(asked, NULL, 10) : FLIPS;
    int64_t errors = 0;
    for (int64_t seed = 1; seed <= flips; seed++) {
        Random random = {(uint64_t)seed};
        size_t offset = pick_offset(&files.store, &random);
        char bit = (char)(1 << random_next(&random) % 8);
        files.store.data[offset] ^= bit;
        Buffer answers = {0};
        bool is_sound = ask_everything(harness, &files, &answers);
        if (answers.length > expected.length || (is_sound && answers.length < expected.length) ||
            (answers.length && memcmp(answers.data, expected.data, answers.length) != 0))
            fail_msg("seed %" PRId64 " changed an answer, by byte %zu", seed, offset);
        errors += !is_sound;
        files.store.data[offset] ^= bit;
        buffer_free(&answers);
    }
    print_message("%" PRId64 " of %" PRId64 " flips gave an error\n", errors, flips);
    assert_true(errors > flips / 2);
    buffer_free(&expected);
    files_free(&files);
}

HARNESS_TEST(a_row_that_changes_or_vanishes_is_noticed_in_every_table) {
    static const char *const columns[][2] = {
        {"status", "chat"},        {"locks", "w"},           {"players", "color"},
        {"bans", "by_address"},    {"invites", "suspended"}, {"journal", "time_ms"},
        {"forgotten", "last_seq"}, {"images", "bytes"},      {"pieces", "number"},
        {"checkpoints", "seq"},    {"saves", "automatic"},   {"sqlite_sequence", "seq"},
    };
    Files files = store_a_board(harness);
    for (size_t i = 0; i < 2 * ARRAY_LENGTH(columns); i++) {
        const char *table = columns[i / 2][0];
        const char *column = columns[i / 2][1];
        Buffer change = {0};
        if (i % 2)
            buffer_printf(&change, "UPDATE %s SET %s = %s + 1", table, column, column);
        else
            buffer_printf(&change, "DELETE FROM %s", table);
        buffer_printf(&change, " WHERE rowid = (SELECT max(rowid) FROM %s)", table);
        files_install(&files, harness);
        folder_query(&harness->folder, change.data);

        Files spoilt = files_read(&harness->folder);
        Buffer answers = {0};
        if (ask_everything(harness, &spoilt, &answers))
            fail_msg("not noticed: %s", change.data);
        buffer_free(&answers);
        buffer_free(&change);
        files_free(&spoilt);
    }
    files_free(&files);
}

HARNESS_TEST(a_filter_does_not_pass_over_a_damaged_row) {
    harness_open(harness);
    harness_do(harness, ANN, "toggle,'x':0,'y':0");
    harness_do(harness, BOB, "toggle,'x':1,'y':0");
    harness_close(harness);
    folder_query(&harness->folder, "UPDATE journal SET is_edit = FALSE WHERE player = 3");
    Error error;
    History history;
    Store *store = store_open(harness->folder.text, GIB, &error);
    Line line;
    assert_true(store_read_line(store, PRESENT_LINE, &line, &error));
    assert_false(store_read_history(store, &line, &history, &error));
    line_free(&line);
    assert_contains(error.message, "fails its checksum");
    store_close(store, false);
}

HARNESS_TEST(a_backup_refuses_a_board_that_would_not_start) {
    harness_close(harness_open(harness));
    folder_query(&harness->folder, "UPDATE status SET guests = 'admin'");
    Error error;
    assert_false(
        store_backup(harness->folder.text, folder_file(&harness->folder, "copy").text, &error));
    assert_contains(error.message, "\"status\" fails its checksum");
}

HARNESS_TEST(a_damaged_entry_leaves_the_history_in_its_turn_as_an_edit_by_anyone) {
    harness->config.max_history_bytes = 64 * KIB;
    harness_open(harness);
    harness_do(harness, BOB, "toggle,'x':500,'y':0");
    harness_settle(harness);
    folder_query(&harness->folder, "UPDATE journal SET is_edit = FALSE WHERE player = 3");
    for (int i = 0; i < 200; i++) {
        harness_do(harness, ANN, "fill,'x':0,'y':0,'w':64,'h':64");
        harness_settle(harness);
    }
    assert_int_equal(harness_do(harness, ADMIN, "edits,'player':3")->count, 0);
    assert_refused(harness_ask(harness, ADMIN, "revert,'players':[3]"), ERROR_OUT_OF_RANGE,
                   "no longer kept");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flipped_bit_never_changes_an_answer_in_silence),
        cmocka_unit_test(a_row_that_changes_or_vanishes_is_noticed_in_every_table),
        cmocka_unit_test(a_filter_does_not_pass_over_a_damaged_row),
        cmocka_unit_test(a_backup_refuses_a_board_that_would_not_start),
        cmocka_unit_test(a_damaged_entry_leaves_the_history_in_its_turn_as_an_edit_by_anyone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
