// The agenda: which boards have work for the network thread, and when. With it, that thread's work
// does not grow with the boards that have none.
#pragma once

#include "system/heap.h"
#include "system/wakeup.h"

#include <sys/queue.h>

typedef struct Agenda Agenda;

// Its owner sets the two middle fields, and zeroes the rest.
typedef struct AgendaItem {
    HeapItem deadline; // first, so that it is the item
    Agenda *agenda;
    void *owner;
    bool is_listed; // as due at once
    TAILQ_ENTRY(AgendaItem) link;
} AgendaItem;

Agenda *agenda_create(void);
// It is empty by now.
void agenda_destroy(Agenda *agenda);
// Whom to tell when another thread makes an item due.
void agenda_set_notify(Agenda *agenda, Notify notify);

// Any thread may call what this returns, to make the item due.
Notify agenda_item_notify(AgendaItem *item);
void agenda_item_set_deadline(AgendaItem *item, int64_t due_ns);
// Nothing may notify it any more.
void agenda_item_remove(AgendaItem *item);

// It leaves out the items that have been notified.
int64_t agenda_deadline_ns(const Agenda *agenda);
// Calls `work` once with the owner of each item that is due, whose deadline is then unset. It may
// change any item, but remove only its own.
void agenda_work(Agenda *agenda, int64_t now_ns, void (*work)(void *owner));
