// An epoll set of an eventfd, a timerfd, a signalfd and the sockets.
#include "net/waker.h"

#include "base/duration.h"
#include "base/memory.h"
#include "base/number.h"

#include <errno.h>
#include <libwebsockets.h>
#include <signal.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

// The waker's own descriptors are tagged with their addresses, and listeners with NULL.
static bool watch(const Waker *waker, int descriptor, uint32_t events, void *tag) {
    struct epoll_event event = {.events = events, .data.ptr = tag};
    return descriptor >= 0 && epoll_ctl(waker->descriptor, EPOLL_CTL_ADD, descriptor, &event) == 0;
}

static bool watch_own(const Waker *waker, int *descriptor) {
    return watch(waker, *descriptor, EPOLLIN, descriptor);
}

static sigset_t stop_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    return signals;
}

void waker_release_signals(void) {
    sigset_t signals = stop_signals();
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_DFL);
}

bool waker_open(Waker *waker, Error *error) {
    sigset_t signals = stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);

    waker->descriptor = epoll_create1(EPOLL_CLOEXEC);
    waker->notices = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    waker->alarm = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    waker->signals = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
    waker->alarm_ns = NEVER_NS;
    if (watch_own(waker, &waker->notices) && watch_own(waker, &waker->alarm) &&
        watch_own(waker, &waker->signals))
        return true;
    return error_set(error, ERROR_STORAGE, "cannot wait for events: %s", strerror(errno));
}

void waker_close(Waker *waker) {
    int descriptors[] = {waker->descriptor, waker->notices, waker->alarm, waker->signals};
    for (size_t i = 0; i < ARRAY_LENGTH(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
}

bool waker_attach(const Waker *waker, struct lws_vhost *vhost) {
    // The library closes what it adopts, so it gets a copy.
    lws_sock_file_fd_type copy = {.filefd = vhost ? dup(waker->descriptor) : -1};
    return copy.filefd >= 0 &&
           lws_adopt_descriptor_vhost(vhost, LWS_ADOPT_RAW_FILE_DESC, copy, NULL, NULL);
}

void waker_notify(const Waker *waker) {
    eventfd_write(waker->notices, 1);
}

void waker_set_alarm(Waker *waker, int64_t at_ns) {
    at_ns = number_max(at_ns, 1); // a time of 0 would turn it off
    if (at_ns == waker->alarm_ns)
        return;
    struct itimerspec timer = {0};
    if (at_ns != NEVER_NS)
        timer.it_value = (struct timespec){at_ns / SECOND_NS, at_ns % SECOND_NS};
    timerfd_settime(waker->alarm, TFD_TIMER_ABSTIME, &timer, NULL);
    waker->alarm_ns = at_ns;
}

void waker_watch_listener(Waker *waker, int socket, bool watched) {
    if (watched)
        watch(waker, socket, EPOLLIN, NULL);
    else
        epoll_ctl(waker->descriptor, EPOLL_CTL_DEL, socket, NULL);
}

void waker_watch_socket(Waker *waker, int socket, void *owner) {
    watch(waker, socket, EPOLLIN, owner);
}

void waker_change_socket(Waker *waker, int socket, uint32_t events, void *owner) {
    struct epoll_event event = {.events = events, .data.ptr = owner};
    epoll_ctl(waker->descriptor, EPOLL_CTL_MOD, socket, &event);
}

static void take_event(Waker *waker, const struct epoll_event *event, News *news) {
    void *tag = event->data.ptr;
    eventfd_t times;
    struct signalfd_siginfo caught;
    if (tag == &waker->notices) {
        news->notified = eventfd_read(waker->notices, &times) == 0;
    } else if (tag == &waker->alarm) {
        if (read(waker->alarm, &times, sizeof times) > 0)
            waker->alarm_ns = NEVER_NS;
    } else if (tag == &waker->signals) {
        if (read(waker->signals, &caught, sizeof caught) > 0)
            news->signal = (int)caught.ssi_signo;
    } else if (!tag) {
        news->knocked = true;
    } else {
        news->stirrings[news->stirring_count++] = (Stirring){
            .owner = tag,
            .has_input = event->events & (EPOLLIN | EPOLLHUP | EPOLLERR),
            .has_failed = event->events & (EPOLLHUP | EPOLLERR),
            .has_room = event->events & EPOLLOUT,
        };
    }
}

void waker_take_news(Waker *waker, bool may_wait, News *news) {
    struct epoll_event events[MAX_STIRRINGS];
    int count = epoll_wait(waker->descriptor, events, MAX_STIRRINGS, may_wait ? -1 : 0);
    news->notified = news->knocked = false;
    news->signal = news->stirring_count = 0;
    for (int i = 0; i < count; i++)
        take_event(waker, &events[i], news);
}
