// Lines of history, and their checkpoints.
//
// A line is one way through a game: some of the journal's entries, whose generations never fall.
// The present has one, and so has each automatic save that resumes a game. Lines share their
// entries, and they share checkpoints too: each has a parent, and a line names its newest.
//
// A checkpoint is the world after the line's entries up to its `seq`, advanced to its `generation`.
// Later entries are at that generation or beyond. One with no parent is the earliest moment that
// its lines can reach.
#pragma once

#include "base/spans.h"
#include "store/store.h"

// Any other line has the id of its save.
#define PRESENT_LINE 0
// The present's entries run on to here, so a new one is on it without a word.
#define LINE_END LARGEST_WHOLE_NUMBER

// Starts as {0}. Its sets may also have numbers whose entries have left the journal.
typedef struct Line {
    int64_t checkpoint; // 0 if there is no such line
    Spans entries;
    Spans retracted; // edits that have left it, and may come back
} Line;

void line_free(Line *line);
Line line_copy(const Line *line);
// The seq that began its game, by which games are told apart; 0 if it is empty.
int64_t line_game(const Line *line);
// Drops all that comes after that entry.
void line_cut(Line *line, int64_t last_seq);

void store_put_line(Store *store, int64_t id, const Line *line);
// The caller frees the line, even on failure.
bool store_read_line(Store *store, int64_t id, Line *line, Error *error);

typedef struct Checkpoint {
    int64_t id; // above its parent's; 0 for none
    int64_t image;
    int64_t seq;
    int64_t generation;
    int64_t time_ms;
    int64_t replay_ns;     // roughly, from its parent
    int64_t journal_bytes; // since its parent
} Checkpoint;

// Makes it the line's newest, and sets its id.
void store_add_checkpoint(Store *store, int64_t line, Checkpoint *checkpoint);
// The line's newest that is no later than both.
bool store_find_checkpoint(Store *store, const Line *line, int64_t seq, int64_t generation,
                           Checkpoint *checkpoint, Error *error);

// How far back a line reaches.
typedef struct History {
    HistoryInfo info;
    int64_t base_seq; // of its oldest checkpoint: only later entries can be replayed
} History;

bool store_read_history(Store *store, const Line *line, History *history, Error *error);

// For the other modules of this folder.

// Begins a query in which `chain` is a checkpoint and all its ancestors.
#define WITH_CHAIN_FROM(id)                                                                        \
    "WITH RECURSIVE chain AS (SELECT * FROM checked_checkpoints WHERE id = " id                    \
    " UNION ALL SELECT up.* FROM checked_checkpoints AS up, chain"                                 \
    " WHERE up.id = chain.parent AND up.id < chain.id) "

// As store_read_line(), within a transaction.
Line lines_read(Sql *sql, int64_t id);
