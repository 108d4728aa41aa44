// A timelapse: a replay, before a camera.
//
// It is stepped, painted and encoded on a worker, and comes to the board's thread only to read the
// store. It holds nothing that an edit, a retraction or tidying needs. So before each reading it
// asks which checkpoint is now the best for its next frame, and begins again from there if that is
// ahead of it. That skips what need not be replayed, and also whatever has been tidied away.
#include "board/history/timelapse.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/history/replay.h"
#include "paint/camera.h"
#include "system/limits.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// What it is likely to cost.
#define SETUP_NS (100 * MILLISECOND_NS)
#define PIXEL_NS 10

// A spell on the worker, between looks at whether it is still wanted. The count bounds the work if
// the clock stands still.
#define SPELL_NS (25 * MILLISECOND_NS)
#define MAX_SLICES_PER_SPELL 16

typedef struct Timelapse {
    const Parts *parts;
    Command *command;
    Camera *camera;
    int64_t last_generation;
    int64_t paid_ns, spent_ns, limit_ns;
    int hurried_shots; // in this pass

    Replay *replay;     // NULL between passes
    Replay *retired;    // for the worker to destroy, since a large world takes milliseconds
    int64_t checkpoint; // that the replay began from
    Line line;          // that it follows
    int64_t oldest_generation;
    size_t room_bytes;
} Timelapse;

// Frames that have been tidied away since it began show the oldest moment that is left.
static int64_t wanted_generation(const Timelapse *self) {
    return number_max(camera_next_generation(self->camera), self->oldest_generation);
}

// On the worker

static Stage review;

// Old checkpoints may be minutes of replay apart. Rather than fail for that, it shows the moment
// that it has got to. Replay may take a third of the time anywhere, and a second third evenly.
static bool must_hurry(const Timelapse *self) {
    int total = camera_total_shots(self->camera);
    int64_t third_ns = self->limit_ns / 3;
    return replay_is_whole(self->replay) &&
           self->spent_ns > third_ns + third_ns / total * (camera_shots_taken(self->camera) + 1);
}

static bool shoot(Timelapse *self, Error *error) {
    if (camera_is_at_start(self->camera))
        self->hurried_shots = 0;
    self->hurried_shots += !replay_is_done(self->replay);
    if (!camera_shoot(self->camera, replay_world(self->replay), error))
        return false;
    if (camera_is_at_start(self->camera)) {
        replay_destroy(self->replay);
        self->replay = NULL;
    }
    return true;
}

// Returns whether the spell may go on. If not, `error` may be set.
static bool work_a_little(Timelapse *self, Error *error) {
    Replay *replay = self->replay;
    replay_move_on(replay, wanted_generation(self));
    if (replay_is_done(replay))
        return shoot(self, error) && self->replay;
    // A hurried frame is followed by a look for the next one's checkpoint.
    if (must_hurry(self)) {
        shoot(self, error);
        return false;
    }
    return !replay_needs(replay) && replay_work(replay, self->room_bytes, error) &&
           !replay_is_full(replay);
}

static Next work(Task *task, void *state) {
    Timelapse *self = state;
    replay_destroy(self->retired);
    self->retired = NULL;
    int64_t until_ns = self->spent_ns + SPELL_NS;
    bool goes_on = true;
    for (int i = 0; goes_on && i < MAX_SLICES_PER_SPELL && self->spent_ns < until_ns; i++) {
        int64_t began_ns = parts_now_ns(self->parts);
        goes_on = work_a_little(self, task_error(task));
        self->spent_ns += parts_now_ns(self->parts) - began_ns;
    }
    return task_error(task)->code ? TASK_DONE : NEXT(review, self, .needs = RESOURCE_STORE);
}

// On the board's thread

static bool check_wanted(const Timelapse *self, Error *error) {
    const Command *command = self->command;
    if (command->is_abandoned)
        return error_set(error, ERROR_CANCELLED, "the timelapse was withdrawn");
    return !command->is_preempted ||
           error_set(error, ERROR_CANCELLED,
                     "the board's history was replaced while the timelapse was being made");
}

static bool check_kept(const Parts *parts, int64_t generation, Error *error) {
    int64_t oldest = timeline_history(parts->timeline).info.oldest_generation;
    return generation >= oldest ||
           error_set(error, ERROR_OUT_OF_RANGE,
                     "generation %" PRId64 " is in history that is no longer kept: the oldest "
                     "generation is %" PRId64,
                     generation, oldest);
}

static bool check_limits(Timelapse *self, Error *error) {
    const Parts *parts = self->parts;
    if (self->spent_ns > self->limit_ns)
        return error_set(error, ERROR_TOO_LARGE,
                         "the timelapse needs more than %" PRId64
                         " s of work; ask for fewer frames or a smaller size",
                         self->limit_ns / SECOND_NS);
    // A rewind or a retraction may want the same room meanwhile.
    size_t most_bytes = game_world_config(parts->game)->max_memory_bytes / 2;
    self->room_bytes = replay_memory_room(parts->game);
    if (self->room_bytes > most_bytes)
        self->room_bytes = most_bytes;
    if (self->replay && replay_is_full(self->replay) && !game_trim(parts->game))
        return error_set(error, ERROR_TOO_LARGE,
                         "a timelapse's past must fit beside the present, and in half of the "
                         "memory limit (%s)",
                         game_memory_flag(parts->game));
    bool has_first = self->command->request.from != ABSENT;
    return check_kept(
        parts, has_first ? camera_next_generation(self->camera) : self->last_generation, error);
}

static bool is_better_start(const Timelapse *self, const Checkpoint *checkpoint) {
    const Replay *replay = self->replay;
    if (!replay)
        return true;
    if (!replay_is_whole(replay))
        return checkpoint->id != self->checkpoint;
    return checkpoint->seq > replay_seq(replay) ||
           checkpoint->generation > world_generation(replay_world(replay));
}

// Takes the line over.
static void begin_replay(Timelapse *self, const Line *line, const Checkpoint *checkpoint) {
    self->retired = self->replay;
    line_free(&self->line);
    self->line = *line;
    self->checkpoint = checkpoint->id;
    self->replay = replay_create(self->parts, &(Route){.from = *checkpoint,
                                                       .entries = &self->line.entries,
                                                       .last_seq = game_seq(self->parts->game),
                                                       .generation = wanted_generation(self)});
    replay_keep_apart(self->replay);
}

static bool seek(Timelapse *self, Error *error) {
    Store *store = self->parts->store;
    self->oldest_generation = timeline_history(self->parts->timeline).info.oldest_generation;
    Line line;
    Checkpoint checkpoint;
    bool ok =
        store_read_line(store, PRESENT_LINE, &line, error) &&
        store_find_checkpoint(store, &line, LINE_END, wanted_generation(self), &checkpoint, error);
    if (ok && is_better_start(self, &checkpoint))
        begin_replay(self, &line, &checkpoint);
    else
        line_free(&line);
    return ok;
}

static void finish(Timelapse *self) {
    Result *result = &self->command->result;
    result->gif = camera_take_gif(self->camera);
    if (self->hurried_shots == 0)
        return;
    char warning[160];
    snprintf(warning, sizeof warning,
             "for want of time, %d of the frames show an earlier generation than their own",
             self->hurried_shots);
    result_warn(result, warning);
}

static Next review(Task *task, void *state) {
    Timelapse *self = state;
    Error *error = task_error(task);
    if (!check_wanted(self, error))
        return TASK_DONE;
    if (camera_is_done(self->camera)) {
        finish(self);
        return TASK_DONE;
    }
    int64_t began_ns = parts_now_ns(self->parts);
    if (!check_limits(self, error) || !seek(self, error) ||
        (replay_needs(self->replay) && !replay_work(self->replay, self->room_bytes, error)))
        return TASK_DONE;
    self->spent_ns += parts_now_ns(self->parts) - began_ns;
    task_report(task, camera_shots_taken(self->camera), camera_total_shots(self->camera));
    return NEXT(work, self, .on = ON_ANALYSIS_WORKER);
}

static bool has_its_turn(const void *state) {
    const Timelapse *self = state;
    return scheduler_is_free(self->parts->scheduler, RESOURCE_TIMELAPSE) ||
           !check_wanted(self, &(Error){0});
}

// It runs twice. The first time RESOURCE_TIMELAPSE is free, and the second time this task holds it.
static Next begin(Task *task, void *state) {
    Timelapse *self = state;
    if (!check_wanted(self, task_error(task)))
        return TASK_DONE;
    if (!scheduler_is_free(self->parts->scheduler, RESOURCE_TIMELAPSE))
        return NEXT(review, self, .needs = RESOURCE_STORE);
    // The stage repeats, so that the next turn begins by claiming memory for it.
    task_hold(task, RESOURCE_TIMELAPSE);
    return NEXT(begin, self);
}

static void release(void *state) {
    Timelapse *self = state;
    billing_end_timelapse(self->parts->billing, self->command,
                          number_max(self->spent_ns - self->paid_ns, 0));
    replay_destroy(self->replay);
    replay_destroy(self->retired);
    line_free(&self->line);
    camera_destroy(self->camera);
    free(self);
}

// Admission

static bool check_sender(const Parts *parts, const Command *command, Error *error) {
    Role least = game_status(parts->game)->settings.timelapse_role;
    if (command->role < least)
        return error_set(error, ERROR_FORBIDDEN, "timelapse needs the role %s on this board",
                         role_name(least));
    if (command->is_abandoned)
        return error_set(error, ERROR_CANCELLED, "the timelapse was withdrawn");
    return scheduler_count_aside(parts->scheduler, command).of_connection == 0 ||
           error_rate_limited(error, BUSY_RETRY_NS, "this connection has a timelapse under way");
}

static bool check_generation(const Parts *parts, int64_t generation, Error *error) {
    int64_t present = game_status(parts->game)->generation;
    return generation <= present
               ? check_kept(parts, generation, error)
               : error_set(error, ERROR_OUT_OF_RANGE,
                           "generation %" PRId64 " is yet to come: the board is at %" PRId64,
                           generation, present);
}

static CameraConfig configure_camera(const Parts *parts, const Request *request) {
    const Status *status = game_status(parts->game);
    Rect area = request->area;
    if (rect_equal(area, RECT_EVERYWHERE) && !rect_is_empty(status->home))
        area = status->home;
    if (rect_equal(area, RECT_EVERYWHERE) && !rect_is_empty(status->arena))
        area = status->arena;
    int64_t oldest = timeline_history(parts->timeline).info.oldest_generation;
    return (CameraConfig){
        .area = area,
        .from = request->from == ABSENT ? oldest : request->from,
        .to = request->to == ABSENT ? status->generation : request->to,
        .frames = (int)request->frames,
        .size = (int)request->size,
        .frame_ms = (int)request->frame_ms,
        .max_bytes = MAX_TIMELAPSE_BYTES,
    };
}

Outcome handle_timelapse(const Parts *parts, Command *command) {
    Error *error = &command->result.error;
    CameraConfig config = configure_camera(parts, &command->request);
    int64_t likely_ns = SETUP_NS + (int64_t)config.frames * config.size * config.size * PIXEL_NS;
    if (!check_sender(parts, command, error) || !check_generation(parts, config.from, error) ||
        !check_generation(parts, config.to, error) ||
        !billing_begin_timelapse(parts->billing, command, likely_ns, error))
        return OUTCOME_DONE;
    Timelapse *self = memory_alloc(sizeof *self);
    *self = (Timelapse){
        .parts = parts,
        .command = command,
        .camera = camera_create(&config),
        .last_generation = config.to,
        .paid_ns = likely_ns,
        .limit_ns = command->role == ROLE_ADMIN ? MAX_ADMIN_TIMELAPSE_NS : MAX_TIMELAPSE_NS,
    };
    return scheduler_start_aside(parts->scheduler, command,
                                 NEXT(begin, self, .until = has_its_turn), release);
}

void timelapse_cancel_all(const Parts *parts) {
    scheduler_preempt(parts->scheduler, REQUEST_TIMELAPSE);
}
