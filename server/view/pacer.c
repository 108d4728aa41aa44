// Pacing of frames by the client's reports.
#include "view/pacer.h"

#include "base/number.h"
#include "system/limits.h"

#define TARGET_DELAY_NS (250 * MILLISECOND_NS)
#define LONGEST_DELAY_NS (500 * MILLISECOND_NS)
#define SMALLEST_WINDOW_BYTES (16 * KIB)
// A few bytes can cross a slow link fast, so one report proves no more than this many times itself.
#define LARGEST_GROWTH 4.0

static const SentFrame *frame_at(const Pacer *pacer, int64_t number) {
    return &pacer->undrawn[number % MAX_UNDRAWN_FRAMES];
}

static size_t undrawn_bytes(const Pacer *pacer) {
    size_t bytes = 0;
    for (int64_t number = pacer->drawn + 1; number <= pacer->sent; number++)
        bytes += frame_at(pacer, number)->bytes;
    return bytes;
}

bool pacer_is_open(const Pacer *pacer, int64_t now_ns) {
    if (pacer->drawn == pacer->sent)
        return true;
    if (pacer->sent - pacer->drawn == MAX_UNDRAWN_FRAMES ||
        now_ns - frame_at(pacer, pacer->drawn + 1)->at_ns > LONGEST_DELAY_NS)
        return false;
    // The next frame will be about as large as the last.
    size_t with_next = undrawn_bytes(pacer) + frame_at(pacer, pacer->sent)->bytes;
    return with_next <= SMALLEST_WINDOW_BYTES || with_next <= pacer->window_bytes;
}

int64_t pacer_begin_frame(Pacer *pacer, int64_t now_ns) {
    pacer->drawn = number_max(pacer->drawn, pacer->sent + 1 - MAX_UNDRAWN_FRAMES);
    SentFrame frame = {.at_ns = now_ns, .bytes_ahead = undrawn_bytes(pacer)};
    pacer->undrawn[++pacer->sent % MAX_UNDRAWN_FRAMES] = frame;
    return pacer->sent;
}

void pacer_add_bytes(Pacer *pacer, size_t bytes) {
    pacer->undrawn[pacer->sent % MAX_UNDRAWN_FRAMES].bytes += bytes;
}

bool pacer_awaits(const Pacer *pacer, int64_t frame) {
    return frame > pacer->drawn && frame <= pacer->sent;
}

void pacer_note_drawn(Pacer *pacer, int64_t frame, int64_t now_ns) {
    if (!pacer_awaits(pacer, frame))
        return;
    const SentFrame *sent = frame_at(pacer, frame);
    double growth = (double)TARGET_DELAY_NS / (double)number_max(now_ns - sent->at_ns, 1);
    if (growth > LARGEST_GROWTH)
        growth = LARGEST_GROWTH;
    pacer->window_bytes = (size_t)((double)(sent->bytes_ahead + sent->bytes) * growth);
    pacer->drawn = frame;
}

void pacer_reset(Pacer *pacer) {
    pacer->drawn = pacer->sent;
}
