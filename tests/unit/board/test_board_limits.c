// What edits and reading cost, how large they may be, and locks.
#include "harness.h"
#include "system/limits.h"

static void open_with_rates(Harness *harness) {
    harness->cell_rate = 20000;
    harness_open(harness);
}

// One block in each of that many chunks, in rows of 256.
static void load_blocks(Harness *harness, int count) {
    Buffer rle = {0};
    for (int first = 0; first < count; first += 256) {
        for (int i = 0; i < 2 * 256; i++)
            buffer_printf(&rle, "%s%s", first + i % 256 < count ? "2o62b" : "",
                          i == 255 ? "$" : "");
        buffer_append_text(&rle, "63$");
    }
    harness_do(harness, ADMIN, "load,'pattern':'#CXRLE Pos=0,0\\n%s!'", rle.data);
    buffer_free(&rle);
    assert_int_equal(harness_population(harness), 4 * count);
}

// How many times the request is answered, or refused for another reason, before the rate stops it.
static int count_until_limited(Harness *harness, Who who, const char *request) {
    int count = 0;
    while (harness_ask(harness, who, "%s", request)->error.code != ERROR_RATE_LIMITED)
        assert_true(++count < 20000);
    return count;
}

HARNESS_TEST(an_edit_costs_its_cells_and_64_for_each_chunk) {
    harness->cell_rate = 100;
    harness_open(harness);
    assert_refused(harness_ask(harness, ANN, "fill,'x':0,'y':0,'w':41,'h':23"), ERROR_TOO_LARGE,
                   "1000");
    assert_refused(harness_ask(harness, ANN, "fill,'x':-1,'y':0,'w':39,'h':24"), ERROR_TOO_LARGE,
                   "1000");
    harness_do(harness, ANN, "fill,'x':0,'y':0,'w':39,'h':24,'density':100");

    harness_pass(harness, 649 * MILLISECOND_NS);
    assert_refused(harness_ask(harness, ANN, "toggle,'x':0,'y':0"), ERROR_RATE_LIMITED, "in 1 ms");
    assert_int_equal(harness_population(harness), 936);
    harness_pass(harness, MILLISECOND_NS);
    harness_do(harness, ANN, "toggle,'x':0,'y':0");
    harness_do(harness, BOB, "erase,'x':-1000000,'y':-1000000,'w':2000000,'h':2000000");
    assert_refused(harness_ask(harness, BOB, "undo"), ERROR_RATE_LIMITED, "editing");
    harness_do(harness, ADMIN, "fill,'x':0,'y':0,'w':500,'h':500");
}

HARNESS_TEST(an_address_gets_five_players_worth) {
    harness->cell_rate = 100;
    harness_open(harness);
    for (int player = 10; player < 15; player++)
        harness_do(harness, (Who){player, ROLE_EDITOR, 7}, "fill,'x':0,'y':0,'w':39,'h':24");
    assert_refused(harness_ask(harness, (Who){15, ROLE_OPERATOR, 7}, "toggle,'x':0,'y':0"),
                   ERROR_RATE_LIMITED, "from your address");
    harness_do(harness, (Who){15, ROLE_EDITOR, 8}, "toggle,'x':0,'y':0");
}

HARNESS_TEST(a_class_of_40_behind_one_address_meets_no_limit) {
    open_with_rates(harness);
    load_blocks(harness, 200);
    for (int second = 0; second < 30; second += 2) {
        for (Who pupil = {10, ROLE_EDITOR, 7}; pupil.id < 50; pupil.id++) {
            harness_send(harness, pupil, "overview");
            harness_send(harness, pupil, "history");
            harness_send(harness, pupil, "parse,'pattern':'" GLIDER "','generations':4");
            harness_send(harness, pupil, "paste,'pattern':'" GLIDER "','x':-50,'y':-50");
            harness_send(harness, pupil, "export,'x':0,'y':0,'w':200,'h':200");
            for (int stroke = 0; stroke < 10; stroke++)
                harness_send(harness, pupil, "set,'alive':[[-1,-1],[-2,-1],[-3,-1],[-4,0]]");
            harness_send(harness, pupil, "undo");
        }
        harness_pass(harness, 2 * SECOND_NS);
    }
    assert_int_equal(harness->reply_count, 1 + 15 * 40 * 16);
    for (size_t i = 0; i < harness->reply_count; i++)
        assert_string_equal(harness->replies[i]->result.error.message, "");
}

HARNESS_TEST(reading_is_charged_by_its_work_even_when_it_is_refused) {
    static const struct {
        const char *request;
        int most;
    } cases[] = {
        {"export", 130},
        {"erase,'x':0,'y':0,'w':1000000,'h':1000000", 170},
        {"move,'x':0,'y':0,'w':1000000,'h':1000000,'dx':1,'dy':1", 170},
        {"parse,'pattern':'199999o!'", 20},
        {"parse,'pattern':'99999999o!'", 65},
        {"paste,'pattern':'99999999o!','x':0,'y':0", 65},
        {"overview", 1000},
    };
    open_with_rates(harness);
    load_blocks(harness, 4000);
    for (int i = 0; i < (int)ARRAY_LENGTH(cases); i++) {
        Who who = {10 + i, ROLE_EDITOR, 0};
        assert_in_range(count_until_limited(harness, who, cases[i].request), 2, cases[i].most);
        harness_pass(harness, 2 * SECOND_NS);
        assert_int_not_equal(harness_ask(harness, who, "%s", cases[i].request)->error.code,
                             ERROR_RATE_LIMITED);
    }
    assert_int_equal(harness_population(harness), 16000);
}

HARNESS_TEST(large_exports_share_one_allowance_and_only_admins_make_the_largest) {
    open_with_rates(harness);
    load_blocks(harness, MAX_EXPORT_CHUNKS + 1);
    assert_refused(harness_ask(harness, ANN, "export"), ERROR_TOO_LARGE, "only an admin");
    assert_refused(harness_ask(harness, BOB, "export,'x':0,'y':0,'w':9999,'h':9999"),
                   ERROR_RATE_LIMITED, "from this board");
    harness_do(harness, BOB, "export,'x':0,'y':0,'w':999,'h':999");
    assert_contains(harness_do(harness, ADMIN, "export")->pattern.data, "x = 16322, y = 16386");
}

HARNESS_TEST(an_export_in_a_format_too_long_for_it_can_be_asked_again_in_another) {
    open_with_rates(harness);
    harness_do(harness, ANN, "set,'alive':[[0,0],[1000000000,0]]");
    assert_refused(harness_ask(harness, ANN, "export,'format':'cells'"), ERROR_TOO_LARGE,
                   "mc may be shorter");
    harness_do(harness, ANN, "export,'format':'mc'");
}

HARNESS_TEST(patterns_and_edits_have_their_bounds) {
    harness_open(harness);
    assert_refused(harness_ask(harness, ANN, "paste,'pattern':'600000o!','x':0,'y':0"),
                   ERROR_TOO_LARGE, "");
    harness_do(harness, ADMIN, "paste,'pattern':'600000o!','x':0,'y':0");
    assert_refused(
        harness_ask(harness, ADMIN, "fill,'x':0,'y':0,'w':1000000000000,'h':1000000000000"),
        ERROR_TOO_LARGE, "65536 chunks");
    assert_refused(harness_ask(harness, ANN, "parse,'pattern':'200001o!'"), ERROR_TOO_LARGE,
                   "200000 cells");
    assert_refused(harness_ask(harness, ANN, "parse,'pattern':'99999o!','generations':1000"),
                   ERROR_TOO_LARGE, "to advance");
    assert_refused(harness_ask(harness, ANN, "paste,'pattern':'3o$?!','x':0,'y':0"),
                   ERROR_BAD_PATTERN, "line 1");
    harness_do(harness, ADMIN, "load,'pattern':'#CXRLE Pos=999999999998,-1000000000000\\n3o!'");

    const Shape *preview =
        harness_do(harness, ANN, "parse,'pattern':'3o!','generations':1")->parsed->shape;
    assert_true(rect_equal(shape_bounds(preview), (Rect){0, 0, 1, 3}));
}

HARNESS_TEST(no_edit_puts_a_cell_where_no_request_can_name_it) {
    static const char *const overreaches[] = {
        "paste,'pattern':'3o!','x':999999999999,'y':0",
        "fill,'x':0,'y':1000000000000,'w':1,'h':2",
        "move,'x':999999999998,'y':0,'w':3,'h':1,'dx':1,'dy':0",
        "move,'x':999999999998,'y':0,'w':3,'h':1,'dx':0,'dy':-1000000000001",
    };
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'3o!','x':999999999998,'y':0");
    for (size_t i = 0; i < ARRAY_LENGTH(overreaches); i++)
        assert_refused(harness_ask(harness, ANN, "%s", overreaches[i]), ERROR_OUT_OF_RANGE,
                       "10^12");
    assert_int_equal(harness_population(harness), 3);
}

HARNESS_TEST(a_fill_has_its_density_and_is_stored_as_it_came_out) {
    harness_open(harness);
    harness_do(harness, ANN, "fill,'x':-100,'y':-100,'w':200,'h':200,'density':30");
    assert_in_range(harness_population(harness), 11500, 12500);
    assert_true(rect_equal(world_bounds(harness_world(harness)), (Rect){-100, -100, 200, 200}));
    uint64_t filled = harness_hash(harness);
    harness->config.seed++;
    harness_crash(harness);
    assert_int_equal(harness_hash(harness), filled);
}

HARNESS_TEST(an_edit_too_large_to_undo_is_stored_first_and_empties_the_stacks) {
    harness_open(harness);
    load_blocks(harness, MAX_UNDOABLE_CHUNKS + 2);
    harness_do(harness, ANN, "toggle,'x':9,'y':9");
    disk_fill(harness->disk);
    assert_refused(harness_ask(harness, ADMIN, "crop,'x':0,'y':0,'w':20,'h':20"), ERROR_STORAGE,
                   "full");
    assert_int_equal(harness_population(harness), 4 * (MAX_UNDOABLE_CHUNKS + 2) + 1);

    disk_make_room(harness->disk);
    harness_do(harness, ADMIN, "crop,'x':0,'y':0,'w':20,'h':20");
    assert_int_equal(harness_do(harness, ADMIN, "edits")->edits[0].cells,
                     4 * (MAX_UNDOABLE_CHUNKS + 1));
    assert_refused(harness_ask(harness, ADMIN, "undo"), ERROR_CONFLICT, "nothing");
    assert_refused(harness_ask(harness, ANN, "undo"), ERROR_CONFLICT, "nothing");
    harness_crash(harness);
    assert_int_equal(harness_population(harness), 5);
}

HARNESS_TEST(a_lock_keeps_every_kind_of_edit_out_but_an_admins) {
    static const char *const trespasses[] = {
        "toggle,'x':10,'y':10",
        "set,'alive':[[0,0],[19,19]]",
        "set,'dead':[[15,15]]",
        "paste,'pattern':'3o!','x':8,'y':10",
        "erase,'x':0,'y':0,'w':11,'h':11",
        "fill,'x':19,'y':19,'w':5,'h':5,'density':1",
        "move,'x':10,'y':10,'w':5,'h':5,'dx':50,'dy':0",
        "move,'x':0,'y':0,'w':5,'h':5,'dx':10,'dy':10",
        "undo",
        "redo",
    };
    harness_open(harness);
    harness_do(harness, ANN, "set,'alive':[[1,1],[12,12]]");
    harness_do(harness, ANN, "toggle,'x':13,'y':13");
    harness_do(harness, ANN, "undo");
    int64_t lock = harness_do(harness, ADMIN, "lock,'x':10,'y':10,'w':10,'h':10")->lock;
    assert_true(harness->status.lock_count == 1 && harness->status.locks[0].id == lock);
    for (size_t i = 0; i < ARRAY_LENGTH(trespasses); i++)
        assert_refused(harness_ask(harness, (Who){ANN.id, ROLE_OPERATOR, 0}, "%s", trespasses[i]),
                       ERROR_FORBIDDEN, "10x10 area at 10,10 is locked");
    harness_do(harness, BOB, "set,'alive':[[9,9],[20,20],[9,20]]");
    harness_do(harness, ADMIN, "toggle,'x':10,'y':10");

    harness_restart(harness);
    assert_refused(harness_ask(harness, ANN, "%s", trespasses[0]), ERROR_FORBIDDEN, "locked");
    harness_do(harness, ADMIN, "unlock,'lock':%d", (int)lock);
    harness_do(harness, ANN, "%s", trespasses[0]);
    assert_refused(harness_ask(harness, ADMIN, "unlock,'lock':%d", (int)lock), ERROR_NOT_FOUND,
                   "no lock");

    harness_restart(harness);
    for (int i = 1; i <= MAX_LOCKS; i++)
        assert_int_equal(harness_do(harness, ADMIN, "lock,'x':0,'y':0,'w':1,'h':1")->lock,
                         lock + i);
    assert_refused(harness_ask(harness, ADMIN, "lock,'x':0,'y':0,'w':1,'h':1"), ERROR_TOO_LARGE,
                   "64");
}

HARNESS_TEST(an_export_loads_again_wherever_its_cells_have_flown) {
    static const char *const formats[] = {"rle", "life106", "mc"};
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'" GLIDER "','x':999999999990,'y':999999999990");
    harness_do(harness, ADMIN, "step,'generations':400");
    Rect bounds = world_bounds(harness_world(harness));
    assert_true(bounds.x > REQUEST_COORDINATE_LIMIT);
    for (size_t i = 0; i < ARRAY_LENGTH(formats); i++) {
        const Buffer *text =
            &harness_do(harness, ADMIN, "export,'format':'%s'", formats[i])->pattern;
        Command *load = harness_make_command(ADMIN, "load,'pattern':''");
        buffer_append(&load->request.pattern, text->data, text->length);
        channel_send_command(harness->channel, load);
        assert_string_equal(harness_wait(harness, load)->error.message, "");
        assert_true(rect_equal(world_bounds(harness_world(harness)), bounds));
    }
}

HARNESS_TEST(an_erase_can_copy_what_it_takes_unless_that_is_too_much) {
    harness_open(harness);
    harness_do(harness, ANN, "paste,'pattern':'5o!','x':7,'y':8");
    const char *exported =
        harness_do(harness, ANN, "export,'x':8,'y':0,'w':3,'h':99")->pattern.data;
    assert_string_equal(
        harness_do(harness, ANN, "erase,'x':8,'y':0,'w':3,'h':99,'copy':true")->pattern.data,
        exported);
    assert_int_equal(harness_population(harness), 2);

    harness_do(harness, ADMIN, "fill,'x':0,'y':0,'w':1001,'h':1000,'density':100");
    assert_refused(harness_ask(harness, ADMIN, "erase,'x':0,'y':0,'w':1001,'h':1000,'copy':true"),
                   ERROR_TOO_LARGE, "1000000 cells");
    assert_int_equal(harness_population(harness), 1001000);
    assert_null(harness_do(harness, ADMIN, "erase,'x':0,'y':0,'w':1001,'h':1000")->pattern.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_costs_its_cells_and_64_for_each_chunk),
        cmocka_unit_test(an_address_gets_five_players_worth),
        cmocka_unit_test(a_class_of_40_behind_one_address_meets_no_limit),
        cmocka_unit_test(reading_is_charged_by_its_work_even_when_it_is_refused),
        cmocka_unit_test(large_exports_share_one_allowance_and_only_admins_make_the_largest),
        cmocka_unit_test(patterns_and_edits_have_their_bounds),
        cmocka_unit_test(no_edit_puts_a_cell_where_no_request_can_name_it),
        cmocka_unit_test(a_fill_has_its_density_and_is_stored_as_it_came_out),
        cmocka_unit_test(an_edit_too_large_to_undo_is_stored_first_and_empties_the_stacks),
        cmocka_unit_test(a_lock_keeps_every_kind_of_edit_out_but_an_admins),
        cmocka_unit_test(an_export_in_a_format_too_long_for_it_can_be_asked_again_in_another),
        cmocka_unit_test(an_export_loads_again_wherever_its_cells_have_flown),
        cmocka_unit_test(an_erase_can_copy_what_it_takes_unless_that_is_too_much),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
