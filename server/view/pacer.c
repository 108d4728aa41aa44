// Pacing of frames by the client's reports.
#include "view/pacer.h"

#include "base/number.h"
#include "system/limits.h"

#define TARGET_DELAY_NS (250 * MILLISECOND_NS)
#define PROMPT_DELAY_NS (TARGET_DELAY_NS / 2)
// A few bytes can cross a slow link fast, so one report proves no more than this many times itself.
#define LARGEST_GROWTH 4.0

// What a client may always leave unreported.
typedef struct Allowance {
    int64_t frames;
    size_t bytes;
    int64_t age_ns;
} Allowance;

static const Allowance USUAL = {8, 16 * KIB, 500 * MILLISECOND_NS};
static const Allowance WITH_SLACK = {MAX_UNDRAWN_FRAMES, 32 * KIB, 1500 * MILLISECOND_NS};

static const SentFrame *frame_at(const Pacer *pacer, int64_t number) {
    return &pacer->undrawn[number % MAX_UNDRAWN_FRAMES];
}

static void forget_up_to(Pacer *pacer, int64_t frame) {
    while (pacer->drawn < frame)
        pacer->undrawn_bytes -= frame_at(pacer, ++pacer->drawn)->bytes;
}

bool pacer_is_open(const Pacer *pacer, int64_t now_ns) {
    if (pacer->drawn == pacer->sent)
        return true;
    const Allowance *allowance = pacer->has_slack ? &WITH_SLACK : &USUAL;
    if (pacer->sent - pacer->drawn >= allowance->frames ||
        now_ns - frame_at(pacer, pacer->drawn + 1)->at_ns > allowance->age_ns)
        return false;
    // The next frame will be about as large as the last.
    size_t with_next = pacer->undrawn_bytes + frame_at(pacer, pacer->sent)->bytes;
    return with_next <= allowance->bytes || with_next <= pacer->window_bytes;
}

void pacer_begin_frame(Pacer *pacer, int64_t now_ns) {
    forget_up_to(pacer, pacer->sent + 1 - MAX_UNDRAWN_FRAMES);
    pacer->has_slack = pacer->earns_slack;
    SentFrame frame = {.at_ns = now_ns, .bytes_ahead = pacer->undrawn_bytes};
    pacer->undrawn[++pacer->sent % MAX_UNDRAWN_FRAMES] = frame;
}

void pacer_add_bytes(Pacer *pacer, size_t bytes) {
    pacer->undrawn[pacer->sent % MAX_UNDRAWN_FRAMES].bytes += bytes;
    // A frame can be reported, or given up, before all of it has been sent.
    if (pacer->drawn < pacer->sent)
        pacer->undrawn_bytes += bytes;
}

bool pacer_awaits(const Pacer *pacer, int64_t frame) {
    return frame > pacer->drawn && frame <= pacer->sent;
}

void pacer_note_drawn(Pacer *pacer, int64_t frame, int64_t now_ns) {
    if (!pacer_awaits(pacer, frame))
        return;
    const SentFrame *sent = frame_at(pacer, frame);
    int64_t delay_ns = number_max(now_ns - sent->at_ns, 1);
    double growth = (double)TARGET_DELAY_NS / (double)delay_ns;
    if (growth > LARGEST_GROWTH)
        growth = LARGEST_GROWTH;
    pacer->window_bytes = (size_t)((double)(sent->bytes_ahead + sent->bytes) * growth);
    // A client that reports each frame by itself has no use for slack.
    pacer->earns_slack = delay_ns < PROMPT_DELAY_NS && frame - pacer->drawn > 1;
    forget_up_to(pacer, frame);
}

void pacer_reset(Pacer *pacer) {
    forget_up_to(pacer, pacer->sent);
    pacer->earns_slack = false;
}
