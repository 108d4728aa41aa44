// The tick.
#include "board/tick.h"

#include "base/memory.h"
#include "board/committer.h"
#include "board/events.h"
#include "board/history/timeline.h"
#include "board/scheduler.h"
#include "system/limits.h"

#include <stdio.h>
#include <stdlib.h>

// A settled or hashed world has no limit to its speed. This one keeps it from spinning the
// processor and running out of generations. To go faster, ask for more in each tick.
#define MAX_FLAT_OUT_PER_SLICE (INT64_C(1) << 18)
// With this long to go, it is not worth waiting for the next tick to pass.
#define AMPLE_ROOM_NS (100 * MILLISECOND_NS)
// A slice also costs a turn and perhaps a frame, so a throttled tick takes few.
#define MIN_REST_NS (100 * MILLISECOND_NS)
#define MEMORY_RETRY_NS SECOND_NS

typedef struct Throttle {
    double share;
    int64_t until_ns; // of the rest after the last slice
} Throttle;

struct Tick {
    const Parts *parts;
    Throttle throttle;
    int64_t due_ns;
    int64_t generations_left; // of the tick in hand
    bool has_just_stepped;    // in this turn
    bool overruns;
};

Tick *tick_create(const Parts *parts) {
    Tick *tick = memory_alloc(sizeof *tick);
    tick->parts = parts;
    return tick;
}

void tick_destroy(Tick *tick) {
    free(tick);
}

static const Status *status_of(const Tick *tick) {
    return game_status(tick->parts->game);
}

static int64_t interval_ns(const Tick *tick) {
    return status_of(tick)->interval_ms * MILLISECOND_NS;
}

static void reset(Tick *tick, int64_t due_ns) {
    *tick = (Tick){.parts = tick->parts, .throttle = tick->throttle, .due_ns = due_ns};
}

void tick_restart(Tick *tick) {
    reset(tick, parts_now_ns(tick->parts) + interval_ns(tick));
}

void tick_change_interval(Tick *tick, int64_t old_interval_ms) {
    int64_t due_ns = tick->due_ns - old_interval_ms * MILLISECOND_NS + interval_ns(tick);
    reset(tick, number_max(due_ns, parts_now_ns(tick->parts)));
}

void tick_throttle(Tick *tick, double share) {
    tick->throttle.share = share;
}

static void rest(Tick *tick, int64_t rest_ns) {
    tick->throttle.until_ns =
        number_max(tick->throttle.until_ns, parts_now_ns(tick->parts) + rest_ns);
}

void tick_stop_at_limit(Tick *tick, const char *reason) {
    const Parts *parts = tick->parts;
    Status status = *game_status(parts->game);
    status.running = false;
    snprintf(status.reason, sizeof status.reason, "%.*s", (int)sizeof status.reason - 1, reason);
    log_write(&parts->log, log_owners_level(&parts->log, LOG_LEVEL_WARNING), "stopped: %s",
              status.reason);
    game_set_status(parts->game, &status);
    committer_mark_unsynced(parts->committer, true);
    events_send_status(parts->events);
}

Advance tick_advance(Tick *tick, int64_t generations) {
    const Parts *parts = tick->parts;
    Error limit;
    Advance advance = game_advance(parts->game, generations, &limit);
    timeline_add_backlog(parts->timeline, (Backlog){.replay_ns = advance.spent_ns});
    if (advance.generations > 0)
        committer_mark_unsynced(parts->committer, false);
    double share = tick->throttle.share;
    if (share > 0)
        rest(tick, number_max((int64_t)((double)advance.spent_ns / share), MIN_REST_NS));
    if (advance.end == STEP_MEMORY_FULL && status_of(tick)->running &&
        game_arena_fits(parts->game, game_most_memory_bytes(parts->game)))
        rest(tick, MEMORY_RETRY_NS);
    else if (advance.full)
        tick_stop_at_limit(tick, limit.message);
    return advance;
}

static void run_flat_out(Tick *tick, int64_t now_ns) {
    int64_t per_tick = status_of(tick)->generations_per_tick;
    int64_t most = number_max(MAX_FLAT_OUT_PER_SLICE / per_tick, 1) * per_tick;
    Advance advance = tick_advance(tick, most);
    tick->generations_left = (most - advance.generations) % per_tick;
    tick->overruns = true;
    tick->due_ns = advance.generations == most ? now_ns + SLICE_NS : now_ns;
    events_count_ticks(tick->parts->events, (advance.generations + per_tick - 1) / per_tick,
                       advance.spent_ns, 0);
}

static void begin_tick(Tick *tick, int64_t now_ns) {
    int64_t late_ns = now_ns - tick->due_ns;
    tick->due_ns += (late_ns / interval_ns(tick) + 1) * interval_ns(tick);
    tick->generations_left = status_of(tick)->generations_per_tick;
    events_count_ticks(tick->parts->events, 1, 0, late_ns);
}

static void continue_tick(Tick *tick) {
    Advance advance = tick_advance(tick, tick->generations_left);
    tick->generations_left -= advance.generations;
    tick->overruns = tick->generations_left > 0 || parts_now_ns(tick->parts) >= tick->due_ns;
    events_count_ticks(tick->parts->events, 0, advance.spent_ns, 0);
}

static bool is_on(const Tick *tick) {
    return status_of(tick)->running && scheduler_is_free(tick->parts->scheduler, RESOURCE_TICK);
}

int64_t tick_work(Tick *tick) {
    tick->has_just_stepped = false;
    if (!is_on(tick) || !scheduler_is_free(tick->parts->scheduler, RESOURCE_WORLD))
        return NEVER_NS;
    int64_t now_ns = parts_now_ns(tick->parts);
    if (now_ns < tick->throttle.until_ns)
        return tick->throttle.until_ns;
    tick->has_just_stepped = tick->generations_left > 0 || now_ns >= tick->due_ns;
    if (tick->generations_left == 0 && now_ns >= tick->due_ns) {
        if (interval_ns(tick) == 0) {
            run_flat_out(tick, now_ns);
            return tick->due_ns;
        }
        begin_tick(tick, now_ns);
    }
    if (tick->generations_left > 0)
        continue_tick(tick);
    return tick->generations_left > 0 ? AT_ONCE_NS : tick->due_ns;
}

bool tick_is_stepping(const Tick *tick) {
    return status_of(tick)->running || !scheduler_is_free(tick->parts->scheduler, RESOURCE_TICK);
}

bool tick_overruns(const Tick *tick) {
    return status_of(tick)->running && tick->overruns;
}

bool tick_would_be_delayed(const Tick *tick, int64_t now_ns, int64_t work_ns) {
    return is_on(tick) && now_ns + work_ns > tick->throttle.until_ns &&
           (tick->generations_left > 0 || (!tick->overruns && now_ns + work_ns > tick->due_ns));
}

bool tick_leaves_room(const Tick *tick) {
    return !is_on(tick) || tick->has_just_stepped ||
           tick->due_ns - parts_now_ns(tick->parts) >= AMPLE_ROOM_NS;
}
