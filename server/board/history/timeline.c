// The timeline.
#include "board/history/timeline.h"

#include "base/memory.h"
#include "board/game.h"
#include "store/budget.h"

#include <stdio.h>
#include <stdlib.h>

// What reading an entry back and applying it takes, at the least.
#define ENTRY_REPLAY_NS 4000
// A checkpoint is due once a restart would replay for this long, or for less where there are edits,
// whose players wait for that replay when they retract one...
#define MAX_REPLAY_NS SECOND_NS
#define MAX_EDITED_REPLAY_NS (150 * MILLISECOND_NS)
// ...and for at least this many times what the last checkpoint cost.
#define REPLAY_PER_CHECKPOINT_COST 3
// However much is to be replayed, checkpoints take only a part of the time.
#define PAUSE_PER_CHECKPOINT_COST 12

struct Timeline {
    const Parts *parts;
    Checkpoint checkpoint;
    Backlog backlog;
    int64_t checkpoint_cost_ns;
    History history;
    int64_t game;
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

Save timeline_make_save(const Timeline *timeline, const Command *command, int64_t image) {
    Save save = {.image = image, .game = timeline->game};
    SaveInfo *info = &save.info;
    info->time_ms = clock_wall_ms(&timeline->parts->clock);
    info->player = command->player.id;
    snprintf(info->player_name, sizeof info->player_name, "%s", command->player.name);
    snprintf(info->kind, sizeof info->kind, "%s", request_name(command->request.type));
    return save;
}

Checkpoint timeline_make_checkpoint(const Timeline *timeline) {
    const Parts *parts = timeline->parts;
    return (Checkpoint){
        .seq = game_seq(parts->game),
        .generation = game_status(parts->game)->generation,
        .time_ms = clock_wall_ms(&parts->clock),
        .replay_ns = timeline->backlog.replay_ns,
        .journal_bytes = timeline->backlog.journal_bytes,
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
    int64_t most_ns = backlog.journal_bytes ? MAX_EDITED_REPLAY_NS : MAX_REPLAY_NS;
    return backlog.replay_ns >= number_max(most_ns, worth_ns) ||
           backlog.journal_bytes >= store_journal_allowance_bytes(timeline->parts->store);
}

int64_t timeline_note_checkpoint_cost(Timeline *timeline, int64_t cost_ns) {
    timeline->checkpoint_cost_ns = cost_ns;
    return cost_ns * PAUSE_PER_CHECKPOINT_COST;
}

History timeline_history(const Timeline *timeline) {
    return timeline->history;
}

void timeline_note_edit(Timeline *timeline) {
    const Game *game = timeline->parts->game;
    timeline->history.info.last_edit_seq = game_seq(game);
    timeline->history.info.last_edit_generation = game_status(game)->generation;
}

bool timeline_read_history(Timeline *timeline, Error *error) {
    Store *store = timeline->parts->store;
    Line line;
    bool ok = store_read_line(store, PRESENT_LINE, &line, error) &&
              store_read_history(store, &line, &timeline->history, error);
    if (ok)
        timeline->game = line_game(&line);
    line_free(&line);
    return ok;
}

bool timeline_wants_tidy(const Timeline *timeline) {
    return timeline->wants_tidy;
}

void timeline_set_wants_tidy(Timeline *timeline, bool wants_tidy) {
    timeline->wants_tidy = wants_tidy;
}
