// The engines against the naive reference: seeded random rules, grids, boundaries, edits and
// readings.
//
// LIFEBOARD_TEST_ROUNDS multiplies the number of seeds, for a longer hunt.
#include "base/map.h"
#include "base/memory.h"
#include "support/reference.h"
#include "support/test.h"
#include "unit/life/random_rule.h"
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
    bool has_boundaries;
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

// Now and then one that the rule lacks.
static int roll_state(Game *game) {
    int64_t highest = number_min(world_rule(game->world)->states, RULE_MAX_STATES - 1);
    return roll(game, 0, 5) ? 1 : (int)roll(game, roll(game, 0, 1) ? 1 : highest - 1, highest);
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

static Rule random_on_any_grid(Random *random) {
    Rule rule = random_family(random);
    if (random_between(random, 0, 3))
        rule.grid = random_grid(random);
    return rule;
}

static void set(Game *game, Point cell, int color) {
    world_set(game->world, cell, color);
    reference_set(game->reference, cell, color);
}

static void erase(Game *game, Rect area) {
    world_erase(game->world, area);
    reference_erase(game->reference, area);
}

// Moves the area to where it crosses an edge or a corner of the other.
static Rect straddle(Game *game, Rect area, Rect other) {
    bool is_at_side = roll(game, 0, 2);
    bool is_at_end = !is_at_side || roll(game, 0, 1);
    area.x =
        other.x + (is_at_side ? roll(game, 0, 1) * other.w : roll(game, 0, other.w)) - area.w / 2;
    area.y =
        other.y + (is_at_end ? roll(game, 0, 1) * other.h : roll(game, 0, other.h)) - area.h / 2;
    return area;
}

// It is often moved to where it crosses a boundary, or the rim of a bounded grid.
static Rect roll_patch(Game *game) {
    Rect area = roll_rect(game, 14);
    const Boundaries *boundaries = world_boundaries(game->world);
    if (boundaries->wall_count && roll(game, 0, 1))
        return straddle(game, area,
                        boundaries->walls[roll(game, 0, (int64_t)boundaries->wall_count - 1)]);
    if (boundaries->arena.w && roll(game, 0, 1))
        return straddle(game, area, boundaries->arena);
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
                int state = roll_state(game);
                chunk_set(&chunk, x, y, cell);
                if (cell != CELL_DEAD)
                    chunk_set_state(&chunk, x, y, state);
                reference_set_state(
                    game->reference,
                    (Point){position.x * CHUNK_SIDE + x, position.y * CHUNK_SIDE + y}, cell, state);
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
    expect(game, chunk.mixed == simplest.mixed && chunk.age_bits == simplest.age_bits);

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

static void check_highest_state(Game *game) {
    int highest = 0;
    const ReferenceCell *cell;
    for (size_t at = 0; (cell = reference_next(game->reference, &at));)
        highest = (int)number_max(highest, cell->state);
    expect(game, !highest || world_has_state(game->world, highest));
    expect(game, !world_has_state(game->world, highest + 1));
}

// One reading at a time, since each leaves the others' caches as stale as they were.
static void check_something(Game *game) {
    Point cell;
    switch (roll(game, 0, 9)) {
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
    case 7:
        check_highest_state(game);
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
        if (rect_has_point(area, cell->at) && cell->state == 1)
            copied[count++] = *cell;
    expect(game, quadtree_population(cells) == count);
    for (int64_t i = 0; fits && i < count; i++)
        reference_set(game->reference,
                      (Point){copied[i].at.x + offset.x, copied[i].at.y + offset.y},
                      color == OWN_COLORS ? copied[i].color : color);
    free(copied);
    quadtree_destroy(cells);
}

// Some are tiny, some lie at the rim, and some touch the one before.
static Rect roll_wall(Game *game, const Boundaries *others) {
    Rect wall = roll(game, 0, 1) ? roll_patch(game) : roll_rect(game, roll(game, 0, 2) ? 150 : 2);
    if (others->wall_count && roll(game, 0, 1)) {
        Rect last = others->walls[others->wall_count - 1];
        wall.x = last.x + last.w;
        wall.y = last.y + roll(game, -wall.h, last.h);
    }
    return wall;
}

static void set_boundaries(Game *game) {
    Boundaries boundaries = {.arena = roll(game, 0, 1) ? roll_rect(game, 400) : (Rect){0}};
    for (int64_t left = roll(game, 0, roll(game, 0, 7) ? 4 : MAX_WALLS); left > 0; left--) {
        Rect wall = roll_wall(game, &boundaries);
        if (!boundaries_find_walls(&boundaries, wall))
            boundaries.walls[boundaries.wall_count++] = wall;
    }
    expect(game, world_set_boundaries(game->world, &boundaries));
    reference_set_boundaries(game->reference, &boundaries);
}

static void move(Game *game, RuleMaker *make_rule) {
    int64_t choice = roll(game, 0, game->has_boundaries ? 45 : 42);
    if (choice > 42) {
        set_boundaries(game);
    } else if (choice < 8) {
        write_soup(game);
    } else if (choice < 14) {
        draw_ash(game);
    } else if (choice < 19) {
        poke(game);
    } else if (choice < 21) {
        erase(game, roll_rect(game, choice == 19 ? 200 : 3000));
    } else if (choice == 21) {
        Rule rule = make_rule(&game->random);
        expect(game, world_set_rule(game->world, &rule));
        reference_set_rule(game->reference, &rule);
    } else if (choice < 24) {
        copy_and_paste(game);
    } else if (choice == 24) {
        world_trim(game->world);
    } else {
        step(game);
    }
}

static void play(uint64_t seed, WorldConfig config, RuleMaker *make_rule, Point center,
                 bool has_boundaries) {
    Game game = {seed, {seed}, config, .center = center, .images = map_make(sizeof(Sighting))};
    game.has_boundaries = has_boundaries;
    game.reach = roll(&game, 0, 3) ? 70 : 700;
    game.colors = 1 << roll(&game, 0, 4);
    Rule rule = make_rule(&game.random);
    game.world = world_create(&config, &rule, roll(&game, -5, 5));
    game.reference = reference_create(&rule);
    reference_set_generation(game.reference, world_generation(game.world));
    if (has_boundaries)
        set_boundaries(&game);

    int64_t moves_per_check = roll(&game, 1, 4);
    for (int i = 0; i < MOVES; i++) {
        move(&game, make_rule);
        if (roll(&game, 1, moves_per_check) == 1)
            check_something(&game);
    }
    check_level(&game, 0);
    expect(&game, world_population(game.world) == reference_population(game.reference));

    map_free_with_values(&game.images);
    reference_destroy(game.reference);
    world_destroy(game.world);
}

// The kernels take turns. Each seed is played on both engines, and then among walls and arenas.
static void play_seeds(uint64_t count, RuleMaker *make_rule, Point center) {
    const char *kernels[4];
    size_t kernel_count = world_kernel_names(kernels, ARRAY_LENGTH(kernels));
    const char *rounds = getenv("LIFEBOARD_TEST_ROUNDS");
    count *= rounds ? strtoull(rounds, NULL, 10) : 1;
    for (uint64_t seed = 1; seed <= count; seed++) {
        WorldConfig config = {.kernel = kernels[seed % kernel_count]};
        for (config.engine = ENGINE_TILES; config.engine <= ENGINE_HASH; config.engine++)
            play(seed, config, make_rule, center, false);
        config.engine = seed % 2 ? ENGINE_TILES : ENGINE_HASH;
        play(seed, config, make_rule, center, true);
    }
}

TEST(life_matches_the_reference_around_the_origin) {
    play_seeds(30, random_life, (Point){0, 0});
}

TEST(life_like_rules_match_the_reference) {
    play_seeds(16, random_life_like, (Point){-1024, 4096});
}

TEST(isotropic_rules_match_the_reference) {
    play_seeds(16, random_isotropic, (Point){0, -64});
}

TEST(hexagonal_and_von_neumann_rules_match_the_reference) {
    play_seeds(16, random_narrow, (Point){64, 0});
}

TEST(map_rules_match_the_reference) {
    play_seeds(16, random_map, (Point){0, 0});
}

TEST(b0_rules_match_the_reference) {
    play_seeds(16, random_b0, (Point){-64, 0});
}

TEST(generations_rules_match_the_reference) {
    play_seeds(30, random_generations, (Point){0, 0});
}

TEST(all_grids_match_the_reference_as_the_rule_changes) {
    play_seeds(150, random_on_any_grid, (Point){0, 0});
}

TEST(far_coordinates_match_the_reference) {
    play_seeds(6, random_family, (Point){COORDINATE_LIMIT / 2, -COORDINATE_LIMIT / 2});
    play_seeds(6, random_family, (Point){COORDINATE_LIMIT - 20, 20 - COORDINATE_LIMIT});
    play_seeds(6, random_family, (Point){-(INT64_C(1) << 32), INT64_C(1) << 38});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(life_matches_the_reference_around_the_origin),
        cmocka_unit_test(life_like_rules_match_the_reference),
        cmocka_unit_test(isotropic_rules_match_the_reference),
        cmocka_unit_test(hexagonal_and_von_neumann_rules_match_the_reference),
        cmocka_unit_test(map_rules_match_the_reference),
        cmocka_unit_test(b0_rules_match_the_reference),
        cmocka_unit_test(generations_rules_match_the_reference),
        cmocka_unit_test(all_grids_match_the_reference_as_the_rule_changes),
        cmocka_unit_test(far_coordinates_match_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
