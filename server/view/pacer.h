// Pacing: keeps the frames that a client has not yet drawn to about a quarter of a second's worth,
// as measured by how fast it reports them.
//
// Reading a report costs as much as sending a frame. So a client whose link has shown that it has
// time to spare is given slack, in which it may report less often.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_UNDRAWN_FRAMES = 16
};

typedef struct SentFrame {
    int64_t at_ns;
    size_t bytes;
    size_t bytes_ahead; // undrawn when it was begun
} SentFrame;

// Starts as {0}. It numbers the client's frames, paced or not.
typedef struct Pacer {
    int64_t sent;
    int64_t drawn;
    size_t undrawn_bytes;
    size_t window_bytes;
    bool earns_slack;                      // by its last report
    bool has_slack;                        // as its last frame says
    SentFrame undrawn[MAX_UNDRAWN_FRAMES]; // by number, modulo the length
} Pacer;

bool pacer_is_open(const Pacer *pacer, int64_t now_ns);

// The new frame's number is `sent`. If too many are undrawn, the oldest is given up.
void pacer_begin_frame(Pacer *pacer, int64_t now_ns);
void pacer_add_bytes(Pacer *pacer, size_t bytes);

// Whether it is a frame that was sent and has not yet been reported.
bool pacer_awaits(const Pacer *pacer, int64_t frame);
void pacer_note_drawn(Pacer *pacer, int64_t frame, int64_t now_ns);
// Waits for none of those sent so far.
void pacer_reset(Pacer *pacer);
