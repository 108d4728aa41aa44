// A remote view: the server's account of what one relayed connection watches.
//
// Its feed is at the relay, but the limits on watching are the site's. So they are counted here.
#pragma once

#include "relay/subscription.h"

typedef struct RemoteView RemoteView;

// The audience and the subscription outlive it.
typedef struct RemoteViewConfig {
    Audience *audience;
    Subscription *subscription;
    int64_t connection;
    Address address;
    Watcher *watch;
    void *owner;
} RemoteViewConfig;

RemoteView *remote_view_create(const RemoteViewConfig *config);
// Has the board stop watching it.
void remote_view_destroy(RemoteView *self);

// As with a feed, a view is first asked, then watched by the board, then shown.
bool remote_view_pan(RemoteView *self, View view, bool is_admin, Error *error);
void remote_view_watch(RemoteView *self, View view, int64_t serial);
void remote_view_note_watched(RemoteView *self, View view, int64_t from_frame);
