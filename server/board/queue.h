// The queue decides the order in which commands take effect, for the room's requests too.
//
// All wait in order of arrival. Each is handled as soon as the resources that it needs are free,
// and nothing earlier from its own connection stands in its way. The traits in protocol/request.h
// say what may pass what.
#pragma once

#include "board/parts.h"

typedef struct Queue Queue;

Queue *queue_create(const Parts *parts);
// Destroys the commands that are left.
void queue_destroy(Queue *queue);

// Takes the commands over, and empties the list.
void queue_add(Queue *queue, CommandList *commands);
// Has the effect of a `stop` on those that are there now.
void queue_interrupt(Queue *queue);
// Handles those that can go, for about a slice, and commits their edits. Returns when to go on.
int64_t queue_work(Queue *queue);
