// Resting: wide, busy views go unwatched while their clients cannot take the frames.
//
// Copying such a view makes every frame late for everyone, and is wasted on a client that is still
// being sent an earlier one. It gets a snapshot when it is ready again. That takes a dear frame
// too, so those who rest come back together, and the more rarely the larger the crowd.
#include "hub/state.h"

// A zoomed-out chunk is made from many. How many is not known here, so this is a modest guess.
static int64_t work_per_chunk(int64_t level) {
    return INT64_C(1) << 2 * number_min(level, 2);
}

bool rest_view_is_wide(View view) {
    return view.positions.w * view.positions.h * work_per_chunk(view.level) > BUSY_VIEW_WORK;
}

typedef struct Activity {
    int64_t frame;
    int64_t live, changed; // chunks
} Activity;

static void count_chunk(void *context, ChunkVersion *version) {
    Activity *activity = context;
    activity->live += version->image != NULL;
    activity->changed += version->image && version->since == activity->frame;
}

// In a mostly quiet view, a snapshot would cost far more than the diffs that it replaces.
static bool is_busy(const Mirror *mirror, View view) {
    Activity activity = {.frame = mirror->newest.frame};
    mirror_visit(mirror, view, 0, count_chunk, &activity);
    return activity.changed * work_per_chunk(view.level) > BUSY_VIEW_WORK &&
           activity.changed * 4 > activity.live;
}

static bool is_behind(const Hub *hub, const Connection *connection) {
    bool sending = !message_is_empty(&connection->sending);
    if (sending && bandwidth_holds_back(&hub->bandwidth, &connection->share))
        return true;
    return hub->now_ns - connection->feed.progress_ns >= WASTED_FRAMES_NS &&
           (sending ||
            feed_has_missed(
                &connection->feed,
                mirror_moment(&hub->mirror, connection->feed.watched.view)->frame_before));
}

static void begin_rest(Hub *hub, Connection *connection) {
    feed_rest(&connection->feed);
    connection_recount_view(hub, connection);
    commands_watch(hub, connection, &connection->feed.watched);
    int64_t rest_ns =
        hub->dear_work * (int64_t)hub->connections_by_id.count * REST_NS_PER_WORK_AND_CLIENT;
    if (hub->rest_ends_ns == NEVER_NS)
        hub->rest_ends_ns = hub->now_ns + number_min(rest_ns, LONGEST_REST_NS);
}

int64_t rest_measure_frame(const Frame *frame) {
    int64_t work = 0;
    for (size_t i = 0; i < frame->chunk_count; i++)
        work += frame->chunks[i].image ? work_per_chunk(frame->chunks[i].zone.level) : 0;
    return work;
}

void rest_after_frame(Hub *hub, int64_t work) {
    if (work <= DEAR_FRAME_WORK || hub->wide_count == 0)
        return;
    hub->dear_work = work;
    FOR_EACH_CONNECTION (hub, connection)
        if (connection->is_wide && is_behind(hub, connection) &&
            is_busy(&hub->mirror, connection->feed.watched.view))
            begin_rest(hub, connection);
}

// Otherwise the board would make one more dear frame, of a view that its client has already left.
void rest_if_abandoned(Hub *hub, Connection *connection) {
    const Feed *feed = &connection->feed;
    if (connection->is_wide && feed->is_back_from_rest && feed_needs_watch(feed) &&
        bandwidth_holds_back(&hub->bandwidth, &connection->share))
        begin_rest(hub, connection);
}

bool rest_holds_back(const Hub *hub, const Connection *connection) {
    return hub->rest_ends_ns != NEVER_NS && connection->feed.is_resting &&
           rest_view_is_wide(connection->feed.asked.view);
}
