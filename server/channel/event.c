// Freeing events.
#include "channel/event.h"

#include <stdlib.h>

void event_destroy(Event *event) {
    free(event->roster.players);
    free(event->roster.chat);
    access_list_destroy(event->roster.access);
    free(event->status);
    free(event->access);
    free(event->replaced);
    free(event->card);
    if (event->thumbnail)
        buffer_free(&event->thumbnail->chunks);
    free(event->thumbnail);
    frame_destroy(event->frame);
    command_destroy(event->command);
    free(event->progress.id);
    free(event);
}
