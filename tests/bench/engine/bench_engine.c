// Times the engine on one workload, and prints the result as JSON. report.js drives it.
//
//   bench_engine SCENE|FILE [--size N] [--generations N] [--rule R] [--kernel K] [--threads N]
//                           [--engine E] [--max-memory BYTES] [--mixed] [--players]
//                           [--watch LEVEL] [--slice MICROSECONDS] [--rle]
//                           [--arena SIDE] [--walls SIDE]
//
// --mixed gives each cell a random colour, and --players each sixteenth of the area one of its own.
// --arena makes one around the origin, and --walls puts 16 of that side there, as far apart.
#include "base/duration.h"
#include "life/shape_world.h"
#include "pattern/pattern.h"
#include "system/clock.h"
#include "system/file.h"
#include "unit/life/scene.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNWATCHED = -1,
    FRAMES_PER_SECOND = 30,
    FRAMES_PER_SURVEY = 15,
    VIEW_COLUMNS = 32, // chunks; with the rows, a full screen at one pixel for each
    VIEW_ROWS = 18,
    SETTLING_GENERATIONS = 64,
};

typedef struct Workload {
    const char *scene;
    int64_t size;
    int64_t generations;
    const char *rule;
    WorldConfig config;
    Boundaries boundaries;
    bool mixed;
    bool players;
    int64_t slice_ns; // 0 for no budget
    int watched_level;
    bool print_rle;
} Workload;

typedef struct Viewer {
    World *world;
    int level;
    Rect view; // in chunks of that level
    int64_t frames;
    uint64_t stamps[VIEW_ROWS][VIEW_COLUMNS];
} Viewer;

static int64_t now_ns(void) {
    Clock clock = clock_system();
    return clock_now_ns(&clock);
}

static bool load_file(World *world, const char *path) {
    Buffer bytes = {0};
    Pattern pattern = {0};
    Error error;
    bool ok = file_read(path, PATTERN_MAX_TEXT_BYTES, &bytes, &error) &&
              pattern_read_with(bytes.data, bytes.length,
                                &(PatternLimits){PATTERN_MAX_TEXT_BYTES, 1 << 30},
                                (PatternOptions){.may_give_tree = true}, &pattern, &error);
    if (ok) {
        world_set_rule(world, &pattern.rule);
        if (pattern.shape)
            pattern.tree = quadtree_from_shape(pattern.shape, 0);
        ok = world_paste(world, pattern.tree, (Point){0, 0}, 0, &error);
    }
    if (!ok)
        fprintf(stderr, "bench_engine: %s\n", error.message);
    pattern_free(&pattern);
    buffer_free(&bytes);
    return ok;
}

static void share_among_players(World *world) {
    Rect all = world_bounds(world);
    int64_t w = all.w / 4 + 1;
    int64_t h = all.h / 4 + 1;
    for (int color = 0; color < COLOR_COUNT; color++) {
        Quadtree *part =
            world_take_tree(world, (Rect){all.x + color % 4 * w, all.y + color / 4 * h, w, h});
        world_paste(world, part, (Point){0, 0}, color, &(Error){0});
        quadtree_destroy(part);
    }
}

static void mix_colors(World *world) {
    Random random = {2};
    Shape *shape = shape_from_world(world, RECT_EVERYWHERE);
    for (size_t i = 0; i < shape_chunk_count(shape); i++) {
        Point position;
        Chunk chunk = {.alive = *shape_chunk(shape, i, &position), .mixed = true};
        for (int bit = 0; bit < COLOR_BITS; bit++)
            for (int y = 0; y < CHUNK_SIDE; y++)
                chunk.planes[bit].rows[y] = random_next(&random) & chunk.alive.rows[y];
        chunk_simplify(&chunk);
        world_write_chunk(world, position, &chunk.alive, &chunk);
    }
    shape_destroy(shape);
}

static bool draw_scene(World *world, const Workload *workload) {
    Random random = {1};
    Point origin = {0, 0};
    int64_t size = workload->size;
    if (strcmp(workload->scene, "soup") == 0) {
        Rect area = {-size / 2, -size / 2, size, size};
        scene_soup(world, area, 0, &random);
    } else if (strcmp(workload->scene, "gliders") == 0) {
        scene_gliders(world, (int)size, &random);
    } else if (strcmp(workload->scene, "acorn") == 0) {
        scene_draw(world, origin, ACORN_PICTURE, 0);
    } else if (strcmp(workload->scene, "gosper") == 0) {
        scene_draw(world, origin, GOSPER_GUN_PICTURE, 0);
    } else if (strcmp(workload->scene, "glider-and-ash") == 0) {
        scene_ash(world, (Rect){-size, -size, size, size});
        world_step(world, SETTLING_GENERATIONS);
        scene_draw(world, origin, GLIDER_PICTURE, 0);
    } else if (strcmp(workload->scene, "guns") == 0) {
        // They fire into soups.
        for (int64_t i = 0; i < size; i++) {
            scene_draw(world, (Point){random_between(&random, 0, 3000), i * 100},
                       GOSPER_GUN_PICTURE, 0);
            scene_soup(world, (Rect){random_between(&random, 4000, 9000), 5000 + i * 100, 99, 99},
                       0, &random);
        }
    } else if (!load_file(world, workload->scene)) {
        return false;
    }
    if (workload->mixed)
        mix_colors(world);
    if (workload->players)
        share_among_players(world);
    return true;
}

static bool read_if_changed(void *context, Point position, uint64_t stamp) {
    Viewer *viewer = context;
    Chunk chunk;
    uint64_t *known = &viewer->stamps[position.y - viewer->view.y][position.x - viewer->view.x];
    if (*known != stamp)
        world_read_chunk(viewer->world, viewer->level, position, &chunk);
    *known = stamp;
    return true;
}

// What the server asks of a world for one frame.
static void read_frame(Viewer *viewer) {
    World *world = viewer->world;
    world_population(world);
    world_visit_chunks(world, viewer->level, viewer->view, read_if_changed, viewer);
    if (viewer->frames++ % FRAMES_PER_SURVEY == 0) {
        int64_t counts[COLOR_COUNT];
        Point busiest;
        world_bounds(world);
        world_count_colors(world, counts);
        world_find_busiest(world, &busiest);
    }
}

static void step_watched(World *world, int64_t generations, int level) {
    Rect bounds = rect_coarsen(world_bounds(world), CHUNK_SHIFT + level);
    Rect view = {bounds.x + (bounds.w - VIEW_COLUMNS) / 2, bounds.y + (bounds.h - VIEW_ROWS) / 2,
                 VIEW_COLUMNS, VIEW_ROWS};
    Viewer viewer = {.world = world, .level = level, .view = view};
    int64_t frame_ns = 0;
    for (int64_t done = 0; done < generations;) {
        int64_t time_ns = now_ns();
        if (time_ns >= frame_ns) {
            read_frame(&viewer);
            frame_ns = time_ns + SECOND_NS / FRAMES_PER_SECOND;
        }
        done += world_step(world, number_min(4, generations - done));
    }
}

static bool has_passed(void *deadline_ns) {
    return now_ns() >= *(const int64_t *)deadline_ns;
}

// Returns the longest that a slice took.
static int64_t step_in_slices(World *world, int64_t generations, int64_t slice_ns) {
    int64_t longest_ns = 0;
    for (StepResult result = {0, STEP_BUDGET_SPENT}; result.end == STEP_BUDGET_SPENT;) {
        int64_t start_ns = now_ns();
        StepBudget budget = {has_passed, &(int64_t){start_ns + slice_ns}};
        result = world_advance(world, generations, slice_ns ? &budget : NULL);
        generations -= result.generations;
        longest_ns = number_max(longest_ns, now_ns() - start_ns);
    }
    return longest_ns;
}

static bool parse_engine(const char *name, WorldEngine *engine) {
    for (*engine = 0; WORLD_ENGINE_NAMES[*engine]; ++*engine)
        if (strcmp(name, WORLD_ENGINE_NAMES[*engine]) == 0)
            return true;
    return false;
}

static void add_walls(Boundaries *boundaries, int64_t side) {
    for (int64_t y = -7; y < 7; y += 4)
        for (int64_t x = -7; x < 7; x += 4)
            boundaries->walls[boundaries->wall_count++] =
                (Rect){x * side / 2, y * side / 2, side, side};
}

static bool parse_workload(int argc, char **argv, Workload *workload) {
    static const struct option options[] = {
        {"size", required_argument, NULL, 's'},
        {"generations", required_argument, NULL, 'g'},
        {"rule", required_argument, NULL, 'r'},
        {"kernel", required_argument, NULL, 'k'},
        {"threads", required_argument, NULL, 't'},
        {"engine", required_argument, NULL, 'e'},
        {"max-memory", required_argument, NULL, 'M'},
        {"slice", required_argument, NULL, 'S'},
        {"players", no_argument, NULL, 'P'},
        {"mixed", no_argument, NULL, 'm'},
        {"watch", required_argument, NULL, 'w'},
        {"rle", no_argument, NULL, 'p'},
        {"arena", required_argument, NULL, 'A'},
        {"walls", required_argument, NULL, 'W'},
        {0},
    };
    *workload =
        (Workload){.rule = "B3/S23", .config.engine = ENGINE_TILES, .watched_level = UNWATCHED};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        int64_t number = optarg ? strtoll(optarg, NULL, 10) : 0;
        switch (option) {
        case 's':
            workload->size = number;
            break;
        case 'g':
            workload->generations = number;
            break;
        case 'r':
            workload->rule = optarg;
            break;
        case 'k':
            workload->config.kernel = optarg;
            break;
        case 't':
            workload->config.threads = (int)number;
            break;
        case 'e':
            if (!optarg || !parse_engine(optarg, &workload->config.engine))
                return false;
            break;
        case 'M':
            workload->config.max_memory_bytes = (size_t)number;
            break;
        case 'S':
            workload->slice_ns = number * 1000;
            break;
        case 'P':
            workload->players = true;
            break;
        case 'm':
            workload->mixed = true;
            break;
        case 'w':
            workload->watched_level = (int)number;
            break;
        case 'p':
            workload->print_rle = true;
            break;
        case 'A':
            workload->boundaries.arena = (Rect){-number / 2, -number / 2, number, number};
            break;
        case 'W':
            workload->boundaries.wall_count = 0;
            add_walls(&workload->boundaries, number);
            break;
        default:
            return false;
        }
    }
    workload->scene = argv[optind];
    return optind == argc - 1;
}

static void print_timing(World *world, const Workload *workload) {
    size_t first_bytes = world_memory_bytes(world);
    int64_t start_ns = now_ns();
    int64_t longest_ns = 0;
    if (workload->watched_level == UNWATCHED)
        longest_ns = step_in_slices(world, workload->generations, workload->slice_ns);
    else
        step_watched(world, workload->generations, workload->watched_level);
    double seconds = (double)(now_ns() - start_ns) / SECOND_NS;
    size_t last_bytes = world_memory_bytes(world);
    printf("{\"seconds\":%.6f,\"longestSlice\":%.6f,\"population\":%" PRId64
           ",\"firstBytes\":%zu,\"lastBytes\":%zu}\n",
           seconds, (double)longest_ns / SECOND_NS, world_population(world), first_bytes,
           last_bytes);
}

static bool print_rle(World *world) {
    Pattern pattern = {.shape = shape_from_world(world, RECT_EVERYWHERE),
                       .rule = *world_rule(world)};
    Buffer text = {0};
    Error error;
    bool written = pattern_write(&pattern, FORMAT_RLE, PATTERN_MAX_TEXT_BYTES, &text, &error) &&
                   fwrite(text.data, 1, text.length, stdout) == text.length;
    buffer_free(&text);
    pattern_free(&pattern);
    return written;
}

int main(int argc, char **argv) {
    Workload workload;
    if (!parse_workload(argc, argv, &workload)) {
        fputs("bench_engine: its usage is at the top of its source\n", stderr);
        return 2;
    }
    Rule rule = scene_rule(workload.rule);
    World *world = world_create(&workload.config, &rule, 0);
    bool done = draw_scene(world, &workload) && world_set_boundaries(world, &workload.boundaries);
    if (done && workload.print_rle)
        done = print_rle(world);
    else if (done)
        print_timing(world, &workload);
    world_destroy(world);
    return done ? 0 : 1;
}
