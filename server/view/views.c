// What all the feeds of one board share.
#include "view/views.h"

#include "base/memory.h"
#include "system/limits.h"

#include <stdlib.h>

// Work is counted in chunks read.
#define COSTLY_FRAME_WORK 512
#define BUSY_VIEW_WORK 128
#define SUSPENSION_NS_PER_WORK_AND_FEED 1000
#define LONGEST_SUSPENSION_NS (10 * SECOND_NS)

struct Views {
    ViewsConfig config;
    Mirror *mirror;
    Presence *presence;
    size_t feed_count;
    int64_t epoch;
    int64_t seq_at_frame;
    int64_t frame_work;
    int64_t resume_ns; // NEVER_NS unless suspended views must wait
};

Views *views_create(const ViewsConfig *config) {
    Views *views = memory_alloc(sizeof *views);
    *views = (Views){
        .config = *config,
        .mirror = mirror_create(config->limits.usage),
        .presence = presence_create(),
        .resume_ns = NEVER_NS,
    };
    return views;
}

void views_destroy(Views *views) {
    mirror_destroy(views->mirror);
    presence_destroy(views->presence);
    free(views);
}

const ViewsConfig *views_config(const Views *views) {
    return &views->config;
}

const Mirror *views_mirror(const Views *views) {
    return views->mirror;
}

Presence *views_presence(const Views *views) {
    return views->presence;
}

void views_count_feeds(Views *views, int change) {
    views->feed_count += (size_t)change;
}

int64_t views_epoch(const Views *views) {
    return views->epoch;
}

void views_set_epoch(Views *views, int64_t epoch) {
    views->epoch = epoch;
}

// Suspending

// A zoomed-out chunk is made from many. How many is not known here, so this is a modest guess.
static int64_t work_per_chunk(int64_t level) {
    return INT64_C(1) << 2 * number_min(level, 2);
}

static int64_t measure_work(const Frame *frame) {
    int64_t work = 0;
    for (size_t i = 0; i < frame->chunk_count; i++)
        work += frame->chunks[i].image ? work_per_chunk(frame->chunks[i].zone.level) : 0;
    return work;
}

bool view_is_wide(View view) {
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
bool views_is_costly(const Views *views, View view) {
    if (views->frame_work <= COSTLY_FRAME_WORK || !view_is_wide(view))
        return false;
    Activity activity = {.frame = mirror_moment(views->mirror, 0)->frame};
    mirror_visit(views->mirror, view, 0, count_chunk, &activity);
    return activity.changed * work_per_chunk(view.level) > BUSY_VIEW_WORK &&
           activity.changed * 4 > activity.live;
}

void views_note_suspension(Views *views) {
    int64_t wait_ns =
        views->frame_work * (int64_t)views->feed_count * SUSPENSION_NS_PER_WORK_AND_FEED;
    if (views->resume_ns == NEVER_NS)
        views->resume_ns =
            clock_now_ns(&views->config.clock) + number_min(wait_ns, LONGEST_SUSPENSION_NS);
}

bool views_may_resume(const Views *views) {
    return views->resume_ns == NEVER_NS;
}

// Frames and timers

// Presence rides in frames, and gets one of its own only if none has come by this time.
static int64_t announcement_ns(const Views *views) {
    return presence_due_ns(views->presence, views->feed_count, views->config.max_bandwidth);
}

void views_take_frame(Views *views, Frame *frame, int64_t seq) {
    int64_t now_ns = clock_now_ns(&views->config.clock);
    // Presence goes a little early to ride in a frame, unless that only answers someone's pan.
    bool goes_to_all = frame->generation != mirror_moment(views->mirror, 0)->generation ||
                       seq != views->seq_at_frame;
    if (goes_to_all && now_ns + FRAME_INTERVAL_NS >= announcement_ns(views))
        presence_announce(views->presence, now_ns);
    views->seq_at_frame = seq;
    views->frame_work = measure_work(frame);
    mirror_apply(views->mirror, frame, now_ns);
}

int64_t views_seq(const Views *views) {
    return views->seq_at_frame;
}

bool views_work(Views *views) {
    int64_t now_ns = clock_now_ns(&views->config.clock);
    bool announces = now_ns >= announcement_ns(views);
    bool resumes = now_ns >= views->resume_ns;
    if (announces)
        presence_announce(views->presence, now_ns);
    if (resumes)
        views->resume_ns = NEVER_NS;
    mirror_work(views->mirror, now_ns);
    return announces || resumes;
}

int64_t views_deadline_ns(const Views *views) {
    return number_min(number_min(announcement_ns(views), views->resume_ns),
                      mirror_deadline_ns(views->mirror));
}
