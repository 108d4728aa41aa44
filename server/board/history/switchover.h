// The one transaction in which a store's present is replaced by another, and all that it needs to
// have gathered. A crash before it leaves only images that nothing refers to.
#pragma once

#include "board/history/capture.h"
#include "board/history/plan.h"

typedef struct Switchover Switchover;

// It borrows the plan. With `frees_space` it may use the store's reserve.
Switchover *switchover_create(const Parts *parts, const Plan *plan, bool frees_space);
void switchover_destroy(Switchover *switchover);

// The stages that gather. Each leads to `then`, or fails the task.

// Images the present, whose line is then to be set aside. The task must hold RESOURCE_IMAGES.
Next switchover_keep_present(Switchover *switchover, Task *task, Next then);
// A long replay leaves checkpoints as it goes, in place of those that it makes untrue. This makes
// one if one is due.
Next switchover_pass_waypoint(Switchover *switchover, Replay *replay, Next then);
// Gives the new present the board's boundaries, and images it, unless it is an image already.
// `replay` may be NULL.
Next switchover_keep_result(Switchover *switchover, World *world, Replay *replay, Next then);

// Has the transaction list the present that it sets aside as that season, which it borrows.
void switchover_end_season(Switchover *switchover, const SeasonInfo *season);

// That of the present that it kept, or 0.
int64_t switchover_old_image(const Switchover *switchover);
// Whether it leaves anything for tidying to look at.
bool switchover_is_untidy(const Switchover *switchover);

// These three go in order, with nothing else committed in between.

// `status` is the new present's, but for what the world says.
void switchover_prepare(Switchover *switchover, World *world, const Status *status);
// It needs RESOURCE_STORE, and may be on any thread.
bool switchover_write(Switchover *switchover, Error *error);
// Makes the game agree with its store, and fills in the result. It takes the world over. `backlog`
// is what lies between the line's newest checkpoint and that world.
void switchover_apply(Switchover *switchover, World *world, Backlog backlog, Result *result);
