// A heap of deadlines, and a list of what is due at once.
#include "site/agenda.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

struct Agenda {
    Heap deadlines;
    pthread_mutex_t mutex; // for the rest
    Notify notify;
    TAILQ_HEAD(, AgendaItem) due;
    size_t due_count;
};

Agenda *agenda_create(void) {
    Agenda *agenda = memory_alloc(sizeof *agenda);
    pthread_mutex_init(&agenda->mutex, NULL);
    TAILQ_INIT(&agenda->due);
    return agenda;
}

void agenda_destroy(Agenda *agenda) {
    heap_free(&agenda->deadlines);
    pthread_mutex_destroy(&agenda->mutex);
    free(agenda);
}

void agenda_set_notify(Agenda *agenda, Notify notify) {
    pthread_mutex_lock(&agenda->mutex);
    agenda->notify = notify;
    pthread_mutex_unlock(&agenda->mutex);
}

// The mutex is held for these two.

static void list(AgendaItem *item) {
    if (item->is_listed)
        return;
    item->is_listed = true;
    TAILQ_INSERT_TAIL(&item->agenda->due, item, link);
    item->agenda->due_count++;
}

static void unlist(AgendaItem *item) {
    if (!item->is_listed)
        return;
    item->is_listed = false;
    TAILQ_REMOVE(&item->agenda->due, item, link);
    item->agenda->due_count--;
}

static void make_due(void *context) {
    AgendaItem *item = context;
    Agenda *agenda = item->agenda;
    pthread_mutex_lock(&agenda->mutex);
    if (agenda->due_count == 0)
        notify_call(agenda->notify);
    list(item);
    pthread_mutex_unlock(&agenda->mutex);
}

Notify agenda_item_notify(AgendaItem *item) {
    return (Notify){make_due, item};
}

void agenda_item_set_deadline(AgendaItem *item, int64_t due_ns) {
    if (due_ns == NEVER_NS)
        heap_remove(&item->agenda->deadlines, &item->deadline);
    else
        heap_put(&item->agenda->deadlines, &item->deadline, due_ns);
}

void agenda_item_remove(AgendaItem *item) {
    agenda_item_set_deadline(item, NEVER_NS);
    pthread_mutex_lock(&item->agenda->mutex);
    unlist(item);
    pthread_mutex_unlock(&item->agenda->mutex);
}

int64_t agenda_deadline_ns(const Agenda *agenda) {
    return heap_least_key(&agenda->deadlines);
}

void agenda_work(Agenda *agenda, int64_t now_ns, void (*work)(void *owner)) {
    pthread_mutex_lock(&agenda->mutex);
    while (agenda_deadline_ns(agenda) <= now_ns) {
        AgendaItem *item = (AgendaItem *)heap_first(&agenda->deadlines);
        agenda_item_set_deadline(item, NEVER_NS);
        list(item);
    }
    // Those that come due meanwhile wait for the next call, so that the sockets get their turn.
    for (size_t left = agenda->due_count; left > 0; left--) {
        AgendaItem *item = TAILQ_FIRST(&agenda->due);
        unlist(item);
        pthread_mutex_unlock(&agenda->mutex);
        work(item->owner);
        pthread_mutex_lock(&agenda->mutex);
    }
    if (agenda->due_count > 0)
        notify_call(agenda->notify);
    pthread_mutex_unlock(&agenda->mutex);
}
