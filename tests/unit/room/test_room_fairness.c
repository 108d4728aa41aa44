// One address cannot use up what all share, and a class behind one address is not hindered.
#include "room_test.h"

#define HOG rig_address(1)

static Client *connect_as(Rig *rig, Address address, int color) {
    Client *client = rig_connect(rig, address);
    assert_acked(client_ask(client, "'type':'hello','color':%d", color));
    return client;
}

static bool is_acked(const cJSON *reply) {
    return strcmp(outcome_of(reply), "ack") == 0;
}

// Forty columns of two colours, each as tall as a chunk, which are costly to store for their cells.
static void draw_columns(Rig *rig) {
    for (int color = 1; color <= 2; color++) {
        Client *admin = rig_admin(rig);
        assert_acked(client_ask(admin, "'type':'hello','color':%d", 5 * color));
        for (int i = 0; i < 40; i++)
            assert_acked(client_ask(admin, "'type':'fill','x':%d,'y':%d,'w':1,'h':32,'density':100",
                                    64 * i + 9, 32 * (color - 1)));
    }
}

// Five connections of one address move the columns to and fro, as fast as the rate of editing lets
// them. Returns how many moves were acked.
static int move_columns(Rig *rig, int dx, int seconds) {
    Client *movers[5];
    for (size_t i = 0; i < ARRAY_LENGTH(movers); i++)
        movers[i] = rig_connect(rig, HOG);
    int moves = 0;
    for (int turn = 0; turn < seconds * 15; turn++) {
        moves += is_acked(client_ask(movers[turn % 5],
                                     "'type':'move','x':0,'y':0,'w':2560,'h':64,'dx':%d,'dy':0",
                                     moves % 2 ? -dx : dx));
        rig_run(rig, SECOND_NS / 15);
    }
    return moves;
}

static Rig *create_with_history(size_t max_history_bytes) {
    RigConfig config = rig_defaults();
    config.board.max_history_bytes = max_history_bytes;
    Rig *rig = rig_create(config);
    draw_columns(rig);
    return rig;
}

TEST(an_edit_that_changes_nothing_stores_no_cells) {
    Rig *rig = create_with_history(GIB);
    int64_t before = metric_of(rig, "store_bytes");
    assert_int_equal(move_columns(rig, 0, 10), 150);
    assert_in_range(metric_of(rig, "store_bytes") - before, 0, 150 * KIB);
    rig_destroy(rig);
}

TEST(one_address_cannot_push_the_evidence_out_of_the_history) {
    Rig *rig = create_with_history(8 * MIB);
    Client *admin = rig->clients[0];
    Client *vandal = rig_connect(rig, HOG);
    assert_acked(client_ask(vandal, "'type':'toggle','x':-9,'y':0"));
    assert_in_range(move_columns(rig, 1, 60), 10, 100);

    const cJSON *refusal = client_find_last(rig->clients[rig->client_count - 1], "error");
    assert_contains(json_text(refusal, "message"), "history");
    assert_acked(client_ask(rig_guest(rig), "'type':'fill','x':0,'y':99,'w':300,'h':300"));
    assert_acked(client_ask(admin, "'type':'revert','players':[%" PRId64 "]", vandal->player));
    rig_destroy(rig);
}

TEST(thirty_people_at_one_address_draw_for_minutes_even_on_a_small_server) {
    RigConfig config = rig_defaults();
    config.board.max_history_bytes = 16 * MIB;
    config.board.max_memory_bytes = 64 * MIB;
    Rig *rig = rig_create(config);
    for (int i = 0; i < 30; i++)
        connect_as(rig, HOG, i % 15 + 1)->ignores_messages = true;
    for (int stroke = 0; stroke < 3 * 120; stroke++) {
        for (int i = 0; i < 30; i++)
            client_send(rig->clients[i], "'type':'paste','pattern':'3o$2bo$bo!','x':%d,'y':%d",
                        stroke % 40 * 20 + i, stroke / 40 * 90 + 3 * i);
        rig_run(rig, SECOND_NS / 3);
    }
    assert_int_equal(metric_of(rig, "refusals_total{code=\"rate_limited\"}"), 0);
    assert_int_equal(metric_of(rig, "refusals_total{code=\"too_large\"}"), 0);
    rig_destroy(rig);
}

// A block in each of that many chunks across and down, from (0,0).
static void load_blocks(Client *admin, int across) {
    Buffer rle = {0};
    for (int i = 0; i < 2 * across * across; i++)
        buffer_append_text(&rle, (i + 1) % across ? "2o62b" : i / across % 2 ? "2o63$" : "2o$");
    assert_acked(client_ask(admin, "'type':'load','pattern':'#CXRLE Pos=9,9\\n%s!'", rle.data));
    buffer_free(&rle);
}

// To one of the 64 squares of 4096 x 4096 cells that the blocks fill.
static int64_t pan_to_square(Client *client, int square) {
    return client_post(client, "'type':'pan','encoding':'packed','x':%d,'y':%d,'w':4096,'h':4096",
                       square % 8 * 4096, square / 8 * 4096);
}

TEST(neither_by_panning_nor_by_numbers_can_one_address_take_all_that_may_be_watched) {
    RigConfig config = rig_defaults();
    config.board.max_memory_bytes = GIB;
    config.max_bandwidth = 0;
    Rig *rig = rig_create(config);
    load_blocks(rig_admin(rig), 512);
    Client *other = rig_guest(rig);

    Client *panner = rig_connect(rig, HOG);
    panner->ignores_messages = true;
    for (int square = 0; square < 64; square++) {
        pan_to_square(panner, square);
        rig_run(rig, 70 * MILLISECOND_NS);
    }
    assert_acked(client_ask(other, "'type':'pan','x':0,'y':0,'w':1024,'h':1024"));
    assert_in_range(metric_of(rig, "watched_chunks"), 4096, 100000);

    for (int square = 0; square < 64; square++) {
        Client *viewer = rig_connect(rig, HOG);
        viewer->ignores_messages = true;
        pan_to_square(viewer, square);
    }
    rig_run(rig, SECOND_NS);
    assert_acked(client_ask(other, "'type':'pan','x':64,'y':0,'w':1024,'h':1024"));
    rig_destroy(rig);
}

TEST(one_address_cannot_take_all_the_long_and_thin_views) {
    const char *thin = "'type':'pan','encoding':'packed','x':0,'y':0,'w':262144,'h':64";
    Rig *rig = rig_create(rig_defaults());
    for (int i = 0; i < 8; i++)
        client_ask(rig_connect(rig, HOG), "%s", thin);
    assert_acked(client_ask(rig_guest(rig), "%s", thin));
    rig_destroy(rig);
}

TEST(however_low_the_cell_rate_a_toggle_can_be_saved_up_for) {
    RigConfig config = rig_defaults();
    config.limits.cell_rate = 1;
    Rig *rig = rig_create(config);
    Client *client = rig_guest(rig);
    assert_acked(client_ask(client, "'type':'toggle','x':0,'y':0"));
    const cJSON *refusal = client_ask(client, "'type':'toggle','x':0,'y':0");
    assert_in_range(json_integer(refusal, "retry_ms"), 64900, 65000);
    rig_run(rig, json_integer(refusal, "retry_ms") * MILLISECOND_NS);
    assert_acked(client_ask(client, "'type':'toggle','x':0,'y':0"));
    rig_destroy(rig);
}

TEST(whichever_rate_refuses_a_request_it_passes_after_retry_ms) {
    static const char *const requests[] = {
        "'type':'sync'",
        "'type':'chat','text':'hi'",
        "'type':'auth','token':'guess'",
        "'type':'fill','x':0,'y':0,'w':300,'h':300",
        "'type':'parse','pattern':'99999999o!'",
    };
    Rig *rig = rig_create(rig_defaults());
    for (size_t i = 0; i < ARRAY_LENGTH(requests); i++) {
        Client *client = rig_guest(rig);
        const cJSON *reply;
        do
            reply = client_ask(client, "%s", requests[i]);
        while (strcmp(outcome_of(reply), "rate_limited") != 0);
        assert_true(json_integer(reply, "retry_ms") > 0);
        rig_run(rig, json_integer(reply, "retry_ms") * MILLISECOND_NS);
        assert_string_not_equal(outcome_of(client_ask(client, "%s", requests[i])), "rate_limited");
    }
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_that_changes_nothing_stores_no_cells),
        cmocka_unit_test(one_address_cannot_push_the_evidence_out_of_the_history),
        cmocka_unit_test(thirty_people_at_one_address_draw_for_minutes_even_on_a_small_server),
        cmocka_unit_test(
            neither_by_panning_nor_by_numbers_can_one_address_take_all_that_may_be_watched),
        cmocka_unit_test(one_address_cannot_take_all_the_long_and_thin_views),
        cmocka_unit_test(however_low_the_cell_rate_a_toggle_can_be_saved_up_for),
        cmocka_unit_test(whichever_rate_refuses_a_request_it_passes_after_retry_ms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
