// Cells for the engine's tests and benchmark to step, and a hash of what comes of them.
#include "unit/life/scene.h"

#include "cells/tree/tree.h"

#include <assert.h>

Rule scene_rule(const char *text) {
    Rule rule;
    Error error;
    bool parsed = rule_parse(text, &rule, &error);
    assert(parsed);
    return rule;
}

World *scene_world(const char *rule, const char *kernel, int threads) {
    Rule parsed = scene_rule(rule);
    return world_create(&(WorldConfig){.kernel = kernel, .threads = threads}, &parsed, 0);
}

void scene_draw(World *world, Point corner, const char *picture, int color) {
    Point cell = corner;
    for (; *picture; picture++) {
        if (*picture == 'o')
            world_set(world, cell, color);
        cell = *picture == '/' ? (Point){corner.x, cell.y + 1} : (Point){cell.x + 1, cell.y};
    }
}

void scene_soup(World *world, Rect area, int color, Random *random) {
    Rect positions = rect_coarsen(area, CHUNK_SHIFT);
    for (int64_t i = 0; i < positions.w * positions.h; i++) {
        Chunk chunk = {.mixed = color == ANY_COLOR, .color = (uint8_t)(color % COLOR_COUNT)};
        for (int y = 0; y < CHUNK_SIDE; y++) {
            chunk.alive.rows[y] = random_next(random);
            for (int bit = 0; chunk.mixed && bit < COLOR_BITS; bit++)
                chunk.planes[bit].rows[y] = random_next(random) & chunk.alive.rows[y];
        }
        Point position = {positions.x + i % positions.w, positions.y + i / positions.w};
        Bitmap mask;
        bitmap_from_rect(&mask, position, area);
        world_write_chunk(world, position, &mask, &chunk);
    }
}

void scene_gliders(World *world, int side, Random *random) {
    for (int64_t i = 0; i < (int64_t)side * side; i++) {
        Point corner = {i % side * 200, i / side * 200};
        corner.x += random_between(random, 0, 149);
        corner.y += random_between(random, 0, 149);
        scene_draw(world, corner, GLIDER_PICTURE, 0);
    }
}

void scene_ash(World *world, Rect positions) {
    Chunk chunk = {0};
    for (int y = 0; y < CHUNK_SIDE; y += 8) {
        chunk.alive.rows[y + 3] = 0x1C181C181C181C18;
        chunk.alive.rows[y + 4] = 0x0018001800180018;
    }
    for (int64_t i = 0; i < positions.w * positions.h; i++)
        world_write_chunk(world,
                          (Point){positions.x + i % positions.w, positions.y + i / positions.w},
                          &chunk.alive, &chunk);
}

Quadtree *scene_blinker_field(int level) {
    Forest forest;
    forest_init(&forest);
    NodeId node = forest_add_block(&forest, &(Block){.rows[8] = 7 << 7});
    for (int i = LEAF_LEVEL; i < level; i++)
        node = forest_join(&forest, (Quarters){node, node, node, node});
    Quadtree *field = quadtree_from_tree((Tree){&forest, node, level}, RECT_EVERYWHERE);
    forest_free(&forest);
    return field;
}

typedef struct Hashing {
    World *world;
    uint64_t sum;
} Hashing;

static bool hash_chunk(void *context, Point position, uint64_t stamp) {
    (void)stamp;
    Hashing *hashing = context;
    Chunk chunk;
    world_read_chunk(hashing->world, 0, position, &chunk);
    uint64_t hash = random_mix(random_mix((uint64_t)position.x + 1) + (uint64_t)position.y);
    for (int y = 0; y < CHUNK_SIDE; y++) {
        hash = random_mix(hash + 1) ^ chunk.alive.rows[y];
        for (int bit = 0; bit < COLOR_BITS; bit++)
            hash = random_mix(hash + 1) ^ chunk_plane_row(&chunk, bit, y);
        for (int bit = 0; bit < chunk.age_bits; bit++)
            hash = random_mix(hash + 1) ^ chunk.ages[bit].rows[y];
    }
    hashing->sum += random_mix(hash);
    return true;
}

uint64_t scene_hash(World *world) {
    Hashing hashing = {world, 0};
    world_visit_chunks(world, 0, RECT_EVERYWHERE, hash_chunk, &hashing);
    return hashing.sum;
}
