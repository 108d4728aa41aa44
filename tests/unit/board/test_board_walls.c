// Walls and the arena on one board. test_board_histories replays them against the model.
#include "harness.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define YARD "'x':0,'y':0,'w':60,'h':40"
#define WALL "lock,'wall':true," YARD
#define ARENA "arena," YARD
#define PASTE_GUN "paste,'pattern':'" GUN "','x':5,'y':5"
#define FAR_BLOCK "paste,'pattern':'" BLOCK "','x':500,'y':500"
// A block in each 8x8 square of a square of side 2^16.
#define VAST                                                                                       \
    "'pattern':'[M2]\\n#R B3/S23\\n**$**$\\n4 1 1 1 1\\n5 2 2 2 2\\n6 3 3 3 3\\n7 4 4 4 4\\n"      \
    "8 5 5 5 5\\n9 6 6 6 6\\n10 7 7 7 7\\n11 8 8 8 8\\n12 9 9 9 9\\n13 10 10 10 10\\n"             \
    "14 11 11 11 11\\n15 12 12 12 12\\n16 13 13 13 13\\n'"

static int64_t count_in_yard(const Harness *harness) {
    return world_count_cells(harness_world(harness), (Rect){0, 0, 60, 40});
}

static int64_t survivors_of_attack(Harness *harness, const char *lock) {
    harness_do(harness, ADMIN, "clear");
    harness_do(harness, ADMIN, "paste,'pattern':'" BLOCK "','x':4,'y':4");
    harness_do(harness, ADMIN, "%s", lock);
    harness_do(harness, ANN, "paste,'pattern':'" GLIDER "','x':-10,'y':-10");
    harness_do(harness, ADMIN, "step,'generations':200");
    return count_in_yard(harness);
}

HARNESS_TEST(a_glider_wrecks_a_locked_block_but_not_a_walled_one) {
    harness_open(harness);
    assert_int_equal(survivors_of_attack(harness, "lock," YARD), 0);
    assert_int_equal(survivors_of_attack(harness, WALL), 4);
    assert_refused(harness_ask(harness, ANN, "toggle,'x':9,'y':9"), ERROR_FORBIDDEN, "locked");
    assert_int_equal(harness_do(harness, ADMIN, "causes," YARD)->count, 0);
}

HARNESS_TEST(walls_may_touch_each_other_and_overlap_only_plain_locks) {
    harness_open(harness);
    int64_t seq = harness_do(harness, ADMIN, "lock," YARD)->seq;
    assert_int_equal(harness_do(harness, ADMIN, WALL)->seq, seq + 1);
    harness_do(harness, ADMIN, "lock,'wall':true,'x':60,'y':0,'w':5,'h':5");
    assert_refused(harness_ask(harness, ADMIN, "lock,'wall':true,'x':59,'y':39,'w':5,'h':5"),
                   ERROR_CONFLICT, "the 60x40 wall at 0,0");
    assert_int_equal(harness->status.lock_count, 3);
}

HARNESS_TEST(what_an_arena_drops_comes_back_as_its_warning_says) {
    harness_open(harness);
    harness_do(harness, ANN, PASTE_GUN);
    harness_do(harness, ANN, FAR_BLOCK);
    uint64_t before = harness_hash(harness);
    const Result *reply = harness_do(harness, ADMIN, ARENA);
    int64_t seq = reply->seq;
    assert_contains(reply->warning.data, "dropped: 4; to have them back");
    assert_refused(harness_ask(harness, ADMIN, FAR_BLOCK), ERROR_OUT_OF_RANGE, "arena");
    assert_refused(harness_ask(harness, ANN, "aim,'pattern':'o!','x':60,'y':0"), ERROR_OUT_OF_RANGE,
                   "arena");
    harness_crash(harness);
    assert_int_equal(harness_population(harness), 36);
    assert_int_equal(
        harness_do(harness, ADMIN, "peek,'seq':%" PRId64, seq - 1)->picture->population, 40);

    reply = harness_do(harness, ADMIN, "rewind,'seq':%" PRId64, seq - 1);
    assert_contains(reply->warning.data, "dropped: 4");
    assert_int_equal(harness_population(harness), 36);
    assert_int_equal(harness_do(harness, ADMIN, "arena")->warning.length, 0);
    harness_do(harness, ADMIN, "rewind,'seq':%" PRId64, seq - 1);
    assert_int_equal(harness_hash(harness), before);
}

HARNESS_TEST(a_save_is_cut_to_the_arena_and_itself_stays_whole) {
    harness_open(harness);
    harness_do(harness, ANN, FAR_BLOCK);
    harness_do(harness, ADMIN, "save,'name':'far'");
    harness_do(harness, ADMIN, "clear");
    harness_do(harness, ADMIN, ARENA);
    assert_contains(harness_do(harness, ADMIN, "restore,'name':'far'")->warning.data, "dropped: 4");
    harness_crash(harness);
    assert_int_equal(harness_population(harness), 0);
    harness_do(harness, ADMIN, "arena");
    harness_do(harness, ADMIN, "restore,'name':'far'");
    assert_int_equal(harness_population(harness), 4);
}

HARNESS_TEST(a_change_that_the_disk_refuses_drops_nothing) {
    harness_open(harness);
    int64_t seq = harness_do(harness, ANN, FAR_BLOCK)->seq;
    harness_settle(harness);
    harness->disk->first_failure = harness->disk->writes + 1;
    harness->disk->last_failure = INT64_MAX;
    assert_refused(harness_ask(harness, ADMIN, ARENA), ERROR_STORAGE, "could not be stored");
    assert_refused(harness_ask(harness, ADMIN, WALL), ERROR_STORAGE, "could not be stored");
    disk_make_room(harness->disk);
    assert_true(boundaries_are_open(world_boundaries(harness_world(harness))));
    assert_int_equal(harness_do(harness, ANN, "toggle,'x':0,'y':0")->seq, seq + 1);
    harness_crash(harness);
    assert_int_equal(harness_population(harness), 5);
}

HARNESS_TEST(a_world_too_large_for_tiles_can_have_an_arena_but_no_wall) {
    harness->config.max_memory_bytes = 8 * MIB;
    harness_open(harness);
    int64_t wall = harness_do(harness, ADMIN, WALL)->lock;
    assert_refused(harness_ask(harness, ADMIN, "load," VAST), ERROR_TOO_LARGE, "with a wall");
    assert_refused(harness_ask(harness, ADMIN, "paste,'x':0,'y':0," VAST), ERROR_TOO_LARGE,
                   "memory");
    harness_do(harness, ADMIN, "unlock,'lock':%" PRId64, wall);
    harness_do(harness, ADMIN, "load," VAST);
    assert_refused(harness_ask(harness, ADMIN, WALL), ERROR_TOO_LARGE, "with a wall");
    assert_refused(harness_ask(harness, ADMIN, "configure,'preset':'public'"), ERROR_TOO_LARGE,
                   "set an arena first");
    assert_int_equal(harness_population(harness), INT64_C(1) << 28);

    harness_do(harness, ADMIN, "arena,'x':0,'y':0,'w':80,'h':80");
    harness_do(harness, ADMIN, WALL);
    harness_crash(harness);
    int64_t population = harness_population(harness);
    assert_int_equal(population, 400);
    harness_do(harness, ADMIN, "load," VAST);
    assert_int_equal(harness_population(harness), population);
}

HARNESS_TEST(identify_and_aim_heed_walls) {
    harness_open(harness);
    harness_do(harness, ADMIN, "paste,'pattern':'" BLOCK "','x':0,'y':30");
    harness_do(harness, ADMIN, "paste,'pattern':'3o!','x':-3,'y':31");
    harness_do(harness, ADMIN, "paste,'pattern':'3o!','x':20,'y':0");
    harness_do(harness, ADMIN, WALL);
    const Identity *cut = harness_do(harness, ANN, "identify,'x':19,'y':0,'w':5,'h':5")->identity;
    assert_true(cut->fate == FATE_DIES && cut->at == 2);
    const Identity *block = harness_do(harness, ANN, "identify,'at':[1,31]")->identity;
    assert_string_equal(block->species.name, "block");
    const ObjectCensus *census = harness_do(harness, ANN, "census,'settle':true")->census;
    assert_true(census->row_count == 2 && census->population == 7);

    harness_do(harness, ADMIN, "step,'generations':2");
    const Aim *aim =
        harness_do(harness, ANN, "aim,'pattern':'" GLIDER "','x':5,'y':-20,'generations':200")->aim;
    int64_t population = harness_population(harness);
    harness_do(harness, ANN, "paste,'pattern':'" GLIDER "','x':5,'y':-20");
    harness_do(harness, ADMIN, "step,'generations':200");
    assert_int_not_equal(aim->gained.population, 5);
    assert_int_equal(aim->gained.population, harness_population(harness) - population);
}

HARNESS_TEST(a_preset_takes_an_arena_that_fits_and_drops_nothing) {
    harness->config.max_memory_bytes = 2 * MIB;
    harness_open(harness);
    harness_do(harness, ANN, FAR_BLOCK);
    assert_int_equal(harness_do(harness, ADMIN, "configure,'preset':'public'")->warning.length, 0);
    harness_crash(harness);
    assert_in_range(harness->status.arena.w, 64, 512);
    assert_true(rect_equal(world_boundaries(harness_world(harness))->arena, harness->status.arena));
    assert_int_equal(harness_population(harness), 4);
}

// The side of the largest square that the board accepts, by its own word.
static long set_largest_arena(Harness *harness) {
    const Result *reply = harness_ask(harness, ADMIN, "arena,'x':0,'y':0,'w':99999,'h':99999");
    assert_refused(reply, ERROR_TOO_LARGE, "--max-memory");
    long side = strtol(strrchr(reply->error.message, 'x') + 1, NULL, 10);
    reply = harness_ask(harness, ADMIN, "arena,'x':0,'y':0,'w':%ld,'h':%ld", side + 1, side + 1);
    assert_refused(reply, ERROR_TOO_LARGE, "the largest square");
    harness_do(harness, ADMIN, "arena,'x':0,'y':0,'w':%ld,'h':%ld", side, side);
    return side;
}

// Every tile gets cells of two colours.
static void vandalize(Harness *harness, long side) {
    for (long y = 0; y + 24 < side; y += 24)
        harness_do(harness, y / 24 % 2 ? ANN : BOB,
                   "fill,'x':0,'y':%ld,'w':%ld,'h':24,'density':20", y, side);
}

HARNESS_TEST(no_soup_in_any_rule_stops_the_largest_arena_or_keeps_guests_out) {
    static const char *const rules[] = {"B3/S23", "B1357/S1357", "B2/S", "B026/S1", "2/1/256"};
    harness->config.max_memory_bytes = 2 * MIB;
    harness_open(harness);
    long side = set_largest_arena(harness);
    harness_do(harness, ADMIN, "speed,'interval_ms':10");
    harness_do(harness, ADMIN, "start");
    for (size_t i = 0; i < ARRAY_LENGTH(rules); i++) {
        harness_do(harness, ADMIN, "rule,'rule':'%s'", rules[i]);
        int64_t generation = harness_generation(harness);
        for (int round = 0; round < 2; round++) {
            vandalize(harness, side);
            harness_pass(harness, SECOND_NS);
        }
        harness_restart(harness);
        assert_true(harness->status.running && harness_generation(harness) >= generation + 200);
        if (i + 1 < ARRAY_LENGTH(rules))
            harness_do(harness, ANN, "erase,'x':0,'y':0,'w':%ld,'h':%ld", side, side);
    }
    assert_true(world_memory_bytes(harness_world(harness)) > MIB);
}

HARNESS_TEST(a_lower_limit_holds_over_an_arena_and_the_log_says_so) {
    harness_open(harness);
    harness_do(harness, ADMIN, "clear,'rule':'B1/S012345678'");
    harness_do(harness, ADMIN, "arena,'x':-2000,'y':-2000,'w':4000,'h':4000");
    harness_do(harness, ANN, "toggle,'x':0,'y':0");
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    harness->config.log = (Log){.stream = stream, .level = LOG_LEVEL_WARNING};
    harness->config.max_memory_bytes = MIB;
    harness_restart(harness);
    harness_do(harness, ADMIN, "speed,'generations_per_tick':2000");
    harness_do(harness, ADMIN, "start");
    harness_pass(harness, SECOND_NS);
    assert_contains(harness->status.reason, "memory limit");
    harness_do(harness, ADMIN, ARENA);
    assert_string_equal(harness->status.reason, "");
    harness_do(harness, ADMIN, "start");
    harness_pass(harness, SECOND_NS);
    assert_true(harness->status.running);
    harness_close(harness);
    fclose(stream);
    assert_contains(text, "a pattern may stop this board");
    free(text);
}

static int64_t generations_in(Harness *harness, int64_t duration_ns) {
    int64_t began = harness_generation(harness);
    harness_pass(harness, duration_ns);
    return harness_generation(harness) - began;
}

HARNESS_TEST(an_arena_slows_down_while_its_processor_time_is_short_and_then_recovers) {
    const Rate quarter = {SECOND_NS / 4.0, 900.0 * SECOND_NS};
    Commons *commons = commons_create(&(Quotas){1, 0, GIB, GIB, GIB, GIB, .board_cpu_ms = 900000});
    Bucket time = {0};
    Founding founding = {.seed = &(Seed){.rule = rule_life()}};
    harness->config.folder = NULL;
    harness->config.name = "park";
    harness->config.founding = &founding;
    harness->config.commons = commons;
    harness->config.processor_time = &time;
    harness_open(harness);
    harness_do(harness, ADMIN, ARENA);
    harness_do(harness, ADMIN, "speed,'interval_ms':10");
    harness_do(harness, ADMIN, "start");
    assert_int_equal(generations_in(harness, 2 * SECOND_NS), 200);

    bucket_charge(&time, quarter, 1.01 * quarter.burst, harness->now_ns);
    assert_in_range(generations_in(harness, 2 * SECOND_NS), 2, 100);
    assert_refused(harness_ask(harness, ANN, "identify"), ERROR_RATE_LIMITED, "processor time");
    harness_do(harness, ANN, PASTE_GUN);
    harness_pass(harness, 100 * SECOND_NS);
    harness_do(harness, ANN, "identify,'pattern':'" BLOCK "'");
    harness_pass(harness, 300 * SECOND_NS);
    assert_int_equal(generations_in(harness, 2 * SECOND_NS), 200);

    harness_do(harness, ADMIN, "arena");
    bucket_charge(&time, quarter, quarter.burst, harness->now_ns);
    harness_pass(harness, SECOND_NS);
    assert_contains(harness->status.reason, "processor time");
    harness_close(harness);
    commons_destroy(commons);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_glider_wrecks_a_locked_block_but_not_a_walled_one),
        cmocka_unit_test(walls_may_touch_each_other_and_overlap_only_plain_locks),
        cmocka_unit_test(what_an_arena_drops_comes_back_as_its_warning_says),
        cmocka_unit_test(a_save_is_cut_to_the_arena_and_itself_stays_whole),
        cmocka_unit_test(a_change_that_the_disk_refuses_drops_nothing),
        cmocka_unit_test(a_world_too_large_for_tiles_can_have_an_arena_but_no_wall),
        cmocka_unit_test(identify_and_aim_heed_walls),
        cmocka_unit_test(a_preset_takes_an_arena_that_fits_and_drops_nothing),
        cmocka_unit_test(no_soup_in_any_rule_stops_the_largest_arena_or_keeps_guests_out),
        cmocka_unit_test(a_lower_limit_holds_over_an_arena_and_the_log_says_so),
        cmocka_unit_test(an_arena_slows_down_while_its_processor_time_is_short_and_then_recovers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
