// A seeded simulation: clients join, pan, stall, edit and leave at random on a running board, whose
// game is sometimes replaced. Now and then all is stopped, and every client must catch up. At the
// end, all that they were shown is audited.
//
// With relays, the wire loses, repeats and delays packets, and relays are paused and cut off.
#include "audit.h"
#include "room_test.h"

#include "base/random.h"

enum {
    SEEDS = 6,
    ROUNDS = 6,
    ACTIONS_PER_ROUND = 120,
    CLIENTS = 12,
    RELAYS = 3,
    REACH = 600, // of edits and views, so that they cross zones
};

typedef struct Simulation {
    Random random;
    Rig *rig;
    Audit *audit;
    Client *admin; // at the server itself
    Client *clients[CLIENTS];
    Rect views[CLIENTS]; // as last asked
} Simulation;

static int64_t roll(Simulation *sim, int64_t low, int64_t high) {
    return random_between(&sim->random, low, high);
}

// Clients

static Gateway *choose_entrance(Simulation *sim) {
    Rig *rig = sim->rig;
    Gateway *relay = rig->wire ? rig->relays[roll(sim, 0, RELAYS - 1)].gateway : NULL;
    return relay && gateway_is_reachable(relay) ? relay : rig->gateway;
}

static void join(Simulation *sim, int index) {
    sim->rig->entrance = choose_entrance(sim);
    Client *client = sim->clients[index] = rig_guest(sim->rig);
    audit_follow(sim->audit, client);
    client->reports_drawn = true;
    client->bytes_per_second = index % 3 == 0 ? 40000 : 0;
    client_send(client, "'type':'hello','color':%d", index + 1);
    sim->views[index] = (Rect){0};
}

static void pan(Simulation *sim, int index) {
    static const char *const manners[] = {
        "",
        "",
        ",'encoding':'packed'",
        ",'encoding':'packed','paced':true",
        ",'encoding':'packed','paced':true,'presence':true",
        ",'encoding':'packed','level':2",
    };
    // Mostly a client keeps its manner, so that pans come as diffs.
    int64_t manner = roll(sim, 0, 4) ? index % 6 : roll(sim, 0, 5);
    Rect view = {roll(sim, -REACH, 0), roll(sim, -REACH, 0), roll(sim, 0, 9) * 100,
                 roll(sim, 1, 900)};
    sim->views[index] = view;
    client_post(sim->clients[index],
                "'type':'pan','x':%" PRId64 ",'y':%" PRId64 ",'w':%" PRId64 ",'h':%" PRId64 "%s",
                view.x, view.y, view.w, view.h, manners[manner]);
    audit_note_pan(sim->audit, sim->clients[index], view);
}

static void edit(Simulation *sim, int index, int color) {
    int64_t reach = roll(sim, 0, 1) ? REACH : 30; // near the origin, colours mix
    Point at = {roll(sim, -reach, reach), roll(sim, -reach, reach)};
    if (sim->clients[index]->player) // by which the journal knows it
        audit_edit(sim->audit, sim->clients[index], at, color);
}

static bool is_answered(const Client *client) {
    return client_count_messages(client, "ack") == client->last_id;
}

static void act(Simulation *sim) {
    int index = (int)roll(sim, 0, CLIENTS - 1);
    Client *client = sim->clients[index];
    int64_t choice = roll(sim, 0, 99);
    if (!client->connection) {
        join(sim, index);
    } else if (choice < 35) {
        pan(sim, index);
    } else if (choice < 70) {
        edit(sim, index, choice < 65 ? index + 1 : CELL_DEAD);
    } else if (choice < 88) {
        client->stalled = !client->stalled;
    } else if (choice < 96) {
        client_send(client, "'type':'presence','cursor':[%" PRId64 ",0]", choice);
    } else if (is_answered(client)) {
        client_disconnect(client);
        join(sim, index);
    }
    rig_run(sim->rig, roll(sim, 0, 60) * MILLISECOND_NS);
}

// The wire

static void spoil_wire(Simulation *sim) {
    WireFaults *faults = wire_faults(sim->rig->wire);
    faults->loss_percent = (int)roll(sim, 0, 20);
    faults->repeat_percent = (int)roll(sim, 0, 10);
    faults->max_delay_ns = roll(sim, 0, 40) * MILLISECOND_NS;
}

static void disturb_relay(Simulation *sim) {
    WireFaults *faults = wire_faults(sim->rig->wire);
    int64_t address = roll(sim, 1, RELAYS);
    bool *fault = roll(sim, 0, 1) ? &faults->is_paused[address] : &faults->is_cut_off[address];
    int64_t choice = roll(sim, 0, 99);
    if (choice < 30)
        *fault = choice < 5;
    else if (*fault && choice < 35)
        rig_run(sim->rig, LINK_SILENCE_NS);
}

static void revive_relays(Simulation *sim) {
    WireFaults *faults = wire_faults(sim->rig->wire);
    memset(faults->is_paused, 0, sizeof faults->is_paused);
    memset(faults->is_cut_off, 0, sizeof faults->is_cut_off);
}

// The board

// The server hears no relay meanwhile, so that no edit comes between the journal and the clear.
static void begin_new_game(Simulation *sim) {
    Wire *wire = sim->rig->wire;
    if (wire)
        wire_faults(wire)->is_paused[SERVER_ADDRESS] = true;
    audit_end_game(sim->audit, sim->admin);
    assert_acked(client_ask(sim->admin, "'type':'clear'"));
    client_send(sim->admin, "'type':'start'");
    if (wire)
        wire_faults(wire)->is_paused[SERVER_ADDRESS] = false;
}

static void stop_and_catch_up(Simulation *sim) {
    assert_acked(client_ask(sim->admin, "'type':'stop'"));
    for (int i = 0; i < CLIENTS; i++)
        sim->clients[i]->stalled = false;
    for (int i = 0; i < CLIENTS; i++)
        client_ask(sim->clients[i], "'type':'sync'"); // after which no edit is on its way
    for (int i = 0; i < CLIENTS; i++) {
        Client *client = sim->clients[i];
        audit_sync(sim->audit, client);
        if (client->connection && !is_answered(client))
            rig_run(sim->rig, 5 * SECOND_NS);
        assert_true(!client->connection || is_answered(client));
        assert_true(!client->connection || rect_is_empty(sim->views[i]) ||
                    rect_has_rect(client->screen.view, sim->views[i]));
        assert_true(!client->close_code || client->gateway != sim->rig->gateway);
    }
}

static void play_round(Simulation *sim, int round) {
    bool has_relays = sim->rig->wire;
    if (has_relays)
        spoil_wire(sim);
    client_send(sim->admin, "'type':'speed','interval_ms':%" PRId64, roll(sim, 10, 150));
    if (round % 3 != 2)
        client_send(sim->admin, "'type':'start'");
    for (int action = 0; action < ACTIONS_PER_ROUND; action++) {
        act(sim);
        if (has_relays)
            disturb_relay(sim);
        if (round == ROUNDS / 2 && action == ACTIONS_PER_ROUND / 2)
            begin_new_game(sim);
    }
    if (has_relays)
        revive_relays(sim);
    if (round % 3 == 2) // those who are stalled now fall too far behind for a diff
        rig_run(sim->rig, MAX_DIFF_AGE_NS + 2 * SECOND_NS);
    stop_and_catch_up(sim);
}

// Returns how many edits were lost with their connections.
static size_t simulate(uint64_t seed, size_t relay_count) {
    RigConfig config = rig_unlimited();
    config.max_bandwidth = seed % 2 ? 400000 : 0;
    config.relay_count = relay_count;
    config.wire_seed = seed << 32;
    Simulation sim = {.random = {seed}, .rig = rig_create(config), .audit = audit_create(seed)};
    sim.rig->entrance = sim.rig->gateway;
    sim.admin = rig_admin(sim.rig);
    for (int i = 0; i < CLIENTS; i++)
        join(&sim, i);
    for (int round = 0; round < ROUNDS; round++)
        play_round(&sim, round);

    audit_end_game(sim.audit, sim.admin);
    size_t unanswered = audit_check(sim.audit);
    audit_destroy(sim.audit);
    rig_destroy(sim.rig);
    return unanswered;
}

TEST(every_client_is_shown_the_servers_board) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        simulate(seed, 0);
}

TEST(so_is_every_client_of_a_relay_on_a_bad_wire) {
    size_t unanswered = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        unanswered += simulate(seed, RELAYS);
    assert_true(unanswered > 0); // or else the faults were too mild to break a link
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_client_is_shown_the_servers_board),
        cmocka_unit_test(so_is_every_client_of_a_relay_on_a_bad_wire),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
