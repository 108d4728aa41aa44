// Protected colours.
#include "fair_test.h"

#define assert_protected(reply) assert_refused(reply, "forbidden", "other colours")

enum {
    MINE = 3,
    THEIRS = 7
};

typedef struct Scene {
    Rig *rig;
    Client *admin, *guest;
} Scene;

// The guest has four cells in row 0 and another has four in row 1. Nothing is protected yet.
static Scene create_scene(void) {
    Rig *rig = rig_create(rig_unlimited());
    Scene scene = {rig, in_color(rig_admin(rig), THEIRS), in_color(rig_guest(rig), MINE)};
    assert_acked(draw_row(scene.admin, 1, 4));
    assert_acked(draw_row(scene.guest, 0, 4));
    return scene;
}

static void protect(Scene scene) {
    configure(scene.admin, "'protect_colors':true");
}

// Each would change the cell at (0,1), and none of the guest's colour is in its rectangle.
static void assert_all_refused(Client *guest) {
    static const char *const requests[] = {
        "'type':'toggle','x':0,'y':1",
        "'type':'set','dead':[[0,1]],'alive':[[9,9]]",
        "'type':'set','alive':[[0,1]]",
        "'type':'paste','x':-1,'y':1,'pattern':'2o!'",
        "'type':'fill','x':0,'y':1,'w':9,'h':9,'density':1",
        "'type':'erase','x':0,'y':1,'w':9,'h':9",
        "'type':'move','x':0,'y':1,'w':9,'h':9,'dx':20,'dy':0",
    };
    const char *before = export_of(guest);
    for (size_t i = 0; i < ARRAY_LENGTH(requests); i++)
        assert_protected(client_ask(guest, "%s", requests[i]));
    assert_string_equal(export_of(guest), before);
}

TEST(a_guest_cannot_change_cells_of_another_colour) {
    Scene scene = create_scene();
    protect(scene);
    assert_all_refused(scene.guest);
    assert_protected(
        client_ask(scene.guest, "'type':'move','x':0,'y':0,'w':4,'h':1,'dx':3,'dy':1"));
    assert_protected(paste_lattice(scene.guest, 20, -8, -7));
    assert_acked(paste_lattice(scene.guest, 20, -8, -8));
    assert_int_equal(count_color(scene.guest, THEIRS), 4);
    rig_destroy(scene.rig);
}

TEST(nor_those_of_nobody_or_dying_ones) {
    Scene scene = create_scene();
    protect(scene);
    assert_acked(client_ask(scene.admin, "'type':'load','pattern':'#CXRLE Pos=0,1\\n4o!'"));
    assert_int_equal(count_color(scene.guest, 0), 4);
    assert_all_refused(scene.guest);

    assert_acked(client_ask(scene.admin, "'type':'clear','rule':'345/2/4'"));
    assert_acked(client_ask(scene.admin, "'type':'set','dying':[[0,1,2]]"));
    assert_all_refused(scene.guest);
    assert_protected(client_ask(scene.guest, "'type':'set','dying':[[0,1,2]]"));
    rig_destroy(scene.rig);
}

TEST(an_erase_a_cut_and_a_move_take_only_the_guests_own_cells) {
    Scene scene = create_scene();
    Client *guest = scene.guest;
    configure(scene.admin, "'protect_colors':true,'budget_cells':100,'budget_refill_ms':1e8");
    const cJSON *moved = client_ask(guest, "'type':'move','x':0,'y':0,'w':4,'h':2,'dx':1,'dy':2");
    assert_int_equal(budget_in(moved), 92);
    assert_contains(json_text(moved, "warning"), "other colours");
    assert_contains(export_of(guest), "4o$b4o!");

    const cJSON *cut = client_ask(guest, "'type':'erase','x':0,'y':0,'w':4,'h':9,'copy':true");
    assert_int_equal(budget_in(cut), 89);
    assert_contains(json_text(cut, "pattern"), "\n3o!");
    assert_int_equal(count_color(guest, THEIRS), 4);
    assert_null(field_of(client_ask(guest, "'type':'erase','x':4,'y':0,'w':9,'h':9"), "warning"));
    assert_int_equal(count_color(guest, MINE), 0);
    rig_destroy(scene.rig);
}

TEST(an_invited_editor_may_change_any) {
    Scene scene = create_scene();
    protect(scene);
    assert_acked(erase_all(invite_editor(scene.admin)));
    assert_int_equal(count_color(scene.guest, MINE) + count_color(scene.guest, THEIRS), 0);
    rig_destroy(scene.rig);
}

TEST(an_erase_from_before_the_protection_can_be_undone_but_not_brought_back) {
    Scene scene = create_scene();
    assert_acked(erase_all(scene.guest));
    protect(scene);
    const cJSON *undo = client_ask(scene.guest, "'type':'undo'");
    assert_acked(undo);
    assert_protected(client_ask(scene.guest, "'type':'redo'"));
    assert_protected(
        client_ask(scene.guest, "'type':'retract','seq':%" PRId64, json_integer(undo, "seq")));
    assert_int_equal(count_color(scene.guest, THEIRS), 4);
    rig_destroy(scene.rig);
}

TEST(nor_reinstated_although_the_cells_have_moved_on) {
    Scene scene = create_scene();
    assert_acked(client_ask(scene.admin, "'type':'paste','x':50,'y':50" GLIDER));
    assert_acked(client_ask(scene.guest, "'type':'erase','x':50,'y':50,'w':3,'h':3"));
    assert_acked(client_ask(scene.admin, "'type':'step','generations':100"));
    protect(scene);
    assert_acked(client_ask(scene.guest, "'type':'retract'"));
    assert_protected(client_ask(scene.guest, "'type':'reinstate'"));
    rig_destroy(scene.rig);
}

TEST(guests_who_are_operators_cannot_go_back) {
    Scene scene = create_scene();
    assert_acked(client_ask(scene.admin, "'type':'access','guests':'operator'"));
    const cJSON *rewound = client_ask(scene.guest, "'type':'rewind','seq':2");
    assert_acked(rewound);
    protect(scene);
    assert_protected(client_ask(scene.guest, "'type':'rewind','seq':1"));
    assert_protected(
        client_ask(scene.guest, "'type':'restore','name':'%s'", json_text(rewound, "saved")));
    assert_acked(client_ask(scene.guest, "'type':'rewind','seq':1,'preview':true"));
    rig_destroy(scene.rig);
}

// As a new player of one address, who takes that colour.
static const cJSON *toggle_as(Rig *rig, int color, int x) {
    Client *guest = in_color(rig_connect(rig, rig_address(1)), color);
    return client_ask(guest, "'type':'toggle','x':%d,'y':%d", x, color);
}

TEST(an_address_removes_cells_in_only_a_few_colours_in_a_day) {
    Rig *rig = rig_create(rig_unlimited());
    configure(rig_admin(rig), "'protect_colors':true");
    for (int color = 1; color < COLOR_COUNT; color++)
        assert_acked(draw_row(in_color(rig_guest(rig), color), color, 9));
    for (int color = 1; color <= MAX_COLORS_PER_ADDRESS; color++)
        assert_acked(toggle_as(rig, color, 0));
    rig_run(rig, DAY_NS - 60 * SECOND_NS);
    assert_protected(toggle_as(rig, 15, 0));
    assert_acked(toggle_as(rig, 15, 20)); // which draws
    assert_acked(toggle_as(rig, 1, 1));
    rig_run(rig, 60 * SECOND_NS);
    for (int i = 1; i < MAX_COLORS_PER_ADDRESS; i++)
        assert_acked(toggle_as(rig, 16 - i, 0));
    assert_protected(toggle_as(rig, 2, 1));
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_guest_cannot_change_cells_of_another_colour),
        cmocka_unit_test(nor_those_of_nobody_or_dying_ones),
        cmocka_unit_test(an_erase_a_cut_and_a_move_take_only_the_guests_own_cells),
        cmocka_unit_test(an_invited_editor_may_change_any),
        cmocka_unit_test(an_erase_from_before_the_protection_can_be_undone_but_not_brought_back),
        cmocka_unit_test(nor_reinstated_although_the_cells_have_moved_on),
        cmocka_unit_test(guests_who_are_operators_cannot_go_back),
        cmocka_unit_test(an_address_removes_cells_in_only_a_few_colours_in_a_day),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
