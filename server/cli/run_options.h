// The flags of `lifeboard run`.
#pragma once

#include "cli/options.h"
#include "cli/run_output.h"

typedef struct RunSettings {
    const char *path;
    int64_t generations;
    const char *rule_text, *output_path, *format; // each may be NULL
    bool stats, identify, census;
    int64_t threads;
    size_t max_memory_bytes;
    const char *kernel;
    int64_t engine;
    OptionList area_items;
    int64_t size; // 0 for a PNG that is as large as its cells need
    int64_t frames, frame_ms;

    // What the texts above have been read as.
    Rule rule; // if there is a `rule_text`
    Output output;
    Rect area; // RECT_EVERYWHERE if none is given
} RunSettings;

// JSON takes the result's place on standard output, but not in a file.
bool run_options_writes_result(const RunSettings *settings);

// As options_parse().
bool run_options_parse(int argc, char **argv, RunSettings *settings, ExitStatus *status);
