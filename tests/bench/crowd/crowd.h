// A crowd of clients of one server on loopback, and what they saw.
//
// The board is busy from (0,0) to (field, field). Above that each editor has a chunk to itself, in
// which every edit moves a block to the next of 256 places. So a viewer can tell from a frame which
// edit it shows, and since all are in one process, how long ago that edit was sent.
#pragma once

#include "base/duration.h"

#include <stdbool.h>

// What a page does now and then.
typedef enum Errand {
    ERRAND_PAN,
    ERRAND_CHAT,
    ERRAND_OVERVIEW,
    ERRAND_COUNT,
} Errand;

typedef struct CrowdConfig {
    int64_t port;
    int64_t first_source, sources; // which of 127.0.0.x the clients come from
    int64_t field;
    int64_t viewers, view_width, view_height;
    int64_t editors; // who edit, move their cursors, and watch as the viewers do
    int64_t stalled; // who ask for the largest view and never read
    int64_t panners; // who ask for another largest view all the time
    int64_t probes;  // who have no view, and time a small request
    int64_t as_page; // if not 0, viewers say hello, ask for presence and report drawn frames
    int64_t joining; // how many may be connecting at once
    int64_t churn;   // how many a second leave, each replaced by a newcomer
    int64_t errands[ERRAND_COUNT]; // how many a second, each by anyone
} CrowdConfig;

typedef struct Crowd Crowd;

Crowd *crowd_create(const CrowdConfig *config);
void crowd_destroy(Crowd *crowd);

// Does what is due, and naps briefly if nothing has come.
void crowd_work(Crowd *crowd);

// Whether every client has had its first frame, or has been turned away.
bool crowd_has_joined(const Crowd *crowd);

// Prints, as further members of a JSON object, what has happened since the last call.
void crowd_report(Crowd *crowd);
