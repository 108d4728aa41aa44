// A steward sees to the seasons of a board that is awake. It has each one ended when its time is
// up, and each that has ended filed, and tries again later whatever fails.
//
// It stores nothing, since the board knows which season it is in and which have yet to be filed.
// So a board that was asleep, or whose server was down, catches up as it wakes.
#pragma once

#include "room/room.h"

// Starts as {0}.
typedef struct Steward {
    Room *room;
    Clock clock;
    Log log;

    bool is_ending, is_filing; // its request is out
    int64_t end_retry_ns, filing_due_ns;
    int64_t filed; // a season whose archive the board has yet to hear of, or ABSENT
    Error end_failure, filing_failure;
} Steward;

void steward_start(Steward *steward, Room *room, Clock clock, Log log);
// Any event of the board's will do.
void steward_take_event(Steward *steward, const Event *event);
void steward_work(Steward *steward);
int64_t steward_deadline_ns(const Steward *steward);

// The site has done with its `file_season`. Unless that has an error, any season in its seed now
// has an archive.
void steward_finish_filing(Steward *steward, const Command *command);
// Whether it has filed all that it can for now. If that is not all, `filing_failure` says why.
bool steward_is_settled(const Steward *steward);
