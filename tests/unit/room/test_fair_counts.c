// Random edits, whose cost and whose victims are compared with the world before and after.
#include "fair_test.h"

#include "base/random.h"

// Edits stay within this square around the origin, which meets sixteen chunks.
enum {
    SIDE = 200,
    PLAYERS = 3,
    EDITS = 300
};

// Of each cell: 0 if it is dead, else 16 times its state, plus its colour.
typedef struct Cells {
    int at[SIDE * SIDE];
} Cells;

// From the snapshot that a newcomer gets.
static void read_cells(Rig *rig, Cells *cells) {
    Client *viewer = rig_guest(rig);
    assert_acked(client_ask(viewer, "'type':'pan','x':%d,'y':%d,'w':%d,'h':%d", -SIDE / 2,
                            -SIDE / 2, SIDE, SIDE));
    *cells = (Cells){0};
    for (const cJSON *cell = field_of(viewer->last_frame, "cells")->child; cell;
         cell = cell->next) {
        const cJSON *x = cell->child;
        const cJSON *color = x->next->next;
        cells->at[(x->next->valueint + SIDE / 2) * SIDE + x->valueint + SIDE / 2] =
            COLOR_COUNT * (color->next ? color->next->valueint : 1) + color->valueint;
    }
    client_disconnect(viewer);
    cJSON_Delete(viewer->last_frame);
    viewer->last_frame = NULL;
}

static int between(Random *random, int low, int high) {
    return low + (int)(random_next(random) % (uint64_t)(high - low + 1));
}

// Some cells come twice, and in more than one list.
static void add_list(Buffer *request, Random *random, const char *name, Point near, int states) {
    buffer_printf(request, ",'%s':[", name);
    for (int left = between(random, 1, 12); left > 0; left--) {
        buffer_printf(request, "[%d,%d", (int)near.x + between(random, 0, 4),
                      (int)near.y + between(random, 0, 4));
        if (states)
            buffer_printf(request, ",%d", between(random, 2, states - 1));
        buffer_append_text(request, left > 1 ? "]," : "]]");
    }
}

static void write_edit(Buffer *request, Random *random, int states) {
    static const char *const types[] = {"toggle", "set",  "paste", "erase", "fill",
                                        "move",   "move", "undo",  "redo"};
    const char *type = types[between(random, 0, ARRAY_LENGTH(types) - 1)];
    Point at = {64 * between(random, -1, 0) + between(random, -12, 4), between(random, -12, 4)};
    buffer_printf(request, "'type':'%s','x':%d,'y':%d", type, (int)at.x, (int)at.y);
    buffer_printf(request, ",'w':%d,'h':%d", between(random, 1, 70), between(random, 1, 12));
    buffer_printf(request, ",'dx':%d,'dy':%d", between(random, -3, 3), between(random, -3, 3));
    buffer_append_text(request, ",'pattern':'9o$2ob3o2$o3b5o!'");
    add_list(request, random, "dead", at, 0);
    add_list(request, random, "alive", at, 0);
    if (states > 2)
        add_list(request, random, "dying", at, states);
}

static void compare(uint64_t seed, int states, bool is_protected) {
    Random random = {seed};
    Rig *rig = rig_create(rig_unlimited());
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, "'type':'clear','rule':'23/3/%d'", states));
    configure(admin, "'budget_cells':20000,'budget_refill_ms':6e8");
    configure(admin, is_protected ? "'protect_colors':true" : "'protect_colors':false");
    Client *players[PLAYERS];
    for (int i = 0; i < PLAYERS; i++)
        players[i] = in_color(rig_guest(rig), 5 + i);

    Cells *before = memory_alloc(sizeof *before);
    Cells *after = memory_alloc(sizeof *after);
    int effective = 0;
    for (int i = 0; i < EDITS; i++) {
        int player = between(&random, 0, PLAYERS - 1);
        Buffer request = {0};
        write_edit(&request, &random, states);
        int64_t budget = budget_of(players[player]);
        client_ask(players[player], "%s", request.data);
        int64_t cost = budget - budget_of(players[player]);

        read_cells(rig, after);
        int64_t changed = 0;
        bool harms = false;
        for (int cell = 0; cell < SIDE * SIDE; cell++) {
            int was = before->at[cell];
            changed += was != after->at[cell];
            harms |= was != after->at[cell] && was && was % COLOR_COUNT != 5 + player;
        }
        if (cost != (strstr(request.data, "'undo'") ? 0 : changed) || (harms && is_protected))
            fail_msg("seed %" PRIu64 ": {%s} cost %" PRId64 " and changed %" PRId64 "%s", seed,
                     request.data, cost, changed, harms ? ", of other colours too" : "");
        effective += changed > 0;
        *before = *after;
        buffer_free(&request);
    }
    assert_true(effective > EDITS / 5);
    free(before);
    free(after);
    rig_destroy(rig);
}

TEST(an_edit_costs_the_cells_that_differ_afterwards) {
    for (uint64_t seed = 1; seed <= 4; seed++)
        compare(seed, seed % 2 ? 2 : 6, false);
}

TEST(no_edit_changes_a_protected_cell) {
    for (uint64_t seed = 5; seed <= 8; seed++)
        compare(seed, seed % 2 ? 2 : 6, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_costs_the_cells_that_differ_afterwards),
        cmocka_unit_test(no_edit_changes_a_protected_cell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
