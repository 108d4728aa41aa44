// Says in one sentence what a pattern is.
#include "analysis/sentence.h"

#include "base/buffer.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

static void add_number(Buffer *text, int64_t number) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, number);
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            buffer_append_char(text, ',');
        buffer_append_char(text, digits[i]);
    }
}

// Adds `before`, and then "1 cell" or "2 cells".
static void add_count(Buffer *text, const char *before, int64_t count, const char *noun) {
    buffer_append_text(text, before);
    add_number(text, count);
    buffer_printf(text, " %s%s", noun, count == 1 ? "" : "s");
}

static void describe_species(Buffer *text, const Species *species) {
    if (species->name)
        buffer_printf(text, "%s: ", species->name);
    if (species->kind == OBJECT_STILL_LIFE) {
        add_count(text, "a still life of ", species->min_population, "cell");
        return;
    }
    buffer_append_text(text, species->kind == OBJECT_SPACESHIP ? "a spaceship of period "
                                                               : "an oscillator of period ");
    add_number(text, species->period);
    if (species->kind == OBJECT_SPACESHIP)
        buffer_printf(text, " that moves at %s", species->speed);
}

static int64_t count_objects(const ObjectCensus *census) {
    int64_t count = census->unlisted + census->unidentified.count;
    for (size_t i = 0; i < census->row_count; i++)
        count += census->rows[i].places.count;
    return count;
}

// Adds "6 gliders" if all are of one named species, and otherwise counts them as `noun`.
static void add_objects(Buffer *text, const char *before, const ObjectCensus *census,
                        const char *noun) {
    int64_t count = count_objects(census);
    const CensusRow *row = census->row_count ? &census->rows[0] : NULL;
    // Names such as "loaf" and "eater 1" have plurals of their own. Those of spaceships do not.
    bool has_name = row && row->places.count == count && row->species.name &&
                    (count == 1 || row->species.kind == OBJECT_SPACESHIP);
    add_count(text, before, count, has_name ? row->species.name : noun);
}

static void describe_unknown(Buffer *text, const Identity *identity) {
    add_count(text, "its fate is unknown after ", identity->generations, "generation");
    if (identity->growth_period)
        buffer_append_text(text, ", but it has been growing steadily, as a puffer does");
    else if (identity->limit == ANALYSIS_MEMORY)
        buffer_append_text(text, ", as it is too large for the memory allowed");
    else if (identity->limit != ANALYSIS_GENERATIONS)
        buffer_append_text(text, ", when the time allowed ran out");
}

static void describe_fate(Buffer *text, const Identity *identity) {
    switch (identity->fate) {
    case FATE_UNKNOWN:
        describe_unknown(text, identity);
        break;
    case FATE_DIES:
        if (identity->at)
            add_count(text, "it dies out after ", identity->at, "generation");
        else
            buffer_append_text(text, "there are no live cells");
        break;
    case FATE_SETTLES:
        if (identity->at)
            add_count(text, "it settles after ", identity->at, "generation");
        add_objects(text, identity->at ? " into " : "it has already settled into ",
                    &identity->objects, "object");
        add_count(text, ", with ", identity->objects.population, "cell");
        if (identity->final_period > 2)
            add_count(text, ", and then repeats every ", identity->final_period, "generation");
        break;
    case FATE_GUN:
        add_objects(text, "a gun that emits ", &identity->objects, "spaceship");
        add_count(text, " every ", identity->gun_period, "generation");
        break;
    }
}

void sentence_write_summary(Identity *identity) {
    Buffer text = {0};
    if (identity->species.kind == OBJECT_OTHER)
        describe_fate(&text, identity);
    else
        describe_species(&text, &identity->species);
    snprintf(identity->summary, sizeof identity->summary, "%c%s.", toupper(text.data[0]),
             text.data + 1);
    buffer_free(&text);
}
