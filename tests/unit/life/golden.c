// Games whose outcomes are pinned.
#include "unit/life/golden.h"

#include "base/memory.h"
#include "unit/life/scene.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct GoldenGame {
    const char *rule;
    Rect soup;
    int color;
    int64_t generations; // in each of three rounds, with edits between
    uint64_t hash;
} GoldenGame;

// The large ones are large enough to be shared among threads.
static const GoldenGame GAMES[] = {
    {"B3/S23", {-100, -100, 200, 200}, 0, 501, 0xC32CF69A59ED24A8},
    {"B3/S23", {-100, -100, 200, 200}, ANY_COLOR, 301, 0x52A6D993006327C0},
    {"B3/S23", {-600, -600, 1200, 1200}, 5, 17, 0x8F41EC7ED56130B9},
    {"B36/S23", {999999999900, -1000000000050, 150, 150}, ANY_COLOR, 101, 0xEB8F208097ABA9DE},
    {"B1357/S1357", {-5, -5, 10, 10}, ANY_COLOR, 21, 0x0FCFA9DFC96DBD5F},
    {"B2-a/S12", {-50, -50, 100, 100}, ANY_COLOR, 41, 0xB8FE019D52A66C80},
    {"B3/S2-i34q:P150,90", {-100, -100, 200, 200}, 9, 101, 0x6CA4C0FD53BE6456},
    {"B3678/S34678:T129,64", {-100, -100, 200, 200}, ANY_COLOR, 101, 0x6FF29496950DA100},
    {"B3/S23:T0,37", {-100, -100, 200, 200}, ANY_COLOR, 201, 0x21165179ADF59B52},
    {"B3/S23:T40000,20", {-20000, -10, 40000, 20}, ANY_COLOR, 3, 0x778B620038878D9B},
    {"/2/3", {-40, -40, 80, 80}, ANY_COLOR, 21, 0xD9CB0A629E4E6C8C},
    {"345/2/4:T130,70", {-40, -40, 80, 80}, 4, 31, 0x277534E0352299DE},
    {"2-a3/2ae3/7:C70,65", {-40, -40, 80, 80}, ANY_COLOR, 15, 0xBC16578C26D2B9D5},
    {"34678/234/256:K66*+1,30", {-40, -40, 80, 80}, ANY_COLOR, 101, 0xC5228DA0303634AA},
    {"/2/3:T40000,20", {-20000, -10, 40000, 20}, 2, 2, 0x1B792361D3DF7A60},
    {"13/2/5H:S75", {-40, -40, 80, 80}, ANY_COLOR, 15, 0x59534728494674A2},
    {"B2/S34H", {-40, -40, 80, 80}, ANY_COLOR, 31, 0xBF09CD7C5BC21B4C},
    {"B2/S013V:T70-9,50", {-40, -40, 80, 80}, ANY_COLOR, 31, 0x2FD4D181E1E2A06E},
    {"MAPAhTlbIh+slK6MiyfMQpCoBYcgoigiAgQDJf0qtQMFktESkp0FZMIDaJGYhRpfFGgp0tKzF3AHxB9+oKfNMGRxw",
     {-40, -40, 80, 80},
     ANY_COLOR,
     11,
     0xAE7AE6049F787911},
    {"MAPbo4YiefN9AAvs8XFDAEo9Q:K41,64*", {-40, -40, 80, 80}, ANY_COLOR, 11, 0x16862389B89A826F},
    {"B0123478/S34678", {-40, -40, 80, 80}, ANY_COLOR, 31, 0x566EEB8F640FD284},
    {"B013/S2:T60,70+3", {-40, -40, 80, 80}, ANY_COLOR, 31, 0x6CE97F3929CA871E},
};

static uint64_t play(const GoldenGame *game, const WorldConfig *config) {
    Rule rule = scene_rule(game->rule);
    World *world = world_create(config, &rule, 0);
    Random random = {1};
    Rect soup = game->soup;
    scene_soup(world, soup, game->color, &random);
    for (int round = 0; round < 3; round++) {
        Point middle = {soup.x + soup.w / 2, soup.y + soup.h / 2};
        world_erase(world, (Rect){middle.x + round, middle.y, soup.w / 5, soup.h / 5});
        scene_soup(world, (Rect){middle.x - 70, middle.y - 9, 30, 30}, round + 1, &random);
        world_step(world, game->generations);
    }
    uint64_t hash = scene_hash(world);
    world_destroy(world);
    return hash;
}

bool golden_games_match(const WorldConfig *config) {
    bool match = true;
    for (size_t i = 0; i < ARRAY_LENGTH(GAMES); i++) {
        uint64_t hash = play(&GAMES[i], config);
        if (hash != GAMES[i].hash)
            fprintf(stderr, "game %zu (%s), engine %s, %s kernel, %d threads: 0x%016" PRIX64 "\n",
                    i, GAMES[i].rule, WORLD_ENGINE_NAMES[config->engine],
                    config->kernel ? config->kernel : "fastest", config->threads, hash);
        match &= hash == GAMES[i].hash;
    }
    return match;
}
