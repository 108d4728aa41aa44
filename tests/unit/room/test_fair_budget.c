// The budget of cells and the largest edit.
#include "fair_test.h"

#include "disk.h"

// A cell comes back in an hour, so none does while a test waits for its replies.
#define BUDGET "'budget_cells':100,'budget_refill_ms':360000000"
#define CELL_NS (3600 * SECOND_NS)
#define HOME rig_address(1)

// With `--cell-rate 0`, which must not turn these off.
static Rig *create_with(const char *settings) {
    Rig *rig = rig_create(rig_unlimited());
    configure(rig_admin(rig), settings);
    return rig;
}

TEST(a_budget_is_spent_to_the_cell_and_comes_back_with_time) {
    Rig *rig = create_with(BUDGET);
    Client *guest = rig_guest(rig);
    assert_int_equal(budget_of(guest), 100);
    assert_refused(draw_row(guest, 0, 101), "too_large", "budget");
    assert_int_equal(budget_in(draw_row(guest, 0, 97)), 3);
    const cJSON *early = draw_row(guest, 1, 5);
    assert_refused(early, "rate_limited", "budget");
    assert_in_range(json_integer(early, "retry_ms"), 7199000, 7200000);
    assert_int_equal(count_color(guest, 0) + budget_of(guest), 3);

    rig_run(rig, (json_integer(early, "retry_ms") - 1000) * MILLISECOND_NS);
    assert_outcome(draw_row(guest, 1, 5), "rate_limited");
    rig_run(rig, SECOND_NS);
    assert_int_equal(budget_in(draw_row(guest, 1, 5)), 0);
    assert_int_equal(budget_in(draw_row(guest, 1, 5)), 0); // which changes nothing
    rig_run(rig, 200 * CELL_NS);
    assert_int_equal(budget_of(guest), 100);
    rig_destroy(rig);
}

TEST(rounding_loses_no_cell_at_any_rate) {
    Rig *rig = rig_create(rig_unlimited());
    Client *admin = rig_admin(rig);
    for (int cells = 3; cells < 60; cells++) {
        assert_acked(client_ask(admin, "'type':'configure','budget_cells':%d,'budget_refill_ms':%d",
                                cells, 7777777 * cells));
        Client *guest = rig_guest(rig);
        assert_int_equal(budget_in(draw_row(guest, 2 * cells, cells / 3)), cells - cells / 3);
        assert_int_equal(budget_in(draw_row(guest, 2 * cells + 1, cells - cells / 3)), 0);
    }
    rig_destroy(rig);
}

TEST(it_binds_everyone_below_owner_and_the_largest_edit_only_guests) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    Client *guest = rig_guest(rig);
    assert_null(field_of(client_ask(guest, "'type':'budget'"), "budget"));
    assert_null(field_of(draw_row(guest, 0, 500), "budget"));

    configure(admin, BUDGET ",'max_edit_cells':10");
    assert_refused(draw_row(guest, 1, 11), "too_large", "largest edit");
    assert_refused(erase_all(guest), "too_large", "largest edit");
    assert_int_equal(budget_in(draw_row(guest, 1, 10)), 90);
    assert_int_equal(budget_in(draw_row(guest, 1, 20)), 80);
    assert_int_equal(budget_in(draw_row(invite_editor(admin), 2, 60)), 40);

    const cJSON *invite = client_ask(admin, "'type':'invite','role':'owner'");
    const cJSON *ack = draw_row(visit(rig, NULL, json_text(invite, "token")), 3, 500);
    assert_acked(ack);
    assert_null(field_of(ack, "budget"));
    rig_destroy(rig);
}

TEST(an_edit_costs_the_same_anywhere_and_an_erase_only_what_it_kills) {
    Rig *rig = create_with(BUDGET);
    for (int at = -67; at < 70; at += 5) {
        Client *guest = rig_guest(rig);
        assert_int_equal(
            budget_in(client_ask(guest, "'type':'paste','x':%d,'y':%d" GLIDER, at, at)), 95);
        assert_int_equal(budget_in(erase_all(guest)), 90);
        assert_int_equal(budget_in(erase_all(guest)), 90);
    }
    rig_destroy(rig);
}

TEST(a_mistake_can_be_taken_back_for_nothing_but_is_paid_for_again_if_it_returns) {
    Rig *rig = create_with(BUDGET);
    Client *guest = in_color(rig_guest(rig), 1);
    assert_int_equal(budget_in(draw_row(guest, 0, 50)), 50);
    assert_int_equal(budget_in(client_ask(guest, "'type':'undo'")), 50);
    assert_int_equal(budget_in(client_ask(guest, "'type':'redo'")), 0);
    assert_int_equal(budget_in(client_ask(guest, "'type':'undo'")), 0);
    assert_refused(client_ask(guest, "'type':'redo'"), "rate_limited", "budget");
    assert_int_equal(count_color(guest, 1), 0);
    rig_destroy(rig);
}

TEST(a_reinstated_edit_costs_what_it_changes_at_its_own_moment) {
    Rig *rig = create_with(BUDGET);
    Client *admin = rig_admin(rig);
    Client *guest = in_color(rig_guest(rig), 1);
    assert_acked(draw_row(guest, 0, 10));
    assert_int_equal(budget_in(draw_row(guest, 0, 40)), 60);
    assert_acked(client_ask(admin, "'type':'step','generations':5"));
    for (int left = 60; left > 0; left -= 30) {
        assert_int_equal(budget_in(client_ask(guest, "'type':'retract'")), left);
        assert_int_equal(budget_in(client_ask(guest, "'type':'reinstate'")), left - 30);
    }
    assert_int_equal(budget_in(client_ask(guest, "'type':'retract'")), 0);
    int64_t population = count_color(guest, 1);
    assert_refused(client_ask(guest, "'type':'reinstate'"), "rate_limited", "budget");
    configure(admin, "'budget_cells':0,'max_edit_cells':29");
    assert_refused(client_ask(guest, "'type':'reinstate'"), "too_large", "largest edit");
    assert_int_equal(count_color(guest, 1), population);
    rig_destroy(rig);
}

TEST(a_timed_paste_pays_when_it_lands) {
    Rig *rig = create_with("'budget_cells':7,'budget_refill_ms':360000000");
    Client *guest = rig_guest(rig);
    assert_acked(client_ask(rig_admin(rig), "'type':'start'"));
    int64_t first = client_post(guest, "'type':'paste','x':0,'y':0,'at_generation':8" GLIDER);
    int64_t second = client_post(guest, "'type':'paste','x':50,'y':0,'at_generation':9" GLIDER);
    assert_int_equal(budget_of(guest), 7);
    rig_run(rig, 5 * SECOND_NS);
    assert_int_equal(budget_in(client_find_reply(guest, first)), 2);
    assert_refused(client_find_reply(guest, second), "rate_limited", "budget");
    rig_destroy(rig);
}

TEST(an_unexpanded_pattern_costs_its_cells_and_not_its_nodes) {
    Rig *rig = create_with("'budget_cells':10000000,'budget_refill_ms':600000000");
    Client *guest = in_color(rig_guest(rig), 1);
    assert_refused(paste_lattice(guest, 26, 0, 0), "too_large", "budget");
    assert_acked(draw_row(guest, 0, 20));                       // of which 3 are the lattice's
    assert_acked(draw_row(in_color(rig_guest(rig), 2), 8, 20)); // and 3 more get another colour
    int64_t before = budget_of(guest);
    assert_int_equal(before - budget_in(paste_lattice(guest, 14, 0, 0)), 2048 * 2048 - 3);
    assert_outcome(client_ask(guest, "'type':'undo'"), "conflict"); // so it was not expanded
    rig_destroy(rig);
}

// Newcomers from that address spend all that they can. Returns how much that is.
static int drain(Rig *rig, const char *board, Address address, int *y) {
    int spent = 0;
    for (int i = 0; i < 12; i++) {
        address.bytes[15] += address.bytes[0] != 0; // within an IPv6 /64
        Client *guest = visit_from(rig, board, address);
        if (i % 2)
            assert_acked(client_ask(guest, "'type':'hello','key':'key %d'", *y));
        int left = (int)budget_of(guest);
        const cJSON *reply = draw_row(guest, (*y)++, 100);
        if (left == 100)
            assert_acked(reply);
        else
            assert_refused(reply, "rate_limited", "from your address");
        spent += left == 100 ? 100 : 0;
        client_disconnect(guest);
    }
    return spent;
}

TEST(an_address_has_a_few_budgets_however_many_players_it_makes) {
    Rig *rig = create_with(BUDGET);
    int y = 0;
    assert_int_equal(drain(rig, NULL, HOME, &y), ADDRESS_RATE_FACTOR * 100);
    assert_int_equal(drain(rig, NULL, (Address){{0x20, 0x01, 0x0d, 0xb8}}, &y),
                     ADDRESS_RATE_FACTOR * 100);
    rig_run(rig, 40 * CELL_NS);
    assert_int_equal(drain(rig, NULL, HOME, &y), ADDRESS_RATE_FACTOR * 40);

    // Nor does a player gain by coming back, from anywhere.
    for (int left = 100; left > 0; left -= 50) {
        Client *guest = rig_guest(rig);
        assert_acked(client_ask(guest, "'type':'hello','key':'mine'"));
        assert_int_equal(budget_in(draw_row(guest, y++, 50)), left - 50);
        client_disconnect(guest);
    }
    rig_destroy(rig);
}

TEST(each_board_has_its_own_budgets_and_an_address_gains_nothing_by_its_sleep) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    configure(admin, BUDGET);
    Client *owner = visit(rig, "club", make_board(admin, "club", ""));
    configure(owner, BUDGET);
    client_disconnect(owner);
    int y = 0;
    assert_int_equal(drain(rig, NULL, HOME, &y), ADDRESS_RATE_FACTOR * 100);
    assert_int_equal(drain(rig, "club", HOME, &y), ADDRESS_RATE_FACTOR * 100);
    rig_run(rig, CELL_NS);
    assert_int_equal(metric_of(rig, "boards_loaded"), 0);
    assert_int_equal(budget_of(visit_from(rig, "club", HOME)), ADDRESS_RATE_FACTOR);
    end_site(rig, config);
}

TEST(addresses_past_the_room_for_them_share_one_account_until_others_are_forgotten) {
    Rig *rig = rig_create(rig_unlimited());
    BoardPayer payer = {"club", .rate = {1, 10}};
    for (int i = 0; i < MAX_METERED_ACCOUNTS; i++) {
        payer.address = rig_address(i);
        if (limiter_check_budget(rig->limiter, payer, 1, &(Error){0}))
            limiter_charge_budget(rig->limiter, payer, 1);
    }
    payer.address = rig_address(MAX_METERED_ACCOUNTS);
    assert_int_equal(limiter_budget_left(rig->limiter, payer), 0);
    assert_int_equal(limiter_budget_left(rig->limiter, (BoardPayer){"", HOME, payer.rate, NULL}),
                     10);

    rig_run(rig, 60 * SECOND_NS);
    for (int i = 0; i < 2 * MAX_METERED_ACCOUNTS; i++)
        limiter_budget_left(rig->limiter, payer);
    limiter_charge_budget(rig->limiter, payer, 50);
    payer.address = rig_address(MAX_METERED_ACCOUNTS + 1);
    assert_int_equal(limiter_budget_left(rig->limiter, payer), 10);
    rig_destroy(rig);
}

TEST(a_new_budget_begins_full_and_other_settings_leave_it_alone) {
    Rig *rig = create_with(BUDGET);
    Client *admin = rig_admin(rig);
    Client *guest = rig_guest(rig);
    assert_int_equal(budget_in(draw_row(guest, 0, 100)), 0);
    configure(admin, BUDGET ",'max_edit_cells':50");
    assert_int_equal(budget_of(guest), 0);
    configure(admin, "'budget_cells':20,'budget_refill_ms':20000");
    assert_int_equal(budget_in(draw_row(guest, 1, 20)), 0);
    rig_run(rig, 5 * SECOND_NS);
    assert_int_equal(budget_of(guest), 5);
    rig_destroy(rig);
}

TEST(what_the_disk_refuses_is_given_back) {
    Disk *disk = disk_install();
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    configure(rig_admin(rig), "'budget_cells':5000000,'budget_refill_ms':600000000");
    Client *guest = rig_guest(rig);
    assert_acked(draw_row(guest, -9, 1000));
    assert_acked(client_ask(guest, "'type':'retract'"));
    int64_t before = budget_of(guest);

    disk_fill(disk);
    int64_t first = client_post(guest, "'type':'paste','x':0,'y':0,'pattern':'1000o!'");
    assert_outcome(draw_row(guest, 1, 1000), "storage");
    assert_outcome(client_find_reply(guest, first), "storage");
    assert_outcome(client_ask(guest, "'type':'reinstate'"), "storage");
    assert_outcome(paste_lattice(guest, 14, 0, 0), "storage");
    disk_make_room(disk);
    assert_in_range(budget_of(guest), before, before + 100); // it refills a little meanwhile
    end_site(rig, config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_budget_is_spent_to_the_cell_and_comes_back_with_time),
        cmocka_unit_test(rounding_loses_no_cell_at_any_rate),
        cmocka_unit_test(it_binds_everyone_below_owner_and_the_largest_edit_only_guests),
        cmocka_unit_test(an_edit_costs_the_same_anywhere_and_an_erase_only_what_it_kills),
        cmocka_unit_test(
            a_mistake_can_be_taken_back_for_nothing_but_is_paid_for_again_if_it_returns),
        cmocka_unit_test(a_reinstated_edit_costs_what_it_changes_at_its_own_moment),
        cmocka_unit_test(a_timed_paste_pays_when_it_lands),
        cmocka_unit_test(an_unexpanded_pattern_costs_its_cells_and_not_its_nodes),
        cmocka_unit_test(an_address_has_a_few_budgets_however_many_players_it_makes),
        cmocka_unit_test(each_board_has_its_own_budgets_and_an_address_gains_nothing_by_its_sleep),
        cmocka_unit_test(
            addresses_past_the_room_for_them_share_one_account_until_others_are_forgotten),
        cmocka_unit_test(a_new_budget_begins_full_and_other_settings_leave_it_alone),
        cmocka_unit_test(what_the_disk_refuses_is_given_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
