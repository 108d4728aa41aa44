// A board whose world is hashed: far generations, and patterns too large to expand.
#include "harness.h"
#include "system/limits.h"

#include <inttypes.h>

#define PASTE_GUN "paste,'pattern':'" GUN "','x':0,'y':0"
#define FAR (INT64_C(1) << 30)
#define GUN_POPULATION_AT_FAR 178957021

// A block in each 8x8 square of a square of side 2^level.
static Buffer make_blocks(int level) {
    Buffer text = {0};
    buffer_append_text(&text, "[M2]\\n#R B3/S23\\n**$**$\\n");
    for (int id = 1; id + 3 <= level; id++)
        buffer_printf(&text, "%d %d %d %d %d\\n", id + 3, id, id, id, id);
    return text;
}

static int64_t blocks_population(int level) {
    return INT64_C(4) << 2 * (level - 3);
}

static const Result *ask_with_blocks(Harness *harness, Who who, const char *request, int level) {
    Buffer text = make_blocks(level);
    const Result *reply = harness_ask(harness, who, "%s,'pattern':'%s'", request, text.data);
    buffer_free(&text);
    return reply;
}

#define assert_done(reply) assert_string_equal((reply)->error.message, "")

HARNESS_TEST(a_gun_leaps_to_a_far_generation_is_mended_there_and_survives_a_kill) {
    harness_open(harness);
    harness_do(harness, ANN, PASTE_GUN);
    harness_do(harness, ADMIN, "step,'generations':300");
    harness_do(harness, BOB, "erase,'x':0,'y':0,'w':40,'h':12");
    harness_do(harness, ADMIN, "step,'generations':%" PRId64, FAR - 300);
    harness_do(harness, ANN, "crop,'x':-9,'y':-9,'w':1000000000,'h':1000000000");

    const Result *revert = harness_do(harness, ADMIN, "revert,'players':[3]");
    assert_int_equal(revert->conflicts.count, 1);
    assert_int_equal(harness_population(harness), GUN_POPULATION_AT_FAR);
    harness_crash(harness);
    const Overview *overview = harness_do(harness, BOB, "overview")->overview;
    assert_int_equal(overview->colors[2], GUN_POPULATION_AT_FAR);
    assert_int_equal(harness_generation(harness), FAR);

    harness_do(harness, ADMIN, "rewind,'generation':%" PRId64, FAR - 30);
    assert_int_equal(harness_population(harness), GUN_POPULATION_AT_FAR - 5);
    harness_do(harness, ANN, "retract,'seq':2");
    assert_int_equal(harness_population(harness), 0);
}

HARNESS_TEST(a_huge_pattern_is_loaded_edited_saved_and_exported_without_being_expanded) {
    const int64_t population = blocks_population(25);
    harness->config.max_memory_bytes = 16 * MIB;
    harness_open(harness);
    assert_done(ask_with_blocks(harness, ADMIN, "load", 25));
    harness_do(harness, BOB, "paste,'pattern':'" BLOCK "','x':4,'y':5");
    harness_do(harness, ADMIN, "erase,'x':-8000000,'y':-8000000,'w':8000000,'h':8000000");
    harness_do(harness, ADMIN, "save,'name':'huge'");
    harness_do(harness, ADMIN, "clear");
    harness_crash(harness);
    harness_do(harness, ADMIN, "restore,'name':'huge'");
    assert_int_equal(harness_population(harness), population + 4 - INT64_C(4000000000000));
    assert_int_equal(harness_cell(harness, 4, 5), 3);

    assert_refused(harness_ask(harness, BOB, "export"), ERROR_TOO_LARGE, "mc");
    assert_in_range(harness_do(harness, BOB, "export,'format':'mc'")->pattern.length, 100, 10000);
    assert_contains(harness_do(harness, BOB, "export,'x':0,'y':0,'w':2000,'h':2000")->pattern.data,
                    "2o6b2o");
}

HARNESS_TEST(a_tree_that_takes_several_pieces_is_read_back_whole) {
    harness_open(harness);
    assert_done(ask_with_blocks(harness, ADMIN, "load", 20));
    harness_do(harness, ANN, "fill,'x':0,'y':0,'w':2000,'h':2000");
    int64_t population = harness_population(harness);
    harness_do(harness, ADMIN, "save,'name':'both'");
    assert_true(folder_query(&harness->folder, "SELECT max(piece_count) FROM images") > 1);
    harness_do(harness, ADMIN, "restore,'name':'both'");
    assert_int_equal(harness_population(harness), population);
}

HARNESS_TEST(a_guests_huge_paste_costs_its_nodes_and_is_an_edit_like_any_other) {
    harness->cell_rate = DEFAULT_CELL_RATE;
    harness_open(harness);
    harness_do(harness, ADMIN, "lock,'x':1000005,'y':1000005,'w':2,'h':2");
    assert_refused(ask_with_blocks(harness, ANN, "paste,'x':5,'y':5", 24), ERROR_FORBIDDEN,
                   "locked");
    assert_done(ask_with_blocks(harness, ANN, "paste,'x':1,'y':1", 24));
    harness_crash(harness);
    assert_true(harness_population(harness) == blocks_population(24) &&
                harness_cell(harness, 9, 9) == 2);
    assert_int_equal(harness_do(harness, ADMIN, "edits,'x':9,'y':9,'w':1,'h':1")->count, 1);
    assert_int_equal(harness_do(harness, ADMIN, "edits,'x':7,'y':7,'w':1,'h':1")->count, 0);
    harness_do(harness, ANN, "retract");
    assert_int_equal(harness_population(harness), 0);
}

HARNESS_TEST(a_macrocell_paste_that_fits_an_ordinary_edit_can_be_undone) {
    harness_open(harness);
    assert_done(ask_with_blocks(harness, ANN, "paste,'x':0,'y':0", 12));
    harness_do(harness, ANN, "undo");
    assert_int_equal(harness_population(harness), 0);
}

HARNESS_TEST(a_huge_paste_cannot_expand_on_a_torus_or_pass_the_counts) {
    harness->config.max_memory_bytes = 64 * MIB;
    harness_open(harness);
    assert_refused(ask_with_blocks(harness, ADMIN, "load", 29), ERROR_OUT_OF_RANGE, "2^53");
    assert_done(ask_with_blocks(harness, ADMIN, "paste,'x':0,'y':0", 28));
    assert_refused(ask_with_blocks(harness, ADMIN, "paste,'x':4,'y':4", 28), ERROR_OUT_OF_RANGE,
                   "2^53");
    assert_refused(harness_ask(harness, ADMIN, "rule,'rule':'B3/S23:T1000000000,1000000000'"),
                   ERROR_TOO_LARGE, "memory");
    harness_do(harness, ADMIN, "clear,'rule':'B3/S23:T1000000000,1000000000'");
    assert_refused(ask_with_blocks(harness, ADMIN, "paste,'x':0,'y':0", 24), ERROR_TOO_LARGE,
                   "memory");
}

HARNESS_TEST(a_step_stops_with_a_reason_before_a_count_is_no_longer_exact) {
    harness_open(harness);
    harness_do(harness, ANN, PASTE_GUN);
    for (int i = 1; i < 8; i++)
        harness_do(harness, ANN, "paste,'pattern':'" GUN "','x':%d,'y':0", 100 * i);
    harness_do(harness, ADMIN, "step,'generations':%" PRId64, LARGEST_WHOLE_NUMBER);
    assert_contains(harness->status.reason, "population would pass");
    assert_in_range(harness_population(harness), LARGEST_WHOLE_NUMBER - 1000, LARGEST_WHOLE_NUMBER);
    harness_crash(harness);
    assert_true(harness_population(harness) <= LARGEST_WHOLE_NUMBER);
}

HARNESS_TEST(a_stop_and_edits_get_in_between_the_slices_of_a_leap) {
    harness_open(harness);
    assert_done(ask_with_blocks(harness, ADMIN, "load", 20));
    harness_do(harness, ANN, "fill,'x':0,'y':0,'w':300,'h':300");
    const Command *step = harness_send(harness, ADMIN, ENDLESS_STEP);
    harness_turns(harness, 5);
    const Command *stop = harness_send(harness, OPERATOR, "stop");
    harness_turns(harness, 5);
    assert_true(harness_has_reply(harness, step) && harness_has_reply(harness, stop));

    harness_do(harness, ADMIN, "speed,'generations_per_tick':%" PRId64, INT64_C(1) << 40);
    harness_do(harness, ADMIN, "start");
    harness->now_ns += SECOND_NS;
    harness_turns(harness, 5);
    const Command *edit = harness_send(harness, BOB, "toggle,'x':-4,'y':-4");
    harness_turns(harness, 3);
    assert_true(harness_has_reply(harness, edit));
    harness_do(harness, ADMIN, "stop");
    int64_t population = harness_population(harness);
    harness_crash(harness);
    assert_int_equal(harness_population(harness), population);
}

HARNESS_TEST(the_caches_of_hashing_do_not_keep_guests_from_drawing) {
    harness->config.max_memory_bytes = 4 * MIB;
    harness_open(harness);
    assert_done(ask_with_blocks(harness, ADMIN, "load", 20));
    harness_do(harness, ANN, "fill,'x':0,'y':0,'w':200,'h':200");
    while (world_memory_bytes(harness_world(harness)) < 2.2 * MIB &&
           harness_generation(harness) < 5000)
        harness_do(harness, ADMIN, "step,'generations':32");
    assert_true(harness_generation(harness) < 5000);
    harness_do(harness, BOB, "paste,'pattern':'" BLOCK "','x':-2000000,'y':0");
}

HARNESS_TEST(a_tree_that_cannot_be_hashed_is_charged_for_its_cells) {
    static const char *const rules[] = {"B3/S23/C3", "B3/S23:T100000", "B03/S23"};
    harness->cell_rate = 20000;
    harness_open(harness);
    for (size_t i = 0; i < ARRAY_LENGTH(rules); i++) {
        harness_do(harness, ADMIN, "clear,'rule':'%s'", rules[i]);
        assert_refused(ask_with_blocks(harness, ANN, "paste,'x':0,'y':0", 13), ERROR_TOO_LARGE,
                       "too large to expand");
        assert_refused(ask_with_blocks(harness, BOB, "paste,'x':0,'y':0", 11), ERROR_TOO_LARGE,
                       "this edit costs");
    }
}

HARNESS_TEST(an_outline_expands_nothing_whatever_the_rule) {
    harness_open(harness);
    Buffer blocks = make_blocks(24);
    const Result *outline =
        harness_do(harness, ANN, "parse,'outline':true,'pattern':'[M2]\\n#R B03/S23%s'",
                   strstr(blocks.data, "\\n**"));
    assert_int_equal(outline->picture->population, blocks_population(24));
    assert_true(rule_alternates(&outline->parsed->rule));
    buffer_free(&blocks);
}

HARNESS_TEST(a_rule_that_the_disk_refuses_is_taken_back_although_memory_is_short) {
    harness->config.max_memory_bytes = 48 * MIB;
    harness_open(harness);
    Buffer blocks = make_blocks(13);
    harness_do(harness, ADMIN, "load,'pattern':'%s'", blocks.data);
    buffer_free(&blocks);
    harness_settle(harness);
    disk_fill(harness->disk);
    assert_refused(harness_ask(harness, ADMIN, "rule,'rule':'B2/S/C3'"), ERROR_STORAGE, "");
    disk_make_room(harness->disk);
    assert_int_equal(world_rule(harness_world(harness))->states, 2);
    assert_int_equal(harness_population(harness), blocks_population(13));

    // A change that is stored has a way back too.
    harness_restart(harness);
    harness_do(harness, ADMIN, "rule,'rule':'B2/S/C3'");
    harness_do(harness, ADMIN, "rule,'rule':'B3/S23'");
    harness_crash(harness);
    assert_int_equal(harness_population(harness), blocks_population(13));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gun_leaps_to_a_far_generation_is_mended_there_and_survives_a_kill),
        cmocka_unit_test(a_huge_pattern_is_loaded_edited_saved_and_exported_without_being_expanded),
        cmocka_unit_test(a_tree_that_takes_several_pieces_is_read_back_whole),
        cmocka_unit_test(a_guests_huge_paste_costs_its_nodes_and_is_an_edit_like_any_other),
        cmocka_unit_test(a_macrocell_paste_that_fits_an_ordinary_edit_can_be_undone),
        cmocka_unit_test(a_step_stops_with_a_reason_before_a_count_is_no_longer_exact),
        cmocka_unit_test(the_caches_of_hashing_do_not_keep_guests_from_drawing),
        cmocka_unit_test(a_stop_and_edits_get_in_between_the_slices_of_a_leap),
        cmocka_unit_test(a_huge_paste_cannot_expand_on_a_torus_or_pass_the_counts),
        cmocka_unit_test(a_tree_that_cannot_be_hashed_is_charged_for_its_cells),
        cmocka_unit_test(an_outline_expands_nothing_whatever_the_rule),
        cmocka_unit_test(a_rule_that_the_disk_refuses_is_taken_back_although_memory_is_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
