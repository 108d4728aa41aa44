// A board's quotas.
#include "board/site/quota.h"

#include "base/memory.h"
#include "board/game.h"
#include "board/scheduler.h"
#include "board/site/commons.h"
#include "board/site/listing.h"
#include "board/tick.h"
#include "system/limits.h"

#include <stdio.h>
#include <stdlib.h>

#define HOUR_SECONDS 3600.0
// So much of its processor time must have come back before a board may go on.
#define RESUMING_PART 0.01
// With less left than this, the tick of a board with an arena takes only a part of what comes back.
// The rest is for its players' requests.
#define THROTTLING_PART 0.1
#define THROTTLED_TICK_PART 0.5

struct BoardQuota {
    const Parts *parts;
    size_t claim_bytes, store_bytes;
    bool is_counted_as_running;

    Bucket *processor_time;
    Rate rate; // in nanoseconds
    int64_t spent_ns;
    int64_t resume_ns; // when it last ran out
};

BoardQuota *quota_create(const Parts *parts, Bucket *processor_time) {
    BoardQuota *quota = memory_alloc(sizeof *quota);
    *quota = (BoardQuota){.parts = parts, .processor_time = processor_time};
    if (parts->commons) {
        double hourly_ns = (double)(commons_quotas(parts->commons)->board_cpu_ms * MILLISECOND_NS);
        quota->rate = (Rate){hourly_ns / HOUR_SECONDS, hourly_ns};
    }
    return quota;
}

static const Card *card_of(const BoardQuota *quota) {
    return listing_card(quota->parts->listing);
}

static void count_as_running(BoardQuota *quota, bool is_running) {
    if (is_running != quota->is_counted_as_running)
        commons_count_running(quota->parts->commons, is_running ? 1 : -1);
    quota->is_counted_as_running = is_running;
}

void quota_destroy(BoardQuota *quota) {
    if (quota->parts->commons) {
        count_as_running(quota, false);
        commons_release_memory(quota->parts->commons, card_of(quota), quota->claim_bytes);
    }
    free(quota);
}

void quota_set_store_bytes(BoardQuota *quota, size_t store_bytes) {
    quota->store_bytes = store_bytes;
}

static bool check_disk(const BoardQuota *quota, Error *error) {
    Commons *commons = quota->parts->commons;
    size_t limit = commons_disk_limit_bytes(commons, card_of(quota));
    bool is_own = limit == commons_quotas(commons)->board_disk_bytes;
    const QuotaNames *names = commons_names(commons);
    struct QuotaName disk = is_own ? names->board_disk : names->site_disk;
    return quota->store_bytes < limit ||
           error_set(error, ERROR_TOO_LARGE,
                     "this %s has used its %s (%s, %.1f MiB); its owner can delete saves",
                     names->board, disk.noun, disk.flag, (double)limit / MIB);
}

static bool check_time(const BoardQuota *quota, Error *error) {
    int64_t wait_ns = quota->resume_ns - parts_now_ns(quota->parts);
    if (wait_ns <= 0)
        return true;
    const QuotaNames *names = commons_names(quota->parts->commons);
    char cause[100];
    snprintf(cause, sizeof cause, "this %s has used its processor time (%s)", names->board,
             names->cpu_flag);
    return error_rate_limited(error, wait_ns, cause);
}

// Returns whether that was the last of it.
static bool charge_time(BoardQuota *quota, int64_t spent_ns) {
    int64_t now_ns = parts_now_ns(quota->parts);
    Bucket *bucket = quota->processor_time;
    bucket_charge(bucket, quota->rate, (double)(spent_ns - quota->spent_ns), now_ns);
    quota->spent_ns = spent_ns;
    if (now_ns < quota->resume_ns || bucket_wait_ns(bucket, quota->rate, 0, now_ns) == 0)
        return false;
    quota->resume_ns =
        now_ns + bucket_wait_ns(bucket, quota->rate, quota->rate.burst * RESUMING_PART, now_ns);
    return true;
}

static double find_tick_share(const BoardQuota *quota) {
    Rate rate = quota->rate;
    bool is_low = bucket_wait_ns(quota->processor_time, rate, rate.burst * THROTTLING_PART,
                                 parts_now_ns(quota->parts)) > 0;
    return is_low ? rate.per_second / SECOND_NS * THROTTLED_TICK_PART : 0;
}

// All that the arena could hold is claimed beforehand, so that other boards cannot take it.
static size_t find_room_to_grow(const Game *game, size_t bytes) {
    if (!game_arena_fits(game, game_most_memory_bytes(game)))
        return bytes / 4;
    const Status *status = game_status(game);
    return (size_t)number_max(
        (int64_t)world_arena_bytes(status->arena, status->rule.states) - (int64_t)bytes, 0);
}

// Long work on the past may be building other worlds beside the present, which only the limit
// bounds.
static void claim_memory(BoardQuota *quota) {
    const Parts *parts = quota->parts;
    const World *world = game_world(parts->game);
    if (!world)
        return;
    size_t bytes = world_memory_bytes(world);
    bool is_replaying = scheduler_is_held_long(parts->scheduler, RESOURCE_PAST) ||
                        !scheduler_is_free(parts->scheduler, RESOURCE_TIMELAPSE);
    size_t room_bytes = is_replaying ? commons_quotas(parts->commons)->board_memory_bytes
                                     : find_room_to_grow(parts->game, bytes);
    game_set_memory_limit(parts->game,
                          commons_claim_memory(parts->commons, card_of(quota), &quota->claim_bytes,
                                               bytes, room_bytes));
}

bool quota_admit_world(BoardQuota *quota, Error *error) {
    const Game *game = quota->parts->game;
    claim_memory(quota);
    size_t limit = game_world_config(game)->max_memory_bytes;
    return world_memory_bytes(game_world(game)) <= limit ||
           error_set(error, ERROR_TOO_LARGE,
                     "these cells do not fit in the memory that is left for a %s (%s, %.1f MiB)",
                     commons_names(quota->parts->commons)->board, game_memory_flag(game),
                     (double)limit / MIB);
}

bool quota_may_run(const BoardQuota *quota, Error *error) {
    return !quota->parts->commons || (check_time(quota, error) && check_disk(quota, error));
}

bool quota_review(BoardQuota *quota, int64_t spent_ns) {
    const Parts *parts = quota->parts;
    if (!parts->commons)
        return false;
    claim_memory(quota);
    bool has_run_out = charge_time(quota, spent_ns);
    // An arena bounds the images, and the history has its budget, so running fills no disk.
    const Status *status = game_status(parts->game);
    bool runs_on = status->running && !rect_is_empty(status->arena);
    tick_throttle(parts->tick, runs_on ? find_tick_share(quota) : 0);
    Error limit;
    if (!runs_on && (status->running || (has_run_out && tick_is_stepping(parts->tick))) &&
        !quota_may_run(quota, &limit))
        tick_stop_at_limit(parts->tick, limit.message);
    count_as_running(quota, status->running);
    return has_run_out;
}

bool quota_admit(const BoardQuota *quota, const Request *request, Error *error) {
    return !quota->parts->commons ||
           ((!request_has(request, TAKES_DISK) || check_disk(quota, error)) &&
            (!request_has(request, TAKES_TIME) || check_time(quota, error)));
}
