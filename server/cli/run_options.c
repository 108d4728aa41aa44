// The flags of `lifeboard run`.
#include "cli/run_options.h"

#include "base/memory.h"
#include "cli/run_picture.h"
#include "life/world.h"
#include "system/limits.h"
#include "system/machine.h"

#define FIELD(name) offsetof(RunSettings, name)

enum {
    MAX_KERNELS = 8,
    MAX_THREADS = 256,
    MIN_SIZE = 16,
    // Of a GIF.
    MAX_FRAMES = 10000,
    MIN_FRAME_MS = 20, // browsers show a shorter frame for much longer
    MAX_FRAME_MS = 5000,
    DEFAULT_SIZE = 512,
    DEFAULT_FRAMES = 100,
    DEFAULT_FRAME_MS = 50,
};

static const Option OPTIONS[] = {
    {"generations", "N", OPTION_INTEGER, FIELD(generations),
     "how far to advance, from the file's own generation",
     .otherwise = "0, or one for each frame of a GIF", .max = PATTERN_MAX_GENERATION},
    {"rule", "R", OPTION_TEXT, FIELD(rule_text),
     "read the file as though it named this rule and grid, such as HighLife or B3/S23:T64,64",
     .otherwise = "the file's"},
    {"output", "FILE", OPTION_TEXT, FIELD(output_path),
     "where the result goes; a name that ends in .gz is gzipped", .otherwise = "standard output"},
    {"format", "F", OPTION_TEXT, FIELD(format), "rle, cells, life105, life106, mc, png or gif",
     .otherwise = "by a name in .cells, .lif, .mc, .png or .gif, else rle"},
    {"stats", NULL, OPTION_SWITCH, FIELD(stats),
     .help = "print figures about the result as JSON, in place of its cells"},
    {"identify", NULL, OPTION_SWITCH, FIELD(identify),
     .help = "the same, with what the result is: its kind, period, speed, apgcode or fate"},
    {"census", NULL, OPTION_SWITCH, FIELD(census), .help = "the same, with a count of its objects"},
    {"threads", "N", OPTION_INTEGER, FIELD(threads), "how many threads step",
     .otherwise = "the usable cores", .min = 1, .max = MAX_THREADS},
    {"max-memory", "SIZE", OPTION_SIZE, FIELD(max_memory_bytes), "give up when the cells need more",
     .otherwise = "half of the machine's, at most 4G", .min = MIB},
    {"kernel", "NAME", OPTION_TEXT, FIELD(kernel),
     "the code that steps, such as avx512, avx2 or portable", .otherwise = "the fastest"},
    {"engine", "NAME", OPTION_CHOICE, FIELD(engine),
     "tiles go a generation at a time, and hash is HashLife", .preset = "auto",
     .choices = WORLD_ENGINE_NAMES},

    {"area", "X,Y,W,H", OPTION_LIST, FIELD(area_items), "the rectangle to show",
     .otherwise = "all the cells", .heading = "Flags of a PNG, and of a GIF, which is a timelapse"},
    {"size", "PIXELS", OPTION_INTEGER, FIELD(size), "the most pixels on a side",
     .otherwise = "512 for a GIF; a PNG is as large as its cells need", .min = MIN_SIZE,
     .max = RUN_MAX_PICTURE_SIZE},
    {"frames", "N", OPTION_INTEGER, FIELD(frames), "how many frames a GIF has, evenly spaced",
     .otherwise = "100", .min = 2, .max = MAX_FRAMES},
    {"frame-ms", "MS", OPTION_INTEGER, FIELD(frame_ms), "how long it shows each", .otherwise = "50",
     .min = MIN_FRAME_MS, .max = MAX_FRAME_MS},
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

static bool read_area(const OptionList *list, Rect *area, Error *error) {
    *area = RECT_EVERYWHERE;
    if (list->count == 0)
        return true;
    if (list->count != 4)
        return error_set(error, ERROR_BAD_REQUEST, "--area takes four numbers: X,Y,W,H");
    const int64_t most = COORDINATE_LIMIT;
    return options_read_integer(list->items[0], "X of --area", -most, most, &area->x, error) &&
           options_read_integer(list->items[1], "Y of --area", -most, most, &area->y, error) &&
           options_read_integer(list->items[2], "W of --area", 1, most, &area->w, error) &&
           options_read_integer(list->items[3], "H of --area", 1, most, &area->h, error);
}

bool run_options_writes_result(const RunSettings *settings) {
    return !(settings->stats || settings->identify || settings->census) || settings->output.path;
}

static bool check_picture_flags(const RunSettings *settings, Error *error) {
    OutputKind kind = settings->output.kind;
    if (kind != OUTPUT_GIF && (settings->frames || settings->frame_ms))
        return error_set(error, ERROR_BAD_REQUEST, "--frames and --frame-ms go only with a GIF");
    if (kind == OUTPUT_GIF && !run_options_writes_result(settings))
        return error_set(error, ERROR_BAD_REQUEST,
                         "JSON and a GIF cannot share standard output; give --output a file");
    return kind != OUTPUT_PATTERN || !(settings->size || settings->area_items.count) ||
           error_set(error, ERROR_BAD_REQUEST, "--area and --size go only with a PNG or a GIF");
}

static void fill_in_defaults(RunSettings *settings) {
    if (settings->output.kind == OUTPUT_GIF) {
        settings->size = settings->size ? settings->size : DEFAULT_SIZE;
        settings->frames = settings->frames ? settings->frames : DEFAULT_FRAMES;
        settings->frame_ms = settings->frame_ms ? settings->frame_ms : DEFAULT_FRAME_MS;
    }
    if (settings->generations < 0)
        settings->generations = number_max(settings->frames - 1, 0);
}

bool run_options_parse(int argc, char **argv, RunSettings *settings, ExitStatus *status) {
    settings->generations = -1;
    settings->threads = number_min(machine_cores(), MAX_THREADS);
    settings->max_memory_bytes = machine_default_world_bytes();
    Operands operands;
    if (!options_parse(&USAGE, argc, argv, settings, &operands, status))
        return false;
    settings->path = operands.items[0];

    Error error;
    if ((settings->rule_text && !rule_parse(settings->rule_text, &settings->rule, &error)) ||
        !check_kernel(settings->kernel, &error) ||
        !output_choose(settings->output_path, settings->format, &settings->output, &error) ||
        !check_picture_flags(settings, &error) ||
        !read_area(&settings->area_items, &settings->area, &error)) {
        *status = exit_usage(USAGE.command, &error);
        return false;
    }
    fill_in_defaults(settings);
    return true;
}
