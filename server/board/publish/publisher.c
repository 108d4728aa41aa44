// When frames are made.
//
// A zoomed-out view costs time for all that is alive under it, however few pixels that makes. So
// those views have a budget of their own: the more they cost, the fewer frames cover them, and the
// views at level 0 keep their rate.
#include "board/publish/publisher.h"

#include "base/memory.h"
#include "board/events.h"
#include "board/scheduler.h"
#include "board/tick.h"
#include "channel/watchlist.h"
#include "system/limits.h"

#include <stdlib.h>

// Frames may take this share of the board's time: more if it has time to spare than if the time is
// taken from stepping. The burst lets the cheap frames of edits follow the costly frame of a tick.
#define IDLE_SHARE ((Rate){0.5 * SECOND_NS, 100 * MILLISECOND_NS})
#define BUSY_SHARE ((Rate){SECOND_NS / 12.0, 0})
// For zoomed-out views while others, whose frames they delay, watch at level 0.
#define FAR_BESIDE_NEAR_SHARE ((Rate){0.1 * SECOND_NS, 20 * MILLISECOND_NS})
// The room's work on a zoomed-out chunk, which delays the others too.
#define ROOM_NS_PER_CHUNK 2000
// How long a frame will wait to show the end of a tick, rather than its middle or the one before.
#define MAX_WAIT_FOR_TICK_NS (2 * FRAME_INTERVAL_NS)

// The time that one part of the frames takes, and so how soon it may come again.
typedef struct Budget {
    Bucket spent;
    int64_t cost_ns; // last time
    int64_t due_ns;
} Budget;

struct Publisher {
    const Parts *parts;
    Watchlist *watchlist;
    Budget near, far;
    int64_t waiting_since_ns; // for the tick; else 0

    // The last frame.
    int64_t number, revision, generation;
    bool left_far_out;
    // Since then.
    bool has_pan, has_new_view;
};

Publisher *publisher_create(const Parts *parts) {
    Publisher *publisher = memory_alloc(sizeof *publisher);
    *publisher = (Publisher){.parts = parts, .watchlist = watchlist_create()};
    return publisher;
}

void publisher_destroy(Publisher *publisher) {
    watchlist_destroy(publisher->watchlist);
    free(publisher);
}

Outcome handle_pan(const Parts *parts, Command *command) {
    Publisher *publisher = parts->publisher;
    watchlist_watch(publisher->watchlist, command->connection, command->view);
    publisher->has_pan = true;
    publisher->has_new_view |= !rect_is_empty(command->view.positions);
    return OUTCOME_DONE;
}

bool publisher_has_news(const Publisher *publisher) {
    return publisher->has_pan || publisher->revision != game_revision(publisher->parts->game);
}

int64_t publisher_current_frame(const Publisher *publisher) {
    return publisher->number + publisher_has_news(publisher);
}

// A frame of nothing but edits is cheap, whatever the last one cost.
static int64_t expected_cost_ns(const Publisher *publisher, int64_t now_ns) {
    bool only_edits = !publisher->has_new_view &&
                      publisher->generation == game_status(publisher->parts->game)->generation;
    bool pays_for_far = now_ns >= publisher->far.due_ns && (publisher->left_far_out || !only_edits);
    return (only_edits ? 0 : publisher->near.cost_ns) + (pays_for_far ? publisher->far.cost_ns : 0);
}

static void spend(Budget *budget, Rate share, int64_t began_ns, int64_t cost_ns) {
    budget->cost_ns = cost_ns;
    bucket_charge(&budget->spent, share, (double)cost_ns, began_ns);
    int64_t gap_ns = bucket_wait_ns(&budget->spent, share, 0, began_ns);
    budget->due_ns = began_ns + number_max(FRAME_INTERVAL_NS, gap_ns);
}

static bool is_busy(const Parts *parts) {
    return !scheduler_is_free(parts->scheduler, RESOURCE_CHANGES) || tick_overruns(parts->tick);
}

static void visit_chunks(void *world, int level, Rect positions, ChunkVisitor *visit,
                         void *visitor) {
    world_visit_chunks(world, level, positions, visit, visitor);
}

static Chunk *copy_chunk(void *world, int level, Point position) {
    Chunk image;
    world_read_chunk(world, level, position, &image);
    return memory_copy(&image, chunk_size(&image));
}

static ChunkSource source_of(const Game *game) {
    return (ChunkSource){game_world(game), game_world_number(game), visit_chunks, copy_chunk};
}

static void add_far_views(Publisher *publisher, Frame *frame, int64_t frame_began_ns) {
    const Parts *parts = publisher->parts;
    size_t near_count = frame->chunk_count;
    int64_t began_ns = parts_now_ns(parts);
    ChunkSource source = source_of(parts->game);
    watchlist_add_far_views(publisher->watchlist, &source, frame);
    int64_t cost_ns = parts_now_ns(parts) - began_ns;

    Rate share = is_busy(parts) ? BUSY_SHARE : IDLE_SHARE;
    if (!is_busy(parts) && watchlist_has_near_views(publisher->watchlist)) {
        share = FAR_BESIDE_NEAR_SHARE;
        cost_ns += (int64_t)(frame->chunk_count - near_count) * ROOM_NS_PER_CHUNK;
    }
    spend(&publisher->far, share, frame_began_ns, cost_ns);
}

static void publish(Publisher *publisher, int64_t began_ns) {
    const Parts *parts = publisher->parts;
    Game *game = parts->game;
    game_count(game);
    Frame *frame = memory_alloc(sizeof *frame);
    *frame = (Frame){.number = ++publisher->number,
                     .epoch = game_status(game)->epoch,
                     .generation = game_status(game)->generation,
                     .population = game_status(game)->population};
    ChunkSource source = source_of(game);
    watchlist_add_near_views(publisher->watchlist, &source, frame);
    spend(&publisher->near, is_busy(parts) ? BUSY_SHARE : IDLE_SHARE, began_ns,
          parts_now_ns(parts) - began_ns);
    if (began_ns >= publisher->far.due_ns)
        add_far_views(publisher, frame, began_ns);

    publisher->revision = game_revision(game);
    publisher->generation = frame->generation;
    publisher->left_far_out = !frame->covers_far;
    publisher->has_pan = publisher->has_new_view = false;
    publisher->waiting_since_ns = 0;
    events_send(parts->events, (Event){.kind = EVENT_FRAME, .frame = frame});
}

static int64_t next_frame_ns(const Publisher *publisher) {
    bool has_news = publisher_has_news(publisher);
    if (!has_news && !publisher->left_far_out)
        return NEVER_NS;
    if (has_news && watchlist_has_near_views(publisher->watchlist))
        return publisher->near.due_ns;
    return number_max(publisher->near.due_ns, publisher->far.due_ns);
}

int64_t publisher_work(Publisher *publisher, int64_t finished_frame) {
    const Parts *parts = publisher->parts;
    if (finished_frame < publisher->number ||
        !scheduler_is_free(parts->scheduler, RESOURCE_PRESENT))
        return NEVER_NS;
    int64_t due_ns = next_frame_ns(publisher);
    int64_t now_ns = parts_now_ns(parts);
    if (now_ns < due_ns)
        return due_ns;

    if (!publisher->waiting_since_ns)
        publisher->waiting_since_ns = now_ns;
    int64_t latest_ns = publisher->waiting_since_ns + MAX_WAIT_FOR_TICK_NS;
    if (now_ns < latest_ns &&
        tick_would_be_delayed(parts->tick, now_ns, expected_cost_ns(publisher, now_ns)))
        return latest_ns;
    publish(publisher, now_ns);
    return next_frame_ns(publisher); // it may have left the zoomed-out views for later
}
