// The timeline: what the board remembers of its stored history, so that it need not ask the store.
//
// The world is always the newest checkpoint with the journal replayed on it, and then advanced.
#pragma once

#include "board/parts.h"
#include "store/journal.h"
#include "store/saves.h"

typedef struct Timeline Timeline;

// What a replay from a checkpoint has to do.
typedef struct Backlog {
    int64_t replay_ns;
    int64_t journal_bytes;
} Backlog;

Timeline *timeline_create(const Parts *parts);
void timeline_destroy(Timeline *timeline);

// An entry for the command, with the next seq. The caller adds what it wrote.
Entry timeline_make_entry(const Timeline *timeline, const Command *command);
// A named save of the image, in the present game, that has no name yet.
Save timeline_make_save(const Timeline *timeline, const Command *command, int64_t image);
// A checkpoint of the present that has no image yet.
Checkpoint timeline_make_checkpoint(const Timeline *timeline);
// What replaying the entry will cost, if it took that long to apply.
Backlog backlog_of_entry(const Entry *entry, int64_t applying_ns);

const Checkpoint *timeline_checkpoint(const Timeline *timeline);
// Whether the newest checkpoint is of the world as it now is.
bool timeline_is_at_checkpoint(const Timeline *timeline);
// `backlog` is what lies between the checkpoint and the present.
void timeline_set_checkpoint(Timeline *timeline, const Checkpoint *checkpoint, Backlog backlog);
Backlog timeline_backlog(const Timeline *timeline);
void timeline_add_backlog(Timeline *timeline, Backlog more);

// Whether a replay of that length has earned a checkpoint.
bool timeline_is_worth_checkpoint(const Timeline *timeline, Backlog backlog);
// Takes note of what one cost, and returns how long to leave before the next.
int64_t timeline_note_checkpoint_cost(Timeline *timeline, int64_t cost_ns);

// Of the present line.
History timeline_history(const Timeline *timeline);
// The newest entry is an edit.
void timeline_note_edit(Timeline *timeline);
// Needs RESOURCE_STORE. If the store cannot be read, it leaves the answer as it was.
bool timeline_read_history(Timeline *timeline, Error *error);

// Whether the store may hold something that is no longer needed.
bool timeline_wants_tidy(const Timeline *timeline);
void timeline_set_wants_tidy(Timeline *timeline, bool wants_tidy);
