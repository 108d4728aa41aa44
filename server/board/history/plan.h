// A plan: the line that a request leads to, the route to its present, and the edits that are lost
// on the way. Making one changes nothing.
#pragma once

#include "board/history/replay.h"

typedef struct Plan Plan;

// Fills in the plan, or a part of it if it sets `is_unfinished`. It has RESOURCE_STORE.
typedef bool Planner(Plan *plan, Error *error);

struct Plan {
    const Parts *parts;
    const Command *command;
    Line old;                   // the present's, as planning began
    History history;            // of that
    Line line;                  // the new one, up to the route's checkpoint; empty for a new game
    Route route;                // with no image if the new present is not replayed
    Spans changed;              // the edits that it takes out of the past, or puts back
    Rect bounds;                // of those
    int64_t cost;               // of making those, in the terms of METER_EDITS
    int64_t changed_generation; // of the earliest of them
    Dropped dropped;

    // For its planner.
    Planner *planner;
    bool is_unfinished;
    int64_t next_seq; // of a search of the journal; 0 before it has begun
    int64_t undone;   // in that search: the undos that have yet to meet their edit

    // For its stages.
    Next then;
    Spans lost;
    Map authors;
};

// The stages that make a plan. The task must hold RESOURCE_PAST from the first of them for as long
// as it uses the plan, which it must free however it ends.
Next plan_make(Plan *plan, const Parts *parts, const Command *command, Planner *planner, Next then);
// The stages that then fill in `dropped`.
Next plan_count_dropped(Plan *plan, Next then);
// Takes one that is still {0} too.
void plan_free(Plan *plan);

// For planners.

// Routes through the game to its present, from the last checkpoint before any `changed` edit.
bool plan_route_to_present(Plan *plan, Error *error);
void plan_add_change(Plan *plan, const Entry *edit);
// Fails with ERROR_OUT_OF_RANGE. `what` begins the message.
bool plan_refuse_as_gone(const Plan *plan, const char *what, Error *error);
