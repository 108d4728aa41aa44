// The parts of a board that work in its turns. Each *_work() does a slice of what is due, and
// returns when it next wants one. A part that waits for another returns NEVER_NS, and the other
// calls board_stir() in due course.
#pragma once

#include "board/state.h"

// dispatch.c: takes commands in, and hands each to its handler when its turn has come.
void dispatch_init(Queue *queue);
void dispatch_free(Queue *queue);
void dispatch_accept(Queue *queue, Command *commands);
int64_t dispatch_work(Board *board);

// batch.c: commits edits in groups.
// Applies the edit, and has it committed with the others of this turn. It fails only at the commit.
// Returns what it takes in the journal.
int64_t batch_add_edit(Board *board, Command *command, UndoMove move, Edit *edit);
void batch_add_player(Board *board, const Player *player);
// Whether it is time to commit, before the end of the turn.
bool batch_is_full(const Board *board);
// Commits the open batch, if there is one, and sends its replies.
void batch_commit(Board *board);

// task.c
void task_begin(Board *board, Task *task);
int64_t task_work(Board *board);
// Whether a `stop` has come since the task's command, or the board is closing.
bool task_is_interrupted(const Board *board, const Task *task);
void task_report(Board *board, Task *task, int64_t done, int64_t total);
// Replies, unless that is done, and frees the task.
void task_end(Board *board, Task *task);

// tick.c
// Starts counting from now.
void tick_restart(Board *board);
void tick_change_interval(Board *board, int64_t old_interval_ms);
bool tick_is_on(const Board *board);
// Whether this is as good a moment as any to hold the world. If not, the next tick ends in one.
bool tick_leaves_room(const Board *board);
int64_t tick_work(Board *board);

// publishing.c
int64_t publishing_work(Board *board);

// upkeep.c: notes of the generation, checkpoints, tidying, and trying a failed disk again.
Upkeep *upkeep_create(void);
// It has no capture and no job out by now.
void upkeep_destroy(Upkeep *upkeep);
int64_t upkeep_work(Board *board);
// Whether it is making a checkpoint. It starts none while there is a task other than a step.
bool upkeep_is_capturing(const Board *board);
// Something in the store is no longer needed.
void upkeep_want_tidy(Board *board);
// Whether a replay of that length has earned a checkpoint.
bool upkeep_is_worth_checkpoint(const Board *board, Backlog backlog);

// export.c and inquiry.c
int64_t export_work(Board *board);
int64_t inquiry_work(Board *board);

// replace.c
// Begins the errand's task: a new game in `world`, which it takes over, or for NULL a replay.
void replace_begin(Board *board, Errand *errand, World *world, bool running);

// startup.c: gives a new Board its world, from the store or from the config.
bool startup_run(Board *board, const BoardConfig *config, Error *error);
