// Times the engine on one workload, and prints the result as JSON. report.js drives it.
//
//   bench_engine SCENE [--size N] [--generations N] [--rule R] [--kernel K] [--threads N]
//                      [--mixed] [--watch LEVEL] [--rle]
#include "base/duration.h"
#include "life/shape_world.h"
#include "pattern/pattern.h"
#include "system/clock.h"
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
    const char *kernel;
    int threads;
    bool mixed;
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

static bool draw_scene(World *world, const Workload *workload) {
    Random random = {1};
    Point origin = {0, 0};
    int64_t size = workload->size;
    if (strcmp(workload->scene, "soup") == 0) {
        Rect area = {-size / 2, -size / 2, size, size};
        scene_soup(world, area, workload->mixed ? ANY_COLOR : 0, &random);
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
    } else {
        return false;
    }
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

static bool parse_workload(int argc, char **argv, Workload *workload) {
    static const struct option options[] = {
        {"size", required_argument, NULL, 's'},
        {"generations", required_argument, NULL, 'g'},
        {"rule", required_argument, NULL, 'r'},
        {"kernel", required_argument, NULL, 'k'},
        {"threads", required_argument, NULL, 't'},
        {"mixed", no_argument, NULL, 'm'},
        {"watch", required_argument, NULL, 'w'},
        {"rle", no_argument, NULL, 'p'},
        {0},
    };
    *workload = (Workload){.rule = "B3/S23", .watched_level = UNWATCHED};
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
            workload->kernel = optarg;
            break;
        case 't':
            workload->threads = (int)number;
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
    if (workload->watched_level == UNWATCHED)
        world_step(world, workload->generations);
    else
        step_watched(world, workload->generations, workload->watched_level);
    double seconds = (double)(now_ns() - start_ns) / SECOND_NS;
    size_t last_bytes = world_memory_bytes(world);
    printf("{\"seconds\":%.6f,\"population\":%" PRId64 ",\"firstBytes\":%zu,\"lastBytes\":%zu}\n",
           seconds, world_population(world), first_bytes, last_bytes);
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
    World *world = scene_world(workload.rule, workload.kernel, workload.threads);
    bool done = draw_scene(world, &workload);
    if (!done)
        fprintf(stderr, "bench_engine: there is no scene called %s\n", workload.scene);
    else if (workload.print_rle)
        done = print_rle(world);
    else
        print_timing(world, &workload);
    world_destroy(world);
    return done ? 0 : 1;
}
