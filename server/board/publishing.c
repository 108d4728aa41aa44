// When frames are made: as often as is allowed, but never so as to slow the tick.
#include "board/parts.h"
#include "board/requests.h"

// Frames may take this share of the board's time: more if it has time to spare than if the time is
// taken from stepping. The burst lets the cheap frames of edits follow the dear frame of a tick.
#define IDLE_SHARE ((Rate){0.5 * SECOND_NS, 100 * MILLISECOND_NS})
#define BUSY_SHARE ((Rate){SECOND_NS / 12.0, 0})
// How long a frame will wait to show the end of a tick, rather than its middle or the one before.
#define MAX_WAIT_FOR_TICK_NS (2 * FRAME_INTERVAL_NS)

Outcome handle_pan(Board *board, Errand *errand) {
    publisher_watch(board->publishing.publisher, errand->command->connection,
                    errand->command->view);
    board->publishing.wanted = true;
    board->publishing.has_new_view |= !rect_is_empty(errand->command->view.positions);
    return OUTCOME_DONE;
}

// A frame of nothing but edits is cheap, however dear the last was.
static int64_t expected_cost_ns(const Board *board) {
    const Publishing *publishing = &board->publishing;
    bool only_edits =
        !publishing->has_new_view && publishing->generation == world_generation(board->world);
    return only_edits ? 0 : publishing->cost_ns;
}

// Whether a frame begun now would cut into a tick, or make the next one late.
static bool is_in_way_of_tick(const Board *board, int64_t now_ns) {
    const Tick *tick = &board->tick;
    if (!tick_is_on(board))
        return false;
    return tick->generations_left > 0 ||
           (!tick->overruns && now_ns + expected_cost_ns(board) > tick->due_ns);
}

static void publish(Board *board, int64_t began_ns) {
    Publishing *publishing = &board->publishing;
    board_refresh(board);
    Frame *frame =
        publisher_make_frame(publishing->publisher, board->world, publishing->world_number);
    frame->epoch = board->status.epoch;
    publishing->cost_ns = board_now_ns(board) - began_ns;

    bool is_busy = board->task || (board->status.running && board->tick.overruns);
    Rate share = is_busy ? BUSY_SHARE : IDLE_SHARE;
    bucket_charge(&publishing->time_spent, share, (double)publishing->cost_ns, began_ns);
    int64_t gap_ns = bucket_wait_ns(&publishing->time_spent, share, 0, began_ns);
    publishing->due_ns = began_ns + number_max(FRAME_INTERVAL_NS, gap_ns);
    publishing->generation = frame->generation;
    publishing->wanted = publishing->has_new_view = false;
    publishing->wanted_since_ns = 0;
    board_post(board, (Event){.kind = EVENT_FRAME, .frame = frame});
}

int64_t publishing_work(Board *board) {
    Publishing *publishing = &board->publishing;
    if (!publishing->wanted || !board->world || board->closing)
        return NEVER_NS;
    int64_t now_ns = board_now_ns(board);
    if (now_ns < publishing->due_ns)
        return publishing->due_ns;
    if (mailbox_holds_frame(board->mailbox))
        return NEVER_NS;

    if (!publishing->wanted_since_ns)
        publishing->wanted_since_ns = now_ns;
    int64_t latest_ns = publishing->wanted_since_ns + MAX_WAIT_FOR_TICK_NS;
    if (now_ns < latest_ns && is_in_way_of_tick(board, now_ns))
        return latest_ns;
    publish(board, now_ns);
    return NEVER_NS;
}
