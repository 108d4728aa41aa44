// A channel within one process: two queues behind a mutex.
#include "channel/channel.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct Channel {
    pthread_mutex_t mutex;
    Inbox inbox;
    STAILQ_HEAD(, Event) events;
    Notify room, board;
    atomic_int_least64_t busy_since_ns;
};

Channel *channel_create(void) {
    Channel *channel = memory_alloc(sizeof *channel);
    pthread_mutex_init(&channel->mutex, NULL);
    TAILQ_INIT(&channel->inbox.commands);
    STAILQ_INIT(&channel->events);
    channel->inbox.reserved_player_id = ABSENT;
    return channel;
}

void channel_destroy(Channel *channel) {
    command_list_free(&channel->inbox.commands);
    for (Event *event; (event = channel_take_event(channel));)
        event_destroy(event);
    pthread_mutex_destroy(&channel->mutex);
    free(channel);
}

static void lock(Channel *channel) {
    pthread_mutex_lock(&channel->mutex);
}

static void unlock(Channel *channel) {
    pthread_mutex_unlock(&channel->mutex);
}

// To the board

void channel_notify_board(Channel *channel, Notify notify) {
    lock(channel);
    channel->board = notify;
    unlock(channel);
}

static void notify_board_and_unlock(Channel *channel) {
    notify_call(channel->board);
    unlock(channel);
}

void channel_send_command(Channel *channel, Command *command) {
    lock(channel);
    TAILQ_INSERT_TAIL(&channel->inbox.commands, command, link);
    notify_board_and_unlock(channel);
}

void channel_finish_frame(Channel *channel, int64_t number) {
    lock(channel);
    channel->inbox.finished_frame = number;
    notify_board_and_unlock(channel);
}

void channel_reserve_player_ids(Channel *channel, int64_t last_id) {
    lock(channel);
    channel->inbox.reserved_player_id = last_id;
    notify_board_and_unlock(channel);
}

void channel_take_inbox(Channel *channel, Inbox *inbox) {
    lock(channel);
    *inbox = channel->inbox;
    TAILQ_INIT(&inbox->commands);
    TAILQ_CONCAT(&inbox->commands, &channel->inbox.commands, link);
    channel->inbox.reserved_player_id = ABSENT;
    unlock(channel);
}

// To the room

void channel_notify_room(Channel *channel, Notify notify) {
    lock(channel);
    channel->room = notify;
    if (!STAILQ_EMPTY(&channel->events))
        notify_call(notify);
    unlock(channel);
}

void channel_send_event(Channel *channel, Event *event) {
    lock(channel);
    if (STAILQ_EMPTY(&channel->events))
        notify_call(channel->room);
    STAILQ_INSERT_TAIL(&channel->events, event, link);
    unlock(channel);
}

Event *channel_take_event(Channel *channel) {
    lock(channel);
    Event *event = STAILQ_FIRST(&channel->events);
    if (event)
        STAILQ_REMOVE_HEAD(&channel->events, link);
    unlock(channel);
    return event;
}

void channel_set_busy_since(Channel *channel, int64_t since_ns) {
    channel->busy_since_ns = since_ns;
}

int64_t channel_busy_since_ns(const Channel *channel) {
    return channel->busy_since_ns;
}
