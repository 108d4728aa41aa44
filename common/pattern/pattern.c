// Pattern files: from bytes to the right format's reader, and from a format to its writer.
#include "pattern/pattern.h"

#include "base/memory.h"
#include "pattern/detect.h"
#include "pattern/format/life105.h"
#include "pattern/format/life106.h"
#include "pattern/format/macrocell_write.h"
#include "pattern/format/plaintext.h"
#include "pattern/format/rle.h"
#include "pattern/format/rle_write.h"
#include "pattern/mention.h"
#include "pattern/script.h"
#include "pattern/several.h"
#include "pattern/source.h"

#include <stdlib.h>
#include <strings.h>

enum {
    GOLLY_MAX_LINE_LENGTH = 19999,
    SUSPECT_GZIP_RATIO = 100, // a soup shrinks to a quarter, and sheer repetition to a thousandth
};

static const struct {
    const char *name;
    void (*write)(Writer *writer);
    bool keeps_all; // dying cells and the generation too
} FORMATS[] = {
    [FORMAT_RLE] = {"rle", rle_write, true},
    [FORMAT_PLAINTEXT] = {"cells", plaintext_write, false},
    [FORMAT_LIFE105] = {"life105", life105_write, false},
    [FORMAT_LIFE106] = {"life106", life106_write, false},
    [FORMAT_MACROCELL] = {"mc", macrocell_write, true},
};

static void warn_of_viewer_script(Reader *reader) {
    Span command;
    if (script_find_cell_command(reader->text, &command))
        reader_warn(
            reader, command.at,
            "the LifeViewer script is not run, so what its %.*s does to the cells is missing",
            (int)span_length(command), command.at);
}

// Leaves pattern->shape NULL if the trial only counted the cells. `counted_chunks` may be NULL.
static bool read_cells(Reader *reader, FormatReader *read, bool trial, size_t *counted_chunks) {
    Pattern *pattern = reader->pattern;
    reader->canvas = canvas_create(&pattern->rule, reader->limits->max_memory_bytes, trial);
    bool ok = read(reader) &&
              (pattern->tree || canvas_finish(reader->canvas, &pattern->shape, reader->error));
    if (counted_chunks)
        *counted_chunks = canvas_counted_chunks(reader->canvas);
    canvas_destroy(reader->canvas);
    return ok;
}

static bool read_text(Reader *reader) {
    FormatReader *read = detect_format(reader);
    if (!read)
        return false;
    several_check_skipped(reader, (Span){reader->text.at, reader->body.at});
    if (read != rle_read)
        several_end_at_second(reader);
    if (!read_cells(reader, read, true, NULL))
        return false;
    warn_of_viewer_script(reader);
    if (!reader->pattern->has_rule)
        mention_check_rule(reader);
    return reader->pattern->shape || reader->pattern->tree || read_cells(reader, read, false, NULL);
}

static Rule starting_rule(PatternOptions options) {
    if (options.forced_rule)
        return *options.forced_rule;
    if (!options.default_rule || options.default_rule->states == 2)
        return rule_life();
    Rule rule = *options.default_rule;
    rule.grid = (Grid){0};
    return rule;
}

static Reader begin_reading(const Source *source, const PatternLimits *limits,
                            PatternOptions options, Pattern *pattern, Error *error) {
    *pattern = (Pattern){.rule = starting_rule(options), .has_rule = options.forced_rule != NULL};
    return (Reader){
        .text = {source->text.data, source->text.data + source->text.length},
        .limits = limits,
        .forced_rule = options.forced_rule,
        .may_give_tree = options.may_give_tree,
        .states = pattern->rule.states,
        .pattern = pattern,
        .error = error,
    };
}

// The part of the memory limit that falls to a sample. A modest pattern is never judged by its
// pace, whatever padding follows it.
static size_t share_of_memory(const Source *sample, size_t max_bytes) {
    double part = (double)SOURCE_SAMPLE_BYTES / (double)sample->expanded_bytes;
    size_t share = (size_t)((double)max_bytes * part);
    share = share > CANVAS_TRIAL_BYTES ? share : CANVAS_TRIAL_BYTES;
    return share < max_bytes ? share : max_bytes;
}

// A small file of sheer repetition would take many seconds to read through. So its sample must hold
// a pattern or the comments above one, and keep within its share of the memory limit. Any other
// fault may come of the cut, and is for the whole text to settle.
static bool judge_sample(const Source *sample, const PatternLimits *limits, PatternOptions options,
                         Error *error) {
    PatternLimits share = {limits->max_text_bytes,
                           share_of_memory(sample, limits->max_memory_bytes)};
    Pattern pattern;
    Error fault;
    options.may_give_tree = false;
    Reader reader = begin_reading(sample, &share, options, &pattern, &fault);
    FormatReader *read = detect_format(&reader);
    if (!read)
        return is_one_of(*reader.text.at, "#!") ||
               error_set(error, fault.code,
                         "%s (of gzip that expands to %zu bytes, only the start is searched)",
                         fault.message, sample->expanded_bytes);

    size_t chunks;
    bool fits = read_cells(&reader, read, true, &chunks) ||
                chunks <= share.max_memory_bytes / shape_chunk_bytes(pattern.rule.states);
    pattern_free(&pattern);
    return fits || error_set(error, ERROR_TOO_LARGE,
                             "the gzip data expands to %zu bytes, and by the pace of its start "
                             "would pass the memory limit of %zu bytes for its cells",
                             sample->expanded_bytes, limits->max_memory_bytes);
}

static bool decode(const void *bytes, size_t length, const PatternLimits *limits,
                   PatternOptions options, Source *source, Error *error) {
    if (!source_decode(bytes, length, limits->max_text_bytes, true, source, error))
        return false;
    if (!source->is_sample)
        return true;
    bool is_suspect = source->expanded_bytes / SUSPECT_GZIP_RATIO >= length;
    if (is_suspect && !judge_sample(source, limits, options, error))
        return false;
    buffer_free(&source->text);
    return source_decode(bytes, length, limits->max_text_bytes, false, source, error);
}

bool pattern_read_with(const void *bytes, size_t length, const PatternLimits *limits,
                       PatternOptions options, Pattern *pattern, Error *error) {
    *pattern = (Pattern){0};
    Source source;
    bool ok = decode(bytes, length, limits, options, &source, error);
    if (ok) {
        Reader reader = begin_reading(&source, limits, options, pattern, error);
        ok = read_text(&reader);
    }
    buffer_free(&source.text);
    if (!ok)
        pattern_free(pattern);
    return ok;
}

bool pattern_read(const void *bytes, size_t length, const PatternLimits *limits, Pattern *pattern,
                  Error *error) {
    return pattern_read_with(bytes, length, limits, (PatternOptions){0}, pattern, error);
}

void pattern_free(Pattern *pattern) {
    shape_destroy(pattern->shape);
    quadtree_destroy(pattern->tree);
    *pattern = (Pattern){0};
}

void pattern_destroy(Pattern *pattern) {
    if (pattern)
        pattern_free(pattern);
    free(pattern);
}

int64_t pattern_population(const Pattern *pattern) {
    return pattern->tree ? quadtree_population(pattern->tree) : shape_population(pattern->shape);
}

Rect pattern_bounds(const Pattern *pattern) {
    return pattern->tree ? quadtree_bounds(pattern->tree) : shape_bounds(pattern->shape);
}

bool pattern_expand(Pattern *pattern, size_t max_bytes, Error *error) {
    if (!pattern->tree)
        return true;
    pattern->shape = quadtree_expand(pattern->tree, max_bytes);
    if (!pattern->shape)
        return error_set(error, ERROR_TOO_LARGE,
                         "cell by cell, the pattern would pass the memory limit of %zu bytes; the "
                         "format mc holds it as it is",
                         max_bytes);
    quadtree_destroy(pattern->tree);
    pattern->tree = NULL;
    return true;
}

bool pattern_format_from_name(const char *name, PatternFormat *format, Error *error) {
    for (size_t i = 0; i < ARRAY_LENGTH(FORMATS); i++) {
        if (strcasecmp(name, FORMATS[i].name) == 0) {
            *format = (PatternFormat)i;
            return true;
        }
    }
    return error_set(error, ERROR_BAD_REQUEST,
                     "\"%.40s\" is not a format; there are rle, cells, life105, life106 and mc",
                     name);
}

static bool write_expanded(Pattern pattern, PatternFormat format, size_t max_bytes, Buffer *text,
                           Error *error) {
    pattern.tree = quadtree_share(pattern.tree);
    bool ok =
        pattern_expand(&pattern, max_bytes > CANVAS_TRIAL_BYTES ? max_bytes : CANVAS_TRIAL_BYTES,
                       error) &&
        pattern_write(&pattern, format, max_bytes, text, error);
    pattern_free(&pattern);
    return ok;
}

bool pattern_write(const Pattern *pattern, PatternFormat format, size_t max_bytes, Buffer *text,
                   Error *error) {
    if (pattern->tree && (format != FORMAT_MACROCELL || pattern->rule.states > 2))
        return write_expanded(*pattern, format, max_bytes, text, error);
    if (!FORMATS[format].keeps_all && shape_highest_state(pattern->shape) > 1)
        return error_set(error, ERROR_UNSUPPORTED,
                         "the format %s cannot hold dying cells; rle and mc can",
                         FORMATS[format].name);
    size_t start = text->length;
    Writer writer = {
        .pattern = pattern,
        .bounds = pattern_bounds(pattern),
        .text = text,
        .max_length = max_bytes > SIZE_MAX - start ? SIZE_MAX : start + max_bytes,
    };
    rule_format(&pattern->rule, writer.rule);
    FORMATS[format].write(&writer);
    if (writer_has_room(&writer, 0))
        return true;
    buffer_truncate(text, start);
    return error_set(
        error, ERROR_TOO_LARGE, "as %s the pattern would pass the limit of %zu bytes of text%s",
        FORMATS[format].name, max_bytes, format == FORMAT_MACROCELL ? "" : "; mc may be shorter");
}

static bool is_life(const Rule *rule) {
    Rule life = rule_life();
    return rule_equal(rule, &life);
}

const char *pattern_write_caveat(const Pattern *pattern, PatternFormat format) {
    Rect bounds = pattern_bounds(pattern);
    Rect within_32_bits = {INT32_MIN, INT32_MIN, UINT32_MAX, UINT32_MAX};
    if (format == FORMAT_PLAINTEXT && !is_life(&pattern->rule))
        return "plaintext does not keep the rule; rle and mc do";
    if (!FORMATS[format].keeps_all && rule_alternates(&pattern->rule) && pattern->generation % 2)
        return "this B0 rule runs differently from an odd generation, and only rle and mc keep "
               "that";
    if (format == FORMAT_PLAINTEXT && bounds.w > GOLLY_MAX_LINE_LENGTH)
        return "Golly misreads plaintext rows this long; it reads rle and mc of any width";
    if (format != FORMAT_PLAINTEXT && format != FORMAT_MACROCELL &&
        !rect_has_rect(within_32_bits, bounds))
        return "Golly reads coordinates this large only from mc";
    return NULL;
}
