// The mailbox's queues, and the waking of the board's thread.
#include "board/mailbox.h"

#include "base/memory.h"
#include "board/worker.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

// The worst lateness is kept for this window and the one before.
#define LATENESS_WINDOW_NS (5 * SECOND_NS)

struct Mailbox {
    pthread_mutex_t mutex;
    pthread_cond_t stirred;
    Clock clock;
    bool closed;

    Mail mail;
    Job **jobs_end;
    bool has_news;

    Event *events;
    Event **events_end;
    bool has_frame_out;
    bool awaits_frame; // the board's thread, for that one to be finished

    BoardStats stats;
    int64_t busy_since_ns; // 0 unless the board's thread is at work
    int64_t window;
    int64_t max_late_ns[2];
};

Mailbox *mailbox_create(Clock clock) {
    Mailbox *mailbox = memory_alloc(sizeof *mailbox);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&mailbox->stirred, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&mailbox->mutex, NULL);
    mailbox->clock = clock;
    mailbox->jobs_end = &mailbox->mail.jobs;
    mailbox->events_end = &mailbox->events;
    return mailbox;
}

void mailbox_destroy(Mailbox *mailbox) {
    command_list_free(&mailbox->mail.commands);
    for (Event *event = mailbox->events, *next; event; event = next) {
        next = event->next;
        event_destroy(event);
    }
    pthread_cond_destroy(&mailbox->stirred);
    pthread_mutex_destroy(&mailbox->mutex);
    free(mailbox);
}

static void lock(Mailbox *mailbox) {
    pthread_mutex_lock(&mailbox->mutex);
}

static void unlock(Mailbox *mailbox) {
    pthread_mutex_unlock(&mailbox->mutex);
}

static void stir(Mailbox *mailbox) {
    mailbox->has_news = true;
    pthread_cond_signal(&mailbox->stirred);
}

void mailbox_submit(Mailbox *mailbox, Command *command) {
    lock(mailbox);
    command_list_add(&mailbox->mail.commands, command);
    stir(mailbox);
    unlock(mailbox);
}

void mailbox_return_job(Mailbox *mailbox, Job *job) {
    job->next = NULL;
    lock(mailbox);
    *mailbox->jobs_end = job;
    mailbox->jobs_end = &job->next;
    stir(mailbox);
    unlock(mailbox);
}

Event *mailbox_take_events(Mailbox *mailbox) {
    lock(mailbox);
    Event *events = mailbox->events;
    mailbox->events = NULL;
    mailbox->events_end = &mailbox->events;
    unlock(mailbox);
    return events;
}

void mailbox_finish_frame(Mailbox *mailbox) {
    lock(mailbox);
    if (mailbox->awaits_frame)
        stir(mailbox);
    mailbox->has_frame_out = mailbox->awaits_frame = false;
    unlock(mailbox);
}

static void turn_window(Mailbox *mailbox, int64_t now_ns) {
    int64_t window = now_ns / LATENESS_WINDOW_NS;
    if (window == mailbox->window)
        return;
    mailbox->max_late_ns[1] = window == mailbox->window + 1 ? mailbox->max_late_ns[0] : 0;
    mailbox->max_late_ns[0] = 0;
    mailbox->window = window;
}

BoardStats mailbox_read_stats(Mailbox *mailbox) {
    lock(mailbox);
    int64_t now_ns = clock_now_ns(&mailbox->clock);
    turn_window(mailbox, now_ns);
    BoardStats stats = mailbox->stats;
    stats.max_late_ns = number_max(mailbox->max_late_ns[0], mailbox->max_late_ns[1]);
    stats.busy_ns = mailbox->busy_since_ns ? now_ns - mailbox->busy_since_ns : 0;
    unlock(mailbox);
    return stats;
}

void mailbox_set_closed(Mailbox *mailbox, bool closed) {
    lock(mailbox);
    mailbox->closed = closed;
    stir(mailbox);
    unlock(mailbox);
}

Mail mailbox_collect(Mailbox *mailbox) {
    lock(mailbox);
    Mail mail = mailbox->mail;
    mailbox->mail = (Mail){0};
    mailbox->jobs_end = &mailbox->mail.jobs;
    mailbox->has_news = false;
    unlock(mailbox);
    return mail;
}

static void sleep_for(Mailbox *mailbox, int64_t duration_ns) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    int64_t ns = until.tv_nsec + duration_ns;
    until.tv_sec += ns / SECOND_NS;
    until.tv_nsec = ns % SECOND_NS;
    pthread_cond_timedwait(&mailbox->stirred, &mailbox->mutex, &until);
}

bool mailbox_wait(Mailbox *mailbox, int64_t until_ns) {
    lock(mailbox);
    mailbox->busy_since_ns = 0;
    int64_t now_ns = clock_now_ns(&mailbox->clock);
    while (!mailbox->has_news && !mailbox->closed && now_ns < until_ns) {
        if (until_ns == NEVER_NS)
            pthread_cond_wait(&mailbox->stirred, &mailbox->mutex);
        else
            sleep_for(mailbox, until_ns - now_ns);
        now_ns = clock_now_ns(&mailbox->clock);
    }
    bool open = !mailbox->closed;
    mailbox->busy_since_ns = open ? now_ns : 0;
    unlock(mailbox);
    return open;
}

bool mailbox_post(Mailbox *mailbox, Event *event) {
    lock(mailbox);
    bool first = !mailbox->events;
    mailbox->has_frame_out |= event->kind == EVENT_FRAME;
    *mailbox->events_end = event;
    mailbox->events_end = &event->next;
    unlock(mailbox);
    return first;
}

bool mailbox_has_frame_out(Mailbox *mailbox) {
    lock(mailbox);
    bool is_out = mailbox->awaits_frame = mailbox->has_frame_out;
    unlock(mailbox);
    return is_out;
}

void mailbox_count_ticks(Mailbox *mailbox, int64_t ticks, int64_t tick_ns, int64_t late_ns) {
    lock(mailbox);
    mailbox->stats.ticks += ticks;
    mailbox->stats.tick_ns += tick_ns;
    mailbox->stats.late_ns += late_ns;
    turn_window(mailbox, clock_now_ns(&mailbox->clock));
    mailbox->max_late_ns[0] = number_max(mailbox->max_late_ns[0], late_ns);
    unlock(mailbox);
}

void mailbox_set_sizes(Mailbox *mailbox, size_t world_bytes, size_t store_bytes) {
    lock(mailbox);
    mailbox->stats.world_bytes = world_bytes;
    mailbox->stats.store_bytes = store_bytes;
    unlock(mailbox);
}
