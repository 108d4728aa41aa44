// Counting a relayed connection's view against the limits, and into its relay's subscription.
#include "relay/remote_view.h"

#include "base/memory.h"

#include <stdlib.h>

struct RemoteView {
    RemoteViewConfig config;
    View asked, watched;
    bool is_in_subscription;
    WatchShare share;

    // A view counts as full until the server's mirror has its chunks.
    bool is_shown;
    int64_t awaited_frame; // that will bring them, or 0
    Subscriber subscriber; // meanwhile
};

static const Views *views_of(const RemoteView *self) {
    return audience_views(self->config.audience);
}

static void recount(RemoteView *self) {
    watch_limits_count(views_config(views_of(self))->limits, self->config.address, &self->share,
                       self->asked, self->watched, self->is_shown);
}

static void set_shown(RemoteView *self, bool is_shown) {
    if (self->awaited_frame)
        audience_remove_subscriber(&self->subscriber);
    self->awaited_frame = 0;
    self->is_shown = is_shown;
    recount(self);
}

static void check_frame(void *context) {
    RemoteView *self = context;
    if (mirror_moment(views_mirror(views_of(self)), self->asked.level)->frame >=
        self->awaited_frame)
        set_shown(self, true);
}

RemoteView *remote_view_create(const RemoteViewConfig *config) {
    RemoteView *self = memory_alloc(sizeof *self);
    *self = (RemoteView){.config = *config, .subscriber.wake = {check_frame, self}};
    return self;
}

void remote_view_destroy(RemoteView *self) {
    if (!rect_is_empty(self->watched.positions))
        self->config.watch(self->config.owner, (View){0}, 1);
    self->asked = self->watched = (View){0};
    set_shown(self, true);
    // The subscription keeps this until the next frame, and only the end of a view brings one.
    if (self->is_in_subscription)
        subscription_watch(self->config.subscription, self->config.connection, (View){0}, 0);
    free(self);
}

bool remote_view_pan(RemoteView *self, View view, bool is_admin, Error *error) {
    if (!is_admin && !watch_limits_check(views_config(views_of(self))->limits, self->config.address,
                                         self->share, view, error))
        return false;
    self->asked = view;
    set_shown(self, false);
    return true;
}

void remote_view_watch(RemoteView *self, View view, int64_t serial) {
    // Its feed has yet to hear that the view has ended.
    if (rect_is_empty(self->asked.positions) && !rect_is_empty(view.positions))
        return;
    self->watched = view;
    recount(self);
    self->config.watch(self->config.owner, view, serial);
}

void remote_view_note_watched(RemoteView *self, View view, int64_t from_frame) {
    self->is_in_subscription = !rect_is_empty(view.positions);
    subscription_watch(self->config.subscription, self->config.connection, view, from_frame);
    set_shown(self, false);
    if (view.level != self->asked.level || !rect_equal(view.positions, self->asked.positions))
        return;
    self->awaited_frame = from_frame;
    audience_add_subscriber(self->config.audience, &self->subscriber);
}
