// Previews: a plan, and for some its replay, beside the running board.
#include "board/history/preview.h"

#include "base/memory.h"
#include "board/billing.h"
#include "board/history/conflicts.h"
#include "board/history/planners.h"
#include "board/query/picture.h"
#include "system/limits.h"

#include <stdlib.h>

// Around the edits of a revert, so that its pictures show what those hit.
#define SURROUNDINGS_CELLS 32

typedef struct Preview {
    const Parts *parts;
    Command *command;
    Plan plan;
    Replay *replay;
    Conflicts conflicts;
    Rect area;
} Preview;

static Picture *take_picture(const Preview *self, World *world) {
    Picture picture = {0};
    picture_take(&picture, world, self->area, self->command->request.size);
    return memory_copy(&picture, sizeof picture);
}

static Next finish(Task *task, void *state) {
    Preview *self = state;
    self->command->result.picture = take_picture(self, replay_world(self->replay));
    conflicts_finish(&self->conflicts, self->parts->store, task_error(task));
    return TASK_DONE;
}

static Next replay_slice(Task *task, void *state) {
    Preview *self = state;
    Replay *replay = self->replay;
    if (!replay_work_beside(replay, task_error(task)))
        return task_failed(task);
    if (replay_is_done(replay))
        return NEXT(finish, self, .needs = RESOURCE_STORE);
    if (!request_has(&self->command->request, STOPPABLE) &&
        replay_spent_ns(replay) > MAX_PEEK_REPLAY_NS) {
        error_format(task_error(task), ERROR_TOO_LARGE,
                     "that moment would take too long to replay for a look; a rewind can reach it");
        return task_failed(task);
    }
    replay_report(replay, task);
    return NEXT(replay_slice, self, .needs = replay_needs(replay));
}

static Next begin_replay(Task *task, void *state) {
    (void)task;
    Preview *self = state;
    self->replay = replay_create(self->parts, &self->plan.route);
    return NEXT(replay_slice, self, .needs = RESOURCE_STORE);
}

static Next give_dropped(Task *task, void *state) {
    (void)task;
    Preview *self = state;
    self->command->result.dropped = memory_copy(&self->plan.dropped, sizeof(Dropped));
    return TASK_DONE;
}

// Both pictures are of this moment.
static Next begin_revert(Task *task, void *state) {
    Preview *self = state;
    Result *result = &self->command->result;
    Rect edited = self->plan.bounds;
    if (rect_equal(self->area, RECT_EVERYWHERE) && !rect_is_empty(edited))
        self->area = rect_grow(edited, SURROUNDINGS_CELLS);
    result->before = take_picture(self, game_world(self->parts->game));
    game_stamp(self->parts->game, result);
    give_dropped(task, self);
    task_set_cancellable(task, true);
    Next first = begin_replay(task, self);
    replay_follow_present(self->replay);
    conflicts_watch(&self->conflicts, self->replay, result);
    return first;
}

static Next count_rewound(Task *task, void *state) {
    (void)task;
    return plan_count_dropped(&((Preview *)state)->plan, NEXT(give_dropped, state));
}

static Next count_reverted(Task *task, void *state) {
    (void)task;
    return plan_count_dropped(&((Preview *)state)->plan, NEXT(begin_revert, state));
}

static void release(void *state) {
    Preview *self = state;
    replay_destroy(self->replay);
    plan_free(&self->plan);
    free(self);
}

static Outcome start(const Parts *parts, Command *command, Planner *planner, Stage *then) {
    if (!billing_may_read(parts->billing, command, &command->result.error))
        return OUTCOME_DONE;
    Preview *self = memory_alloc(sizeof *self);
    *self = (Preview){parts, command, .area = command->request.area};
    Next first = plan_make(&self->plan, parts, command, planner, NEXT(then, self));
    return scheduler_start_metered(parts->scheduler, command, RESOURCE_PAST, first, release, self);
}

Outcome handle_peek(const Parts *parts, Command *command) {
    return start(parts, command, command->request.name ? plan_restore : plan_rewind, begin_replay);
}

Outcome handle_rewind_preview(const Parts *parts, Command *command) {
    return start(parts, command, plan_rewind, count_rewound);
}

Outcome handle_revert_preview(const Parts *parts, Command *command) {
    return start(parts, command, plan_revert, count_reverted);
}
