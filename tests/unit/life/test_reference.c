// The engines against the naive reference: seeded random rules, grids, edits and readings.
//
// LIFEBOARD_TEST_ROUNDS multiplies the number of seeds, for a longer hunt.
#include "base/map.h"
#include "base/memory.h"
#include "support/reference.h"
#include "support/test.h"
#include "unit/life/scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOVES = 40,
    POPULATION_LIMIT = 600, // past it the cells are thinned, since the reference is slow
};

typedef struct Game {
    uint64_t seed;
    Random random;
    WorldConfig config;
    World *world;
    Reference *reference;
    Point center;  // of the edits
    int64_t reach; // of the edits, from there
    int colors;    // how many the edits use
    Map images;    // of Chunk, by Sighting
} Game;

typedef struct Sighting {
    Point position;
    int64_t level;
    uint64_t stamp;
} Sighting;

#define expect(game, condition)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_game(game, #condition);                                                           \
    } while (0)

static void fail_game(const Game *game, const char *condition) {
    char rule[RULE_TEXT_SIZE];
    rule_format(world_rule(game->world), rule);
    fail_msg("seed %" PRIu64 ", %s, %s, %s, generation %" PRId64 ": %s", game->seed,
             world_kernel(game->world), WORLD_ENGINE_NAMES[game->config.engine], rule,
             world_generation(game->world), condition);
}

static int64_t roll(Game *game, int64_t low, int64_t high) {
    return random_between(&game->random, low, high);
}

static int roll_color(Game *game) {
    return (int)((game->seed + (uint64_t)roll(game, 1, game->colors) * 7) % COLOR_COUNT);
}

// Half of the time at the edge of a block or a tile.
static int64_t roll_offset(Game *game) {
    int64_t offset = roll(game, -game->reach, game->reach);
    if (roll(game, 0, 1))
        return offset;
    int64_t side = roll(game, 0, 1) ? 16 : 64;
    return offset / side * side + roll(game, -3, 2);
}

static Point roll_point(Game *game) {
    int64_t x = game->center.x + roll_offset(game);
    return (Point){x, game->center.y + roll_offset(game)};
}

static Rect roll_rect(Game *game, int64_t longest) {
    Point middle = roll_point(game);
    int64_t w = roll(game, 1, longest);
    int64_t h = roll(game, 1, longest);
    return (Rect){middle.x - w / 2, middle.y - h / 2, w, h};
}

static int turn_or_flip(int neighborhood, int symmetry) {
    int image = 0;
    for (int i = 0; i < 9; i++) {
        int x = symmetry & 1 ? 2 - i % 3 : i % 3;
        int y = symmetry & 2 ? 2 - i / 3 : i / 3;
        image |= (neighborhood >> i & 1) << (symmetry & 4 ? x * 3 + y : y * 3 + x);
    }
    return image;
}

static Rule roll_life(Game *game) {
    (void)game;
    return rule_life();
}

// Most rules with B1 or B2 explode, and an exploding world never sleeps.
static Rule roll_totalistic(Game *game) {
    uint16_t birth = (uint16_t)roll(game, 0, 511) & (roll(game, 0, 3) ? 0x1F8 : 0x1FE);
    return rule_from_counts(birth, (uint16_t)roll(game, 0, 511));
}

static Rule roll_isotropic(Game *game) {
    Rule rule = roll(game, 0, 1) ? rule_life() : roll_totalistic(game);
    rule.totalistic = false;
    for (int64_t flips = roll(game, 1, 30); flips > 0; flips--) {
        int neighborhood = (int)roll(game, 1, NEIGHBORHOOD_COUNT - 1);
        bool next = !rule.next[neighborhood];
        for (int symmetry = 0; symmetry < 8; symmetry++)
            rule.next[turn_or_flip(neighborhood, symmetry)] = next;
    }
    return rule;
}

static Rule roll_unbounded(Game *game) {
    Rule (*const kinds[])(Game *) = {roll_life, roll_totalistic, roll_isotropic};
    return kinds[roll(game, 0, 2)](game);
}

static Rule roll_bounded(Game *game) {
    static const int64_t sides[] = {0, 1, 2, 3, 4, 7, 30, 32, 33, 64, 125, 126, 127, 128, 129, 131};
    Rule rule = roll_unbounded(game);
    rule.grid.kind = roll(game, 0, 2) ? GRID_TORUS : GRID_PLANE;
    while (!rule.grid.w && !rule.grid.h) {
        rule.grid.w = sides[roll(game, 0, ARRAY_LENGTH(sides) - 1)];
        rule.grid.h = sides[roll(game, 0, ARRAY_LENGTH(sides) - 1)];
    }
    return rule;
}

static Rule roll_any(Game *game) {
    return roll(game, 0, 2) ? roll_bounded(game) : roll_unbounded(game);
}

static void set(Game *game, Point cell, int color) {
    world_set(game->world, cell, color);
    reference_set(game->reference, cell, color);
}

static void erase(Game *game, Rect area) {
    world_erase(game->world, area);
    reference_erase(game->reference, area);
}

// On a bounded grid, it is moved to where it crosses the rim.
static Rect roll_patch(Game *game) {
    Rect area = roll_rect(game, 14);
    Grid grid = world_rule(game->world)->grid;
    if (grid.w && roll(game, 0, 2))
        area.x = roll(game, 0, 1) * grid.w - grid.w / 2 - area.w / 2;
    if (grid.h && roll(game, 0, 2))
        area.y = roll(game, 0, 1) * grid.h - grid.h / 2 - area.h / 2;
    return area;
}

static void write_soup(Game *game) {
    Rect area = roll_patch(game);
    Rect positions = rect_coarsen(area, CHUNK_SHIFT);
    int color = roll(game, 0, 3) ? roll_color(game) : ANY_COLOR;
    for (int64_t i = 0; i < positions.w * positions.h; i++) {
        Point position = {positions.x + i % positions.w, positions.y + i / positions.w};
        Bitmap mask;
        bitmap_from_rect(&mask, position, area);
        Chunk chunk = {0};
        chunk_set(&chunk, 9, 9, roll_color(game)); // as a rule outside the mask, and so ignored
        for (int y = 0; y < CHUNK_SIDE; y++) {
            for (uint64_t row = mask.rows[y]; row; row &= row - 1) {
                int x = __builtin_ctzll(row);
                int cell = color == ANY_COLOR ? roll_color(game) : color;
                cell = roll(game, 0, 1) ? cell : CELL_DEAD;
                chunk_set(&chunk, x, y, cell);
                reference_set(game->reference,
                              (Point){position.x * CHUNK_SIDE + x, position.y * CHUNK_SIDE + y},
                              cell);
            }
        }
        world_write_chunk(game->world, position, &mask, &chunk);
    }
}

// A still life or a blinker, which soon sleeps.
static void draw_ash(Game *game) {
    Point corner = roll_point(game);
    int color = roll_color(game);
    int width = (int)roll(game, 2, 3);
    for (int i = 0; i < 6 - width; i++)
        set(game, (Point){corner.x + i % width, corner.y + i / width}, color);
}

// Kills, recolours or adds to something alive, which may be asleep.
static void poke(Game *game) {
    Rect bounds = reference_bounds(game->reference);
    Point target = roll_point(game);
    Point nearest = {bounds.x, bounds.y};
    int64_t least = INT64_MAX;
    const ReferenceCell *cell;
    for (size_t at = 0; (cell = reference_next(game->reference, &at));) {
        int64_t dx = cell->at.x - target.x;
        int64_t dy = cell->at.y - target.y;
        // No two cells tie, so the order of the walk does not matter.
        int64_t distance = (llabs(dx) + llabs(dy)) * (1 << 24) + dx * 2 + (dy > 0);
        if (distance < least) {
            least = distance;
            nearest = cell->at;
        }
    }
    nearest.x += roll(game, 0, 2) / 2;
    set(game, least == INT64_MAX ? target : nearest,
        roll(game, 0, 2) ? roll_color(game) : CELL_DEAD);
}

static void step(Game *game) {
    int64_t generations = roll(game, 0, 2) ? roll(game, 1, 3) : roll(game, 16, 50);
    int64_t longest = game->config.engine == ENGINE_HASH ? roll(game, 1, 20) : 3;
    for (; generations > 0 && reference_population(game->reference) < POPULATION_LIMIT;
         generations -= longest) {
        int64_t part = number_min(generations, longest);
        expect(game, world_step(game->world, part) == part);
        reference_step(game->reference, part);
    }
    if (generations > 0)
        erase(game, roll(game, 0, 3) ? roll_rect(game, 8 * game->reach) : RECT_EVERYWHERE);
}

typedef struct StampCheck {
    Game *game;
    int level;
} StampCheck;

static bool check_stamp(void *context, Point position, uint64_t stamp) {
    const StampCheck *check = context;
    Game *game = check->game;
    Chunk chunk;
    world_read_chunk(game->world, check->level, position, &chunk);
    Chunk simplest = chunk;
    chunk_simplify(&simplest);
    expect(game, chunk.mixed == simplest.mixed);

    Sighting sighting = {position, check->level, stamp};
    const Chunk *before = map_get(&game->images, &sighting);
    if (before)
        expect(game, chunk_equal(before, &chunk));
    else
        map_put(&game->images, &sighting, memory_copy(&chunk, sizeof chunk));
    return true;
}

static void check_level(Game *game, int level) {
    Reference *summary = NULL;
    for (int i = 0; i < level; i++) {
        Reference *half = reference_halve(summary ? summary : game->reference);
        if (summary)
            reference_destroy(summary);
        summary = half;
    }
    expect(game, reference_matches(summary ? summary : game->reference, game->world, level));
    if (summary)
        reference_destroy(summary);
    world_visit_chunks(game->world, level, RECT_EVERYWHERE, check_stamp,
                       &(StampCheck){game, level});
}

static void check_colors(Game *game) {
    int64_t expected[COLOR_COUNT] = {0};
    const ReferenceCell *cell;
    for (size_t at = 0; (cell = reference_next(game->reference, &at));) {
        expected[cell->color]++;
        expect(game, world_get(game->world, cell->at) == cell->color);
    }
    int64_t counts[COLOR_COUNT];
    world_count_colors(game->world, counts);
    expect(game, memcmp(counts, expected, sizeof counts) == 0);
}

static void check_count(Game *game, Rect area) {
    int64_t expected = 0;
    Map chunks = map_make(sizeof(Point));
    const ReferenceCell *cell;
    for (size_t at = 0; (cell = reference_next(game->reference, &at));) {
        expected += rect_has_point(area, cell->at);
        Point position = chunk_position(cell->at);
        if (rect_has_point(rect_coarsen(area, CHUNK_SHIFT), position))
            map_put(&chunks, &position, game);
    }
    expect(game, world_count_chunks(game->world, area, 5) == number_min((int64_t)chunks.count, 5));
    map_free(&chunks);
    expect(game, world_count_cells(game->world, area) == expected);
}

// One reading at a time, since each leaves the others' caches as stale as they were.
static void check_something(Game *game) {
    Point cell;
    switch (roll(game, 0, 8)) {
    case 0:
        expect(game, world_population(game->world) == reference_population(game->reference));
        break;
    case 1:
        expect(game, rect_equal(world_bounds(game->world), reference_bounds(game->reference)));
        break;
    case 2:
        check_colors(game);
        break;
    case 3:
        if (world_find_busiest(game->world, &cell))
            expect(game, reference_get(game->reference, cell) != CELL_DEAD);
        else
            expect(game, reference_population(game->reference) == 0);
        break;
    case 4:
        check_level(game, (int)roll(game, 1, 4));
        break;
    case 5:
        check_level(game, (int)roll(game, 1, roll(game, 0, 1) ? 10 : WORLD_MAX_LEVEL));
        break;
    case 6:
        check_count(game, roll_rect(game, 4 * game->reach));
        break;
    default:
        check_level(game, 0);
    }
}

// Pastes a part of the world somewhere near, by way of a tree.
static void copy_and_paste(Game *game) {
    Rect area = roll_rect(game, 150);
    Point offset = {roll_offset(game), roll_offset(game)};
    int color = roll(game, 0, 1) ? roll_color(game) : OWN_COLORS;
    Quadtree *cells = world_take_tree(game->world, area);
    Rect bounds = quadtree_bounds(cells);
    bool fits = rect_has_rect(RECT_EVERYWHERE,
                              (Rect){bounds.x + offset.x, bounds.y + offset.y, bounds.w, bounds.h});
    expect(game, world_paste(game->world, cells, offset, color, &(Error){0}) == fits);

    ReferenceCell *copied =
        memory_alloc((size_t)reference_population(game->reference) * sizeof *copied + 1);
    int64_t count = 0;
    const ReferenceCell *cell;
    for (size_t at = 0; (cell = reference_next(game->reference, &at));)
        if (rect_has_point(area, cell->at))
            copied[count++] = *cell;
    expect(game, quadtree_population(cells) == count);
    for (int64_t i = 0; fits && i < count; i++)
        reference_set(game->reference,
                      (Point){copied[i].at.x + offset.x, copied[i].at.y + offset.y},
                      color == OWN_COLORS ? copied[i].color : color);
    free(copied);
    quadtree_destroy(cells);
}

static void move(Game *game, Rule (*roll_rule)(Game *)) {
    int64_t choice = roll(game, 0, 42);
    if (choice < 8) {
        write_soup(game);
    } else if (choice < 14) {
        draw_ash(game);
    } else if (choice < 19) {
        poke(game);
    } else if (choice < 21) {
        erase(game, roll_rect(game, choice == 19 ? 200 : 3000));
    } else if (choice == 21) {
        Rule rule = roll_rule(game);
        world_set_rule(game->world, &rule);
        reference_set_rule(game->reference, &rule);
    } else if (choice < 24) {
        copy_and_paste(game);
    } else if (choice == 24) {
        world_trim(game->world);
    } else {
        step(game);
    }
}

static void play(uint64_t seed, WorldConfig config, Rule (*roll_rule)(Game *), Point center) {
    Game game = {seed, {seed}, config, .center = center, .images = map_make(sizeof(Sighting))};
    game.reach = roll(&game, 0, 3) ? 70 : 700;
    game.colors = 1 << roll(&game, 0, 4);
    Rule rule = roll_rule(&game);
    game.world = world_create(&config, &rule, roll(&game, -5, 5));
    game.reference = reference_create(&rule);

    int64_t moves_per_check = roll(&game, 1, 4);
    for (int i = 0; i < MOVES; i++) {
        move(&game, roll_rule);
        if (roll(&game, 1, moves_per_check) == 1)
            check_something(&game);
    }
    check_level(&game, 0);
    expect(&game, world_population(game.world) == reference_population(game.reference));

    map_free_with_values(&game.images);
    reference_destroy(game.reference);
    world_destroy(game.world);
}

// The kernels take turns.
static void play_seeds(uint64_t count, Rule (*roll_rule)(Game *), Point center) {
    const char *kernels[4];
    size_t kernel_count = world_kernel_names(kernels, ARRAY_LENGTH(kernels));
    const char *rounds = getenv("LIFEBOARD_TEST_ROUNDS");
    count *= rounds ? strtoull(rounds, NULL, 10) : 1;
    for (uint64_t seed = 1; seed <= count; seed++)
        for (WorldEngine engine = ENGINE_TILES; engine <= ENGINE_HASH; engine++)
            play(seed, (WorldConfig){.kernel = kernels[seed % kernel_count], .engine = engine},
                 roll_rule, center);
}

TEST(life_matches_the_reference_around_the_origin) {
    play_seeds(30, roll_life, (Point){0, 0});
}

TEST(life_like_rules_match_the_reference) {
    play_seeds(16, roll_totalistic, (Point){-1024, 4096});
}

TEST(isotropic_rules_match_the_reference) {
    play_seeds(16, roll_isotropic, (Point){0, -64});
}

TEST(planes_and_tori_match_the_reference_as_the_rule_changes) {
    play_seeds(80, roll_any, (Point){0, 0});
}

TEST(far_coordinates_match_the_reference) {
    play_seeds(6, roll_unbounded, (Point){COORDINATE_LIMIT / 2, -COORDINATE_LIMIT / 2});
    play_seeds(6, roll_unbounded, (Point){COORDINATE_LIMIT - 20, 20 - COORDINATE_LIMIT});
    play_seeds(6, roll_unbounded, (Point){-(INT64_C(1) << 32), INT64_C(1) << 38});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(life_matches_the_reference_around_the_origin),
        cmocka_unit_test(life_like_rules_match_the_reference),
        cmocka_unit_test(isotropic_rules_match_the_reference),
        cmocka_unit_test(planes_and_tori_match_the_reference_as_the_rule_changes),
        cmocka_unit_test(far_coordinates_match_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
