// Pacing: keeps the frames that a client has not yet drawn to about a quarter of a second's worth,
// as measured by how fast it reports them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MAX_UNDRAWN_FRAMES = 8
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
    SentFrame undrawn[MAX_UNDRAWN_FRAMES]; // by number, modulo the length
    size_t window_bytes;
} Pacer;

bool pacer_is_open(const Pacer *pacer, int64_t now_ns);

// Returns the new frame's number. If too many are undrawn, the oldest is given up.
int64_t pacer_begin_frame(Pacer *pacer, int64_t now_ns);
void pacer_add_bytes(Pacer *pacer, size_t bytes);

// Whether it is a frame that was sent and has not yet been reported.
bool pacer_awaits(const Pacer *pacer, int64_t frame);
void pacer_note_drawn(Pacer *pacer, int64_t frame, int64_t now_ns);
// Waits for none of those sent so far.
void pacer_reset(Pacer *pacer);
