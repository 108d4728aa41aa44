// Making, pricing and keeping a board's PNGs.
#include "board/query/png_picture.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/game.h"
#include "board/scheduler.h"
#include "board/tick.h"
#include "paint/png_write.h"
#include "system/limits.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_SIZE 1024
// All of a board is shown in at least so many cells, so that chat programs show it large.
#define MIN_WHOLE_WIDTH 48
#define MIN_WHOLE_HEIGHT 27

#define MAX_KEPT 8
// Older ones are dropped once all take more than this and the world, which its quota bounds.
#define FREE_KEPT_BYTES (64 * KIB)
#define MAX_AGE_NS (2 * SECOND_NS) // on a running board that nobody has edited since
// After each reading of the world, the board is left alone for this many times as long.
#define REST_PER_COST 20

// So many of each make a unit of reading.
#define PIXELS_PER_UNIT 64
#define SENT_BYTES_PER_UNIT 64

typedef struct Subject {
    Rect area; // RECT_EVERYWHERE for all the live cells
    int size;
} Subject;

typedef struct CachedPng {
    Subject subject;
    int64_t epoch, seq, generation;
    int64_t taken_ns;
    Buffer png;
} CachedPng;

struct PictureCache {
    CachedPng entries[MAX_KEPT]; // the last used first
    size_t count;
    bool is_making;
    int64_t rest_until_ns;
};

typedef struct Making {
    const Parts *parts;
    Command *command;
    CachedPng entry;
    Sample sample;
    int64_t spent_ns;
} Making;

// The cache

PictureCache *picture_cache_create(void) {
    return memory_alloc(sizeof(PictureCache));
}

void picture_cache_destroy(PictureCache *cache) {
    for (size_t i = 0; i < cache->count; i++)
        buffer_free(&cache->entries[i].png);
    free(cache);
}

// Moves it to the front. NULL if there is none.
static CachedPng *use_entry(PictureCache *cache, Subject subject) {
    for (size_t i = 0; i < cache->count; i++) {
        CachedPng entry = cache->entries[i];
        if (!rect_equal(entry.subject.area, subject.area) || entry.subject.size != subject.size)
            continue;
        memmove(cache->entries + 1, cache->entries, i * sizeof entry);
        cache->entries[0] = entry;
        return cache->entries;
    }
    return NULL;
}

// Takes the entry's PNG over.
static void keep_entry(PictureCache *cache, CachedPng entry, size_t max_bytes) {
    if (!use_entry(cache, entry.subject)) {
        cache->count += cache->count < MAX_KEPT;
        cache->entries[cache->count - 1].subject = entry.subject;
        use_entry(cache, entry.subject);
    }
    buffer_free(&cache->entries[0].png);
    cache->entries[0] = entry;

    size_t count = 1;
    for (size_t bytes = entry.png.length; count < cache->count; count++)
        if ((bytes += cache->entries[count].png.length) > max_bytes)
            break;
    while (cache->count > count)
        buffer_free(&cache->entries[--cache->count].png);
}

// `asked` has the moment at which the request came. Edits since then do not count, or on a busy
// board no picture would ever do for those who waited for it.
static bool is_fresh(const Parts *parts, const CachedPng *entry, const Result *asked) {
    return entry->epoch == game_status(parts->game)->epoch && entry->seq >= asked->seq &&
           (entry->generation >= asked->generation ||
            (tick_is_stepping(parts->tick) && parts_now_ns(parts) < entry->taken_ns + MAX_AGE_NS));
}

static void answer(const Parts *parts, Command *command, const CachedPng *entry) {
    Result *result = &command->result;
    result->generation = entry->generation;
    result->seq = entry->seq;
    buffer_append(&result->png, entry->png.data, entry->png.length);
    billing_charge_reading(parts->billing, command,
                           READING_PER_REQUEST + (int64_t)entry->png.length / SENT_BYTES_PER_UNIT,
                           0);
}

// Making one

// With a margin, and never a sliver.
static Rect frame_whole(Rect bounds) {
    Rect area = rect_grow(bounds, 1 + number_max(bounds.w, bounds.h) / 32);
    int64_t w = number_max(area.w, number_max(MIN_WHOLE_WIDTH, area.h / 2));
    int64_t h = number_max(area.h, number_max(MIN_WHOLE_HEIGHT, area.w / 2));
    return (Rect){area.x - (w - area.w) / 2, area.y - (h - area.h) / 2, w, h};
}

static Next keep(Task *task, void *state) {
    (void)task;
    Making *self = state;
    const World *world = game_world(self->parts->game);
    answer(self->parts, self->command, &self->entry);
    keep_entry(self->parts->pictures, self->entry,
               FREE_KEPT_BYTES + (world ? world_memory_bytes(world) : 0));
    self->entry.png = (Buffer){0};
    return TASK_DONE;
}

static Next paint(Task *task, void *state) {
    Making *self = state;
    int64_t began_ns = parts_now_ns(self->parts);
    Raster raster = raster_from_sample(&self->sample);
    bool ok = raster_write_png(&raster, &self->entry.png, task_error(task));
    raster_free(&raster);
    self->spent_ns += parts_now_ns(self->parts) - began_ns;
    return ok ? NEXT(keep, self) : task_failed(task);
}

static Next read_world(Task *task, void *state) {
    (void)task;
    Making *self = state;
    const Parts *parts = self->parts;
    World *world = game_world(parts->game);
    CachedPng *entry = &self->entry;
    entry->epoch = game_status(parts->game)->epoch;
    entry->seq = game_seq(parts->game);
    entry->generation = world_generation(world);
    entry->taken_ns = parts_now_ns(parts);

    Rect area = entry->subject.area;
    if (rect_equal(area, RECT_EVERYWHERE))
        area = frame_whole(world_bounds(world));
    self->sample = sample_take(world, framing_fit(area, entry->subject.size));
    self->spent_ns = parts_now_ns(parts) - entry->taken_ns;
    parts->pictures->rest_until_ns = entry->taken_ns + self->spent_ns * REST_PER_COST;
    return NEXT(paint, self, .on = thread_for_patterns(self->command));
}

static void release(void *state) {
    Making *self = state;
    self->parts->pictures->is_making = false;
    billing_charge_reading(self->parts->billing, self->command, 0, self->spent_ns);
    sample_free(&self->sample);
    buffer_free(&self->entry.png);
    free(self);
}

static Outcome begin_making(const Parts *parts, Command *command, Subject subject) {
    billing_charge_reading(parts->billing, command,
                           (int64_t)subject.size * subject.size / PIXELS_PER_UNIT, 0);
    Making *self = memory_alloc(sizeof *self);
    *self = (Making){.parts = parts, .command = command, .entry.subject = subject};
    parts->pictures->is_making = true;
    return scheduler_start(parts->scheduler, command, 0,
                           NEXT(read_world, self, .needs = RESOURCE_PRESENT,
                                .not_before_ns = parts->pictures->rest_until_ns),
                           release);
}

static Subject subject_of(const Request *request, const Status *status) {
    bool wants_home = rect_equal(request->area, RECT_EVERYWHERE) && !rect_is_empty(status->home);
    return (Subject){wants_home ? status->home : request->area,
                     request->size == ABSENT ? DEFAULT_SIZE : (int)request->size};
}

Outcome handle_picture(const Parts *parts, Command *command) {
    if (!billing_may_read(parts->billing, command, &command->result.error))
        return OUTCOME_DONE;
    game_stamp(parts->game, &command->result); // only the first time
    Subject subject = subject_of(&command->request, game_status(parts->game));
    const CachedPng *entry = use_entry(parts->pictures, subject);
    if (entry && is_fresh(parts, entry, &command->result)) {
        answer(parts, command, entry);
        return OUTCOME_DONE;
    }
    return parts->pictures->is_making ? OUTCOME_WAITING : begin_making(parts, command, subject);
}
