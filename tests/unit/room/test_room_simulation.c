// A seeded simulation: clients join, pan, stall, edit and leave at random on a running board. Now
// and then all is stopped, and every client must hold what a replay of the acked edits gives.
#include "room_test.h"

#include "base/random.h"

enum {
    SEEDS = 6,
    ROUNDS = 6,
    ACTIONS_PER_ROUND = 120,
    CLIENTS = 12,
    REACH = 600, // of edits and views, so that they cross zones
    MAX_EDITS = ROUNDS * ACTIONS_PER_ROUND,
};

typedef struct Edit {
    Client *client;
    int64_t id;
    Point at;
    int color; // of a methuselah, or CELL_DEAD to erase a square
    int64_t seq, generation;
} Edit;

typedef struct Simulation {
    Random random;
    Rig *rig;
    Client *admin;
    Client *clients[CLIENTS];
    Rect views[CLIENTS]; // as last asked
    Edit edits[MAX_EDITS];
    size_t edit_count;
    World *model;
} Simulation;

static const Point R_PENTOMINO[] = {{1, 0}, {2, 0}, {0, 1}, {1, 1}, {1, 2}};
static const int64_t ERASED_SIDE = 300;

static int64_t roll(Simulation *sim, int64_t low, int64_t high) {
    return random_between(&sim->random, low, high);
}

static void join(Simulation *sim, int index) {
    Client *client = sim->clients[index] = rig_guest(sim->rig);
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
}

static void edit(Simulation *sim, int index, int color) {
    Edit *made = &sim->edits[sim->edit_count++];
    *made = (Edit){.client = sim->clients[index], .color = color};
    int64_t reach = roll(sim, 0, 1) ? REACH : 30; // near the origin, colours mix
    made->at = (Point){roll(sim, -reach, reach), roll(sim, -reach, reach)};
    made->id = client_post(made->client,
                           "'type':'%s','pattern':'b2o$2o$bo!','x':%" PRId64 ",'y':%" PRId64
                           ",'w':%" PRId64 ",'h':%" PRId64,
                           color == CELL_DEAD ? "erase" : "paste", made->at.x, made->at.y,
                           ERASED_SIDE, ERASED_SIDE);
}

static bool is_answered(const Client *client) {
    return client_count_messages(client, "ack") == client->last_id;
}

static void act(Simulation *sim) {
    int index = (int)roll(sim, 0, CLIENTS - 1);
    Client *client = sim->clients[index];
    int64_t choice = roll(sim, 0, 99);
    if (choice < 35) {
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

static int compare_seqs(const void *a, const void *b) {
    return (int)(((const Edit *)a)->seq - ((const Edit *)b)->seq);
}

static void replay_edits(Simulation *sim, int64_t generation) {
    Edit *end = sim->edits + sim->edit_count;
    for (Edit *made = sim->edits; made < end; made++) {
        const cJSON *ack = client_find_reply(made->client, made->id);
        made->seq = json_integer(ack, "seq");
        made->generation = json_integer(ack, "generation");
    }
    qsort(sim->edits, sim->edit_count, sizeof(Edit), compare_seqs);
    for (const Edit *made = sim->edits; made < end; made++) {
        world_step(sim->model, made->generation - world_generation(sim->model));
        Point at = made->at;
        if (made->color == CELL_DEAD)
            world_erase(sim->model, (Rect){at.x, at.y, ERASED_SIDE, ERASED_SIDE});
        for (size_t i = 0; made->color != CELL_DEAD && i < ARRAY_LENGTH(R_PENTOMINO); i++)
            world_set(sim->model, (Point){at.x + R_PENTOMINO[i].x, at.y + R_PENTOMINO[i].y},
                      made->color);
    }
    world_step(sim->model, generation - world_generation(sim->model));
    sim->edit_count = 0;
}

static void stop_and_compare(Simulation *sim, uint64_t seed) {
    int64_t generation = json_integer(client_ask(sim->admin, "'type':'stop'"), "generation");
    for (int i = 0; i < CLIENTS; i++)
        sim->clients[i]->stalled = false;
    for (int i = 0; i < CLIENTS; i++) {
        assert_acked(client_ask(sim->clients[i], "'type':'sync'"));
        if (!is_answered(sim->clients[i]))
            rig_run(sim->rig, 5 * SECOND_NS);
        if (!is_answered(sim->clients[i]))
            fail_msg("seed %" PRIu64 ": client %d has not had one ack a request", seed, i);
    }
    replay_edits(sim, generation);
    for (int i = 0; i < CLIENTS; i++) {
        const Screen *screen = &sim->clients[i]->screen;
        if (!rect_is_empty(sim->views[i]) &&
            !(rect_has_rect(screen->view, sim->views[i]) && screen_shows(screen, sim->model)))
            fail_msg("seed %" PRIu64 ": client %d does not hold the board", seed, i);
    }
}

static void simulate(uint64_t seed) {
    RigConfig config = rig_unlimited();
    config.max_bandwidth = seed % 2 ? 400000 : 0;
    Rule life = rule_life();
    Simulation sim = {.random = {seed}, .rig = rig_create(config)};
    sim.model = world_create(&(WorldConfig){0}, &life, 0);
    sim.admin = rig_admin(sim.rig);
    for (int i = 0; i < CLIENTS; i++)
        join(&sim, i);

    for (int round = 0; round < ROUNDS; round++) {
        client_send(sim.admin, "'type':'speed','interval_ms':%" PRId64, roll(&sim, 10, 150));
        if (round % 3 != 2)
            client_send(sim.admin, "'type':'start'");
        for (int action = 0; action < ACTIONS_PER_ROUND; action++)
            act(&sim);
        if (round % 3 == 2) // those who are stalled now fall too far behind for a diff
            rig_run(sim.rig, MAX_DIFF_AGE_NS + 2 * SECOND_NS);
        stop_and_compare(&sim, seed);
    }
    world_destroy(sim.model);
    rig_destroy(sim.rig);
}

TEST(every_client_ends_with_the_servers_board) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        simulate(seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_client_ends_with_the_servers_board)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
