// The tick. Each is due a whole interval after the last was due, so lateness never adds up; those
// that are missed altogether are dropped, so there is never a backlog either.
#include "board/parts.h"

// A settled world has no limit to its speed. This one keeps it from spinning the processor and
// running out of generations, and lies above what any moving world reaches.
#define MAX_FLAT_OUT_PER_SLICE (INT64_C(1) << 18)
// With this long to go, it is not worth waiting for the next tick to pass.
#define AMPLE_ROOM_NS (100 * MILLISECOND_NS)

static int64_t interval_ns(const Board *board) {
    return board->status.interval_ms * MILLISECOND_NS;
}

void tick_restart(Board *board) {
    board->tick = (Tick){.due_ns = board_now_ns(board) + interval_ns(board)};
    board_stir(board);
}

void tick_change_interval(Board *board, int64_t old_interval_ms) {
    int64_t last_ns = board->tick.due_ns - old_interval_ms * MILLISECOND_NS;
    board->tick = (Tick){.due_ns = number_max(last_ns + interval_ns(board), board_now_ns(board))};
    board_stir(board);
}

static void run_flat_out(Board *board, int64_t now_ns) {
    Tick *tick = &board->tick;
    int64_t per_tick = board->status.generations_per_tick;
    int64_t most = number_max(MAX_FLAT_OUT_PER_SLICE / per_tick, 1) * per_tick;
    Advance advance = board_advance(board, most);
    tick->generations_left = (most - advance.generations) % per_tick;
    tick->overruns = true;
    tick->due_ns = advance.generations == most ? now_ns + SLICE_NS : now_ns;
    mailbox_count_ticks(board->mailbox, (advance.generations + per_tick - 1) / per_tick,
                        advance.spent_ns, 0);
}

static void begin_tick(Board *board, int64_t now_ns) {
    Tick *tick = &board->tick;
    int64_t late_ns = now_ns - tick->due_ns;
    tick->due_ns += (late_ns / interval_ns(board) + 1) * interval_ns(board);
    tick->generations_left = board->status.generations_per_tick;
    mailbox_count_ticks(board->mailbox, 1, 0, late_ns);
}

static void continue_tick(Board *board) {
    Tick *tick = &board->tick;
    Advance advance = board_advance(board, tick->generations_left);
    tick->generations_left -= advance.generations;
    tick->overruns = tick->generations_left > 0 || board_now_ns(board) >= tick->due_ns;
    mailbox_count_ticks(board->mailbox, 0, advance.spent_ns, 0);
}

bool tick_is_on(const Board *board) {
    return board->status.running && !board->closing && (!board->task || board->task->lets_tick);
}

bool tick_leaves_room(const Board *board) {
    return !tick_is_on(board) || board->tick.has_just_stepped ||
           board->tick.due_ns - board_now_ns(board) >= AMPLE_ROOM_NS;
}

int64_t tick_work(Board *board) {
    Tick *tick = &board->tick;
    tick->has_just_stepped = false;
    if (!tick_is_on(board) || board->world_holds)
        return NEVER_NS;
    int64_t now_ns = board_now_ns(board);
    tick->has_just_stepped = tick->generations_left > 0 || now_ns >= tick->due_ns;
    if (tick->generations_left == 0 && now_ns >= tick->due_ns) {
        if (interval_ns(board) == 0) {
            run_flat_out(board, now_ns);
            return tick->due_ns;
        }
        begin_tick(board, now_ns);
    }
    if (tick->generations_left > 0)
        continue_tick(board);
    return tick->generations_left > 0 ? AT_ONCE_NS : tick->due_ns;
}
