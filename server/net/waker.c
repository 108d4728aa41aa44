// An epoll set of an eventfd, a timerfd, a signalfd and the listening sockets.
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

static bool watch(const Waker *waker, int descriptor, int operation) {
    struct epoll_event event = {.events = EPOLLIN, .data.fd = descriptor};
    return descriptor >= 0 && epoll_ctl(waker->descriptor, operation, descriptor, &event) == 0;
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
    if (watch(waker, waker->notices, EPOLL_CTL_ADD) && watch(waker, waker->alarm, EPOLL_CTL_ADD) &&
        watch(waker, waker->signals, EPOLL_CTL_ADD))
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
    watch(waker, socket, watched ? EPOLL_CTL_ADD : EPOLL_CTL_DEL);
}

News waker_take_news(Waker *waker, int64_t timeout_ns) {
    struct epoll_event events[8];
    int timeout_ms = (int)((timeout_ns + MILLISECOND_NS - 1) / MILLISECOND_NS);
    int count = epoll_wait(waker->descriptor, events, ARRAY_LENGTH(events), timeout_ms);

    News news = {0};
    for (int i = 0; i < count; i++) {
        int descriptor = events[i].data.fd;
        eventfd_t times;
        struct signalfd_siginfo caught;
        if (descriptor == waker->notices) {
            news.notified = eventfd_read(descriptor, &times) == 0;
        } else if (descriptor == waker->alarm) {
            if (read(descriptor, &times, sizeof times) > 0)
                waker->alarm_ns = NEVER_NS;
        } else if (descriptor == waker->signals) {
            if (read(descriptor, &caught, sizeof caught) > 0)
                news.signal = (int)caught.ssi_signo;
        } else {
            news.knocked = true;
        }
    }
    return news;
}
