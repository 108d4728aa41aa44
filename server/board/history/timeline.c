// The timeline.
#include "board/history/timeline.h"

#include "base/memory.h"
#include "board/game.h"
#include "store/budget.h"

#include <stdlib.h>

// What reading an entry back and applying it takes, at the least.
#define ENTRY_REPLAY_NS 4000
// A checkpoint is due once a restart would replay for this long...
#define MAX_REPLAY_NS SECOND_NS
// ...or for this many times what the last checkpoint cost, if that is longer.
#define REPLAY_PER_CHECKPOINT_COST 12

struct Timeline {
    const Parts *parts;
    Checkpoint checkpoint;
    Backlog backlog;
    int64_t checkpoint_cost_ns;
    HistoryInfo history;
    bool wants_tidy;
};

Timeline *timeline_create(const Parts *parts) {
    Timeline *timeline = memory_alloc(sizeof *timeline);
    timeline->parts = parts;
    timeline->wants_tidy = true; // a crash may have left something, or the budget may be smaller
    return timeline;
}

void timeline_destroy(Timeline *timeline) {
    free(timeline);
}

Entry timeline_make_entry(const Timeline *timeline, const Command *command) {
    const Parts *parts = timeline->parts;
    return (Entry){
        .seq = game_seq(parts->game) + 1,
        .generation = game_status(parts->game)->generation,
        .time_ms = clock_wall_ms(&parts->clock),
        .player = command->player.id,
        .kind = request_name(command->request.type),
    };
}

Backlog backlog_of_entry(const Entry *entry, int64_t applying_ns) {
    return (Backlog){number_max(applying_ns, ENTRY_REPLAY_NS), entry_size_bytes(entry)};
}

const Checkpoint *timeline_checkpoint(const Timeline *timeline) {
    return &timeline->checkpoint;
}

bool timeline_is_at_checkpoint(const Timeline *timeline) {
    const Game *game = timeline->parts->game;
    return timeline->checkpoint.seq == game_seq(game) &&
           timeline->checkpoint.generation == game_status(game)->generation;
}

void timeline_set_checkpoint(Timeline *timeline, const Checkpoint *checkpoint, Backlog backlog) {
    timeline->checkpoint = *checkpoint;
    timeline->backlog = backlog;
}

Backlog timeline_backlog(const Timeline *timeline) {
    return timeline->backlog;
}

void timeline_add_backlog(Timeline *timeline, Backlog more) {
    timeline->backlog.replay_ns += more.replay_ns;
    timeline->backlog.journal_bytes += more.journal_bytes;
}

bool timeline_is_worth_checkpoint(const Timeline *timeline, Backlog backlog) {
    int64_t worth_ns = timeline->checkpoint_cost_ns * REPLAY_PER_CHECKPOINT_COST;
    return backlog.replay_ns >= number_max(MAX_REPLAY_NS, worth_ns) ||
           backlog.journal_bytes >= store_journal_allowance_bytes(timeline->parts->store);
}

int64_t timeline_note_checkpoint_cost(Timeline *timeline, int64_t cost_ns) {
    timeline->checkpoint_cost_ns = cost_ns;
    return cost_ns * REPLAY_PER_CHECKPOINT_COST;
}

HistoryInfo timeline_history(const Timeline *timeline) {
    return timeline->history;
}

void timeline_note_edit(Timeline *timeline) {
    const Game *game = timeline->parts->game;
    timeline->history.last_edit_seq = game_seq(game);
    timeline->history.last_edit_generation = game_status(game)->generation;
}

bool timeline_read_history(Timeline *timeline, Error *error) {
    History history;
    if (!store_read_history(timeline->parts->store, &history, error))
        return false;
    timeline->history = history.info;
    return true;
}

bool timeline_wants_tidy(const Timeline *timeline) {
    return timeline->wants_tidy;
}

void timeline_set_wants_tidy(Timeline *timeline, bool wants_tidy) {
    timeline->wants_tidy = wants_tidy;
}
