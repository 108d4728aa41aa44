// `lifeboard run`: advances a pattern without a server.
#include "cli/run.h"

#include "cli/run_identify.h"
#include "cli/run_options.h"
#include "cli/run_picture.h"
#include "cli/run_progress.h"
#include "life/shape_world.h"
#include "paint/camera.h"
#include "system/file.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Of the population and of coordinates, which is as far as a world can count.
#define MAX_NUMBER (INT64_MAX - 1)

#define LONG_RUN_GENERATIONS (1 << 20)
#define MAX_GIF_BYTES (256 * MIB)

typedef struct Stats {
    int64_t population;
    Rect bounds;
    const char *kernel;
    WorldEngine engine;
    int64_t stepping_ns;
} Stats;

static void warn(const char *about, const char *warning) {
    if (warning && *warning)
        fprintf(stderr, "lifeboard: warning: %s: %s\n", about, warning);
}

static bool load(const RunSettings *settings, Pattern *pattern, Error *error) {
    const char *path = settings->path;
    Buffer bytes = {0};
    if (!file_read(path, PATTERN_MAX_TEXT_BYTES, &bytes, error))
        return false;
    // The cells are held twice while they are copied, and take more room in a world.
    PatternLimits limits = {PATTERN_MAX_TEXT_BYTES, settings->max_memory_bytes / 4};
    PatternOptions options = {.forced_rule = settings->rule_text ? &settings->rule : NULL,
                              .may_give_tree = true};
    bool ok = pattern_read_with(bytes.data, bytes.length, &limits, options, pattern, error);
    buffer_free(&bytes);

    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    if (!ok)
        return error_set(error, error->code, "%.150s: %s%s", name, error->message,
                         strstr(error->message, "memory limit") ? " (a quarter of --max-memory)"
                                                                : "");
    warn(name, pattern->warning);
    return true;
}

static Progress begin_progress(double generations) {
    const char *terminal_kind = getenv("TERM");
    bool shown = isatty(STDERR_FILENO) && !(terminal_kind && strcmp(terminal_kind, "dumb") == 0);
    return progress_begin(clock_system(), shown ? stderr : NULL, generations);
}

static void print_stats(const Pattern *pattern, const Stats *stats) {
    Rect bounds = stats->bounds;
    char rule[RULE_TEXT_SIZE];
    rule_format(&pattern->rule, rule);
    printf("{\"generation\":%" PRId64 ",\"population\":%" PRId64 ",\"rule\":\"%s\",\"bounds\":",
           pattern->generation, stats->population, rule);
    if (rect_is_empty(bounds))
        printf("null");
    else
        printf("{\"x\":%" PRId64 ",\"y\":%" PRId64 ",\"w\":%" PRId64 ",\"h\":%" PRId64 "}",
               bounds.x, bounds.y, bounds.w, bounds.h);
    printf(",\"kernel\":\"%s\",\"engine\":\"%s\",\"step_seconds\":%.6f}\n", stats->kernel,
           WORLD_ENGINE_NAMES[stats->engine], (double)stats->stepping_ns / SECOND_NS);
}

// A long run begins by hashing, and tiles for a start could take more memory than all of that. A
// shape that is near the limit is left to tiles, which it may need in the end.
static bool begins_as_tree(const Pattern *pattern, const RunSettings *settings) {
    return settings->generations >= LONG_RUN_GENERATIONS && settings->engine != ENGINE_TILES &&
           rule_suits_trees(&pattern->rule) &&
           shape_chunk_count(pattern->shape) * SHAPE_CHUNK_BYTES <= settings->max_memory_bytes / 16;
}

// False if they do not fit.
static bool copy_into_world(Pattern *pattern, World *world, const RunSettings *settings) {
    if (pattern->shape && begins_as_tree(pattern, settings)) {
        pattern->tree = quadtree_from_shape(pattern->shape, 0);
        shape_destroy(pattern->shape);
        pattern->shape = NULL;
    }
    return pattern->tree ? world_paste(world, pattern->tree, (Point){0, 0}, 0, &(Error){0})
                         : shape_paint_within(pattern->shape, world, 0, settings->max_memory_bytes);
}

static void drop_cells(Pattern *pattern) {
    shape_destroy(pattern->shape);
    quadtree_destroy(pattern->tree);
    pattern->shape = NULL;
    pattern->tree = NULL;
}

static void copy_from_world(Pattern *pattern, World *world) {
    if (world_prefers_tree(world))
        pattern->tree = world_take_tree(world, RECT_EVERYWHERE);
    else
        pattern->shape = shape_from_world(world, RECT_EVERYWHERE);
}

static bool check_end(StepEnd end, int64_t generation, const RunSettings *settings, Error *error) {
    if (end == STEP_MEMORY_FULL)
        return error_set(error, ERROR_TOO_LARGE,
                         "the pattern reached the memory limit of %zu MiB (--max-memory) at "
                         "generation %" PRId64,
                         settings->max_memory_bytes / MIB, generation);
    return end == STEP_DONE ||
           error_set(error, ERROR_OUT_OF_RANGE,
                     "the population would reach the limit of 2^63 after generation %" PRId64,
                     generation);
}

static World *create_world(const Pattern *pattern, const RunSettings *settings) {
    WorldConfig config = {
        .kernel = settings->kernel,
        .threads = (int)settings->threads,
        .max_memory_bytes = settings->max_memory_bytes,
        .engine = (WorldEngine)settings->engine,
        .max_number = MAX_NUMBER,
    };
    return world_create(&config, &pattern->rule, pattern->generation);
}

// Takes the pattern's cells into the empty world, and advances that.
static bool advance(Pattern *pattern, World *world, const RunSettings *settings, Stats *stats,
                    Error *error) {
    bool fits = copy_into_world(pattern, world, settings);
    drop_cells(pattern);
    Progress progress = begin_progress((double)settings->generations);
    StepEnd end =
        fits ? progress_advance(&progress, world, settings->generations) : STEP_MEMORY_FULL;
    stats->stepping_ns = progress_end(&progress);
    return check_end(end, world_generation(world), settings, error);
}

// The same, before a camera. That may want two passes, so the world may be replaced.
static bool film(Pattern *pattern, World **world, const RunSettings *settings, Stats *stats,
                 Buffer *gif, Error *error) {
    Camera *camera = camera_create(&(CameraConfig){
        .area = settings->area,
        .from = pattern->generation,
        .to = pattern->generation + settings->generations,
        .frames = (int)settings->frames,
        .size = (int)settings->size,
        .frame_ms = (int)settings->frame_ms,
        .max_bytes = MAX_GIF_BYTES,
    });
    Progress progress = begin_progress((double)settings->generations * camera_passes(camera));
    bool ok = true;
    while (ok && !camera_is_done(camera)) {
        StepEnd end;
        if (camera_is_at_start(camera)) {
            world_destroy(*world);
            *world = create_world(pattern, settings);
            end = copy_into_world(pattern, *world, settings) ? STEP_DONE : STEP_MEMORY_FULL;
        } else {
            end = progress_advance(&progress, *world,
                                   camera_next_generation(camera) - world_generation(*world));
        }
        ok = check_end(end, world_generation(*world), settings, error) &&
             camera_shoot(camera, *world, error);
    }
    stats->stepping_ns = progress_end(&progress);
    if (ok)
        *gif = camera_take_gif(camera);
    camera_destroy(camera);
    drop_cells(pattern);
    return ok;
}

// Replaces the pattern with what it becomes. It may be left without cells unless `keep_cells` is
// set. If the output is a GIF, that is made on the way.
static bool evolve(Pattern *pattern, const RunSettings *settings, bool keep_cells, Stats *stats,
                   Buffer *gif, Error *error) {
    if (settings->generations > PATTERN_MAX_GENERATION - pattern->generation)
        return error_set(error, ERROR_OUT_OF_RANGE, "the generation would pass the limit of 2^60");
    stats->population = pattern_population(pattern);
    stats->bounds = pattern_bounds(pattern);
    if (stats->population > MAX_NUMBER && (settings->stats || settings->generations > 0))
        return error_set(error, ERROR_OUT_OF_RANGE, "the population is past the limit of 2^63");

    World *world = create_world(pattern, settings);
    bool ok = true;
    if (gif || settings->generations > 0) {
        ok = gif ? film(pattern, &world, settings, stats, gif, error)
                 : advance(pattern, world, settings, stats, error);
        if (ok && keep_cells)
            copy_from_world(pattern, world);
        pattern->generation = world_generation(world);
        stats->population = world_population(world);
        stats->bounds = world_bounds(world);
    }
    stats->kernel = world_kernel(world);
    stats->engine = world_engine(world);
    world_destroy(world);
    return ok;
}

static bool encode_result(Pattern *pattern, const RunSettings *settings, Buffer *bytes,
                          Error *error) {
    if (settings->output.kind == OUTPUT_PNG)
        return run_write_png(pattern, settings->area, (int)settings->size, bytes, error);
    // Nothing is written that would be too long to read back.
    PatternFormat format = settings->output.format;
    return (format == FORMAT_MACROCELL ||
            pattern_expand(pattern, settings->max_memory_bytes / 2, error)) &&
           pattern_write(pattern, format, PATTERN_MAX_TEXT_BYTES, bytes, error);
}

static bool run(const RunSettings *settings, Error *error) {
    const Output *output = &settings->output;
    bool analyses = settings->identify || settings->census;
    bool writes = run_options_writes_result(settings);
    bool films = writes && output->kind == OUTPUT_GIF;
    bool writes_cells = writes && !films;
    Pattern pattern = {0};
    Stats stats = {0};
    Buffer bytes = {0};
    bool ok = (!writes || output_check(output, error)) && load(settings, &pattern, error) &&
              evolve(&pattern, settings, writes_cells || analyses, &stats, films ? &bytes : NULL,
                     error) &&
              (!writes_cells || encode_result(&pattern, settings, &bytes, error)) &&
              (!writes || output_write(output, &bytes, error));
    buffer_free(&bytes);
    if (ok && writes && output->kind == OUTPUT_PATTERN)
        warn("the result", pattern_write_caveat(&pattern, output->format));
    if (ok && settings->stats)
        print_stats(&pattern, &stats);
    ok = ok &&
         (!settings->identify || run_print_identity(&pattern, settings->max_memory_bytes, error)) &&
         (!settings->census || run_print_census(&pattern, settings->max_memory_bytes, error));
    pattern_free(&pattern);
    return ok;
}

ExitStatus run_main(int argc, char **argv) {
    RunSettings settings = {0};
    ExitStatus status;
    if (!run_options_parse(argc, argv, &settings, &status))
        return status;
    Error error;
    return run(&settings, &error) ? EXIT_STATUS_DONE : exit_failed(&error);
}
