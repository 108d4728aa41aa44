// `lifeboard run`: advances a pattern without a server.
#include "cli/run.h"

#include "base/memory.h"
#include "cli/options.h"
#include "cli/run_identify.h"
#include "cli/run_output.h"
#include "cli/run_progress.h"
#include "life/shape_world.h"
#include "system/file.h"
#include "system/limits.h"
#include "system/machine.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Of the population and of coordinates, which is as far as a world can count.
#define MAX_NUMBER (INT64_MAX - 1)

enum {
    MAX_KERNELS = 8,
    MAX_THREADS = 256,
    LONG_RUN_GENERATIONS = 1 << 20,
};

typedef struct Settings {
    int64_t generations;
    const char *rule;
    const char *output;
    const char *format;
    bool stats, identify, census;
    int64_t threads;
    size_t max_memory_bytes;
    const char *kernel;
    int64_t engine;
} Settings;

typedef struct Stats {
    int64_t population;
    Rect bounds;
    const char *kernel;
    WorldEngine engine;
    int64_t stepping_ns;
} Stats;

static const Option OPTIONS[] = {
    {"generations", "N", OPTION_INTEGER, offsetof(Settings, generations),
     "how far to advance, from the file's own generation", .preset = "0",
     .max = PATTERN_MAX_GENERATION},
    {"rule", "R", OPTION_TEXT, offsetof(Settings, rule),
     "read the file as though it named this rule and grid, such as HighLife or B3/S23:T64,64",
     .otherwise = "the file's"},
    {"output", "FILE", OPTION_TEXT, offsetof(Settings, output),
     "where the result goes; a name that ends in .gz is gzipped", .otherwise = "standard output"},
    {"format", "F", OPTION_TEXT, offsetof(Settings, format),
     "rle, cells, life105, life106, mc or png",
     .otherwise = "by a name in .cells, .lif, .mc or .png, else rle"},
    {"stats", NULL, OPTION_SWITCH, offsetof(Settings, stats),
     .help = "print figures about the result as JSON, in place of its cells"},
    {"identify", NULL, OPTION_SWITCH, offsetof(Settings, identify),
     .help = "the same, with what the result is: its kind, period, speed, apgcode or fate"},
    {"census", NULL, OPTION_SWITCH, offsetof(Settings, census),
     .help = "the same, with a count of its objects"},
    {"threads", "N", OPTION_INTEGER, offsetof(Settings, threads), "how many threads step",
     .otherwise = "the usable cores", .min = 1, .max = MAX_THREADS},
    {"max-memory", "SIZE", OPTION_SIZE, offsetof(Settings, max_memory_bytes),
     "give up when the cells need more", .otherwise = "half of the machine's, at most 4G",
     .min = MIB},
    {"kernel", "NAME", OPTION_TEXT, offsetof(Settings, kernel),
     "the code that steps, such as avx512, avx2 or portable", .otherwise = "the fastest"},
    {"engine", "NAME", OPTION_CHOICE, offsetof(Settings, engine),
     "auto, tiles (a generation at a time) or hash (HashLife)", .preset = "auto",
     .choices = WORLD_ENGINE_NAMES},
};

static const Usage USAGE = {
    .command = "run",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .description =
        "Advances a pattern without a server, and prints the result. FILE is RLE, "
        "plaintext, Life 1.05 or 1.06, dblife, macrocell, MCell or an apgcode, gzipped or "
        "not; - is standard input.",
    .options = OPTIONS,
    .option_count = ARRAY_LENGTH(OPTIONS),
};

static bool check_kernel(const char *kernel, Error *error) {
    const char *names[MAX_KERNELS + 1] = {0};
    world_kernel_names(names, MAX_KERNELS);
    return !kernel || options_read_choice(kernel, "--kernel", names, &(int64_t){0}, error);
}

static void warn(const char *about, const char *warning) {
    if (warning && *warning)
        fprintf(stderr, "lifeboard: warning: %s: %s\n", about, warning);
}

static bool load(const char *path, const Settings *settings, const Rule *rule, Pattern *pattern,
                 Error *error) {
    Buffer bytes = {0};
    if (!file_read(path, PATTERN_MAX_TEXT_BYTES, &bytes, error))
        return false;
    // The cells are held twice while they are copied, and take more room in a world.
    PatternLimits limits = {PATTERN_MAX_TEXT_BYTES, settings->max_memory_bytes / 4};
    PatternOptions options = {.forced_rule = rule, .may_give_tree = true};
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

static StepEnd advance(World *world, const Settings *settings, int64_t *stepping_ns) {
    const char *terminal_kind = getenv("TERM");
    bool shown = isatty(STDERR_FILENO) && !(terminal_kind && strcmp(terminal_kind, "dumb") == 0);
    Clock clock = clock_system();
    return progress_step(world, settings->generations, &clock, shown ? stderr : NULL, stepping_ns)
        .end;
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
static bool begins_as_tree(const Pattern *pattern, const Settings *settings) {
    return settings->generations >= LONG_RUN_GENERATIONS && settings->engine != ENGINE_TILES &&
           rule_suits_trees(&pattern->rule) &&
           shape_chunk_count(pattern->shape) * SHAPE_CHUNK_BYTES <= settings->max_memory_bytes / 16;
}

// False if they do not fit.
static bool move_into_world(Pattern *pattern, World *world, const Settings *settings) {
    if (pattern->shape && begins_as_tree(pattern, settings)) {
        pattern->tree = quadtree_from_shape(pattern->shape, 0);
        shape_destroy(pattern->shape);
        pattern->shape = NULL;
    }
    bool fits = pattern->tree
                    ? world_paste(world, pattern->tree, (Point){0, 0}, 0, &(Error){0})
                    : shape_paint_within(pattern->shape, world, 0, settings->max_memory_bytes);
    shape_destroy(pattern->shape);
    quadtree_destroy(pattern->tree);
    pattern->shape = NULL;
    pattern->tree = NULL;
    return fits;
}

static void copy_from_world(Pattern *pattern, World *world) {
    if (world_prefers_tree(world))
        pattern->tree = world_take_tree(world, RECT_EVERYWHERE);
    else
        pattern->shape = shape_from_world(world, RECT_EVERYWHERE);
}

static bool check_end(StepEnd end, int64_t generation, const Settings *settings, Error *error) {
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

// Replaces the pattern with what it becomes. It may be left without cells unless `keep_cells` is
// set.
static bool evolve(Pattern *pattern, const Settings *settings, bool keep_cells, Stats *stats,
                   Error *error) {
    if (settings->generations > PATTERN_MAX_GENERATION - pattern->generation)
        return error_set(error, ERROR_OUT_OF_RANGE, "the generation would pass the limit of 2^60");
    stats->population = pattern_population(pattern);
    stats->bounds = pattern_bounds(pattern);
    if (stats->population > MAX_NUMBER && (settings->stats || settings->generations > 0))
        return error_set(error, ERROR_OUT_OF_RANGE, "the population is past the limit of 2^63");

    WorldConfig config = {
        .kernel = settings->kernel,
        .threads = (int)settings->threads,
        .max_memory_bytes = settings->max_memory_bytes,
        .engine = (WorldEngine)settings->engine,
        .max_number = MAX_NUMBER,
    };
    World *world = world_create(&config, &pattern->rule, pattern->generation);
    StepEnd end = STEP_DONE;
    if (settings->generations > 0) {
        end = move_into_world(pattern, world, settings)
                  ? advance(world, settings, &stats->stepping_ns)
                  : STEP_MEMORY_FULL;
        if (end == STEP_DONE && keep_cells)
            copy_from_world(pattern, world);
        pattern->generation = world_generation(world);
        stats->population = world_population(world);
        stats->bounds = world_bounds(world);
    }
    stats->kernel = world_kernel(world);
    stats->engine = world_engine(world);
    world_destroy(world);
    return check_end(end, pattern->generation, settings, error);
}

static bool write_result(Pattern *pattern, const Settings *settings, const Output *output,
                         Error *error) {
    bool takes_tree = output->png || output->format == FORMAT_MACROCELL;
    return (takes_tree || pattern_expand(pattern, settings->max_memory_bytes / 2, error)) &&
           output_write(output, pattern, error);
}

static bool run(const char *path, const Settings *settings, const Rule *rule, const Output *output,
                Error *error) {
    bool analyses = settings->identify || settings->census;
    bool writes_cells = !(settings->stats || analyses) || output->path;
    Pattern pattern = {0};
    Stats stats = {0};
    bool ok = (!writes_cells || output_check(output, error)) &&
              load(path, settings, rule, &pattern, error) &&
              evolve(&pattern, settings, writes_cells || analyses, &stats, error) &&
              (!writes_cells || write_result(&pattern, settings, output, error));
    if (ok && writes_cells && !output->png)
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
    Settings settings = {
        .threads = number_min(machine_cores(), MAX_THREADS),
        .max_memory_bytes = machine_default_world_bytes(),
    };
    Operands operands;
    ExitStatus status;
    if (!options_parse(&USAGE, argc, argv, &settings, &operands, &status))
        return status;

    Error error;
    Rule rule;
    Output output;
    if ((settings.rule && !rule_parse(settings.rule, &rule, &error)) ||
        !check_kernel(settings.kernel, &error) ||
        !output_choose(settings.output, settings.format, &output, &error))
        return exit_usage(USAGE.command, &error);
    if (!run(operands.items[0], &settings, settings.rule ? &rule : NULL, &output, &error))
        return exit_failed(&error);
    return EXIT_STATUS_DONE;
}
