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
