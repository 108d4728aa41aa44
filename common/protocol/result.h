// The result of a request, from whoever works it out to the wire.
#pragma once

#include "analysis/report.h"
#include "base/buffer.h"
#include "pattern/pattern.h"
#include "protocol/records.h"

// Starts as {0}, and owns what it points to. Past `seq`, the ack has each part that is not zero
// or NULL, under the same name. So a list with no items must not be NULL.
typedef struct Result {
    Error error;        // ERROR_NONE if it was done
    int64_t generation; // at which it was done
    int64_t seq;        // of its own journal entry, or else of the newest

    Buffer saved, warning, pattern, token, board;
    Buffer film;     // lists of chunks, each with a comma before it
    Buffer png, gif; // the ack has them as `png_base64` and `gif_base64`
    int64_t invite, lock;
    int64_t *budget; // the cells that the sender may change now
    OnlinePlayer *you;
    Pattern *parsed; // its rule, and its cells if it has a shape
    Rect *bounds;
    Aim *aim; // the fields of these three are the ack's own
    Identity *identity;
    ObjectCensus *census;
    Overview *overview;
    HistoryInfo *history;
    Picture *picture, *before;
    Dropped *dropped; // its count and authors
    IdList seqs, conflicts;
    int64_t *untried;

    size_t count; // of whichever of these lists there is
    EditInfo *edits;
    SaveInfo *saves;
    OnlinePlayer *players;
    Ban *bans;
    Invite *invites;
    SeasonInfo *seasons;

    bool hides_addresses; // of `players` and `bans`

    BoardList *boards;
    Error *why_not; // the sender may not create a board; ERROR_NONE if they may

    EditorInfo *editors; // goes with `edits`, as its `players`
    size_t editor_count;
    EditMark *marks; // goes with `saves`
    size_t mark_count;
} Result;

void result_free(Result *result);

// Adds a sentence to the warning, unless it is empty.
void result_warn(Result *result, const char *sentence);

// These two add a warning if there is cause.
void result_warn_of_other_rule(Result *result, const Rule *patterns, const Rule *boards);
void result_warn_of_lost_grid(Result *result, const Rule *before, const Rule *after);

// The ack of a result that has no error, for the caller to own. `id` is JSON text.
Buffer result_write_ack(const Result *result, const char *id);
