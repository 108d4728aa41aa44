// All that wakes the network thread, behind one descriptor.
#pragma once

#include "base/error.h"

#include <stdint.h>

struct lws_vhost;

typedef struct Waker {
    int descriptor; // readable while there is news
    int notices, alarm, signals;
    int64_t alarm_ns;
} Waker;

// Something has happened on a watched socket.
typedef struct Stirring {
    void *owner;
    bool has_input;
    bool has_failed;
    bool has_room;
} Stirring;

enum {
    MAX_STIRRINGS = 128
};

typedef struct News {
    bool notified;
    bool knocked; // a listening socket has someone waiting
    int signal;   // or 0
    int stirring_count;
    Stirring stirrings[MAX_STIRRINGS];
} News;

// Blocks SIGINT and SIGTERM in the calling thread, to come as news instead, and ignores SIGPIPE.
// Close it even if this fails.
bool waker_open(Waker *waker, Error *error);
void waker_close(Waker *waker);
// Gives the signals their usual effect again.
void waker_release_signals(void);
// Has news end lws_service(). False if that fails or `vhost` is NULL.
bool waker_attach(const Waker *waker, struct lws_vhost *vhost);

// Any thread may call it.
void waker_notify(const Waker *waker);
// On CLOCK_MONOTONIC, or NEVER_NS. It replaces the last alarm.
void waker_set_alarm(Waker *waker, int64_t at_ns);
void waker_watch_listener(Waker *waker, int socket, bool watched);
// For input, until it is closed or given other events.
void waker_watch_socket(Waker *waker, int socket, void *owner);
void waker_change_socket(Waker *waker, int socket, uint32_t events, void *owner);

void waker_take_news(Waker *waker, bool may_wait, News *news);
