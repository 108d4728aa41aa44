// When frames are made: as often as is allowed, but never so as to slow the tick.
//
// A zoomed-out view costs time for all that is alive under it, however few pixels that makes. So
// those views have a budget of their own: the dearer they are, the fewer frames cover them, and
// the views at level 0 keep their rate.
#include "board/parts.h"
#include "board/requests.h"

// Frames may take this share of the board's time: more if it has time to spare than if the time is
// taken from stepping. The burst lets the cheap frames of edits follow the dear frame of a tick.
#define IDLE_SHARE ((Rate){0.5 * SECOND_NS, 100 * MILLISECOND_NS})
#define BUSY_SHARE ((Rate){SECOND_NS / 12.0, 0})
// For zoomed-out views while others, whose frames they delay, watch at level 0.
#define FAR_BESIDE_NEAR_SHARE ((Rate){0.1 * SECOND_NS, 20 * MILLISECOND_NS})
// The hub's work on a zoomed-out chunk, which delays the others too.
#define HUB_NS_PER_CHUNK 2000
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
static int64_t expected_cost_ns(const Board *board, int64_t now_ns) {
    const Publishing *publishing = &board->publishing;
    bool only_edits =
        !publishing->has_new_view && publishing->generation == world_generation(board->world);
    bool far_is_dear =
        now_ns >= publishing->far.due_ns && (publishing->far_is_behind || !only_edits);
    return (only_edits ? 0 : publishing->near.cost_ns) +
           (far_is_dear ? publishing->far.cost_ns : 0);
}

// Whether a frame begun now would cut into a tick, or make the next one late.
static bool is_in_way_of_tick(const Board *board, int64_t now_ns) {
    const Tick *tick = &board->tick;
    if (!tick_is_on(board))
        return false;
    return tick->generations_left > 0 ||
           (!tick->overruns && now_ns + expected_cost_ns(board, now_ns) > tick->due_ns);
}

static void spend(FrameBudget *budget, Rate share, int64_t began_ns, int64_t cost_ns) {
    budget->cost_ns = cost_ns;
    bucket_charge(&budget->spent, share, (double)cost_ns, began_ns);
    int64_t gap_ns = bucket_wait_ns(&budget->spent, share, 0, began_ns);
    budget->due_ns = began_ns + number_max(FRAME_INTERVAL_NS, gap_ns);
}

static bool is_busy(const Board *board) {
    return board->task || (board->status.running && board->tick.overruns);
}

static void add_far_views(Board *board, Frame *frame, int64_t frame_began_ns) {
    Publishing *publishing = &board->publishing;
    size_t near_count = frame->chunk_count;
    int64_t began_ns = board_now_ns(board);
    publisher_add_far_views(publishing->publisher, board->world, frame);
    int64_t cost_ns = board_now_ns(board) - began_ns;

    Rate share = is_busy(board) ? BUSY_SHARE : IDLE_SHARE;
    if (!is_busy(board) && publisher_has_near_views(publishing->publisher)) {
        share = FAR_BESIDE_NEAR_SHARE;
        cost_ns += (int64_t)(frame->chunk_count - near_count) * HUB_NS_PER_CHUNK;
    }
    spend(&publishing->far, share, frame_began_ns, cost_ns);
}

static void publish(Board *board, int64_t began_ns) {
    Publishing *publishing = &board->publishing;
    board_refresh(board);
    Frame *frame =
        publisher_make_frame(publishing->publisher, board->world, publishing->world_number);
    frame->epoch = board->status.epoch;
    spend(&publishing->near, is_busy(board) ? BUSY_SHARE : IDLE_SHARE, began_ns,
          board_now_ns(board) - began_ns);
    if (began_ns >= publishing->far.due_ns)
        add_far_views(board, frame, began_ns);

    publishing->far_is_behind = !frame->covers_far;
    publishing->generation = frame->generation;
    publishing->wanted = publishing->has_new_view = false;
    publishing->wanted_since_ns = 0;
    board_post(board, (Event){.kind = EVENT_FRAME, .frame = frame});
}

static int64_t next_frame_ns(const Publishing *publishing) {
    if (!publishing->wanted && !publishing->far_is_behind)
        return NEVER_NS;
    bool is_for_near = publishing->wanted && publisher_has_near_views(publishing->publisher);
    return is_for_near ? publishing->near.due_ns
                       : number_max(publishing->near.due_ns, publishing->far.due_ns);
}

int64_t publishing_work(Board *board) {
    Publishing *publishing = &board->publishing;
    int64_t due_ns = next_frame_ns(publishing);
    if (due_ns == NEVER_NS || !board->world || board->closing)
        return NEVER_NS;
    int64_t now_ns = board_now_ns(board);
    if (now_ns < due_ns)
        return due_ns;
    if (mailbox_has_frame_out(board->mailbox))
        return NEVER_NS;

    if (!publishing->wanted_since_ns)
        publishing->wanted_since_ns = now_ns;
    int64_t latest_ns = publishing->wanted_since_ns + MAX_WAIT_FOR_TICK_NS;
    if (now_ns < latest_ns && is_in_way_of_tick(board, now_ns))
        return latest_ns;
    publish(board, now_ns);
    return next_frame_ns(publishing); // it may have left the zoomed-out views for later
}
