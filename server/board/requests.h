// The handlers of the requests that reach a board. dispatch.c says what each must wait for.
#pragma once

#include "board/state.h"

// The cells that a request can name.
#define REQUEST_REACH                                                                              \
    ((Rect){-REQUEST_COORDINATE_LIMIT, -REQUEST_COORDINATE_LIMIT,                                  \
            2 * REQUEST_COORDINATE_LIMIT + 1, 2 * REQUEST_COORDINATE_LIMIT + 1})

typedef enum Outcome {
    OUTCOME_DONE,      // the reply is filled in, with or without an error
    OUTCOME_UNDER_WAY, // board_reply() will follow, or else the errand will be handled again
    OUTCOME_WAIT,      // nothing was done; handle it again after the next board_stir()
} Outcome;

typedef Outcome Handler(Board *board, Errand *errand);

// editing.c: toggle, set, paste, erase, fill, move, undo, redo and crop.
Handler handle_edit;
// Fails with ERROR_CONFLICT unless `if_generation` is absent or right.
bool editing_check_generation(const Board *board, const Request *request, Error *error);

// parsing.c
Handler handle_parse;
// Sets errand->parsed, for a paste or a load, or has that done. DONE without it is a failure.
Handler parsing_prepare;
// Whether a pattern may begin a game under the rule.
bool parsing_check_game(const Pattern *pattern, const Rule *rule, Error *error);

// settings.c
Handler handle_start, handle_stop, handle_speed, handle_rule, handle_sync;
// Stores the status, makes it the board's and announces it.
bool settings_change(Board *board, const Status *status, Error *error);

// moderation.c
Handler handle_hello, handle_access, handle_ban, handle_unban, handle_invite, handle_revoke;
Handler handle_lock, handle_unlock;

// step.c
Handler handle_step;

// replace.c: clear, load, restore, rewind and revert.
Handler handle_replace;

// saves.c
Handler handle_save, handle_saves, handle_delete_save;

// publishing.c
Handler handle_pan;

// overview.c
Handler handle_overview, handle_history;

// export.c
Handler handle_export;

// inquiry.c
Handler handle_edits;
