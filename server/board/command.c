// Making and freeing commands and events.
#include "board/command.h"

#include "base/memory.h"

#include <stdlib.h>

Command *command_create(Request *request) {
    Command *command = memory_alloc(sizeof *command);
    command->request = *request;
    *request = request_make(request->type);
    return command;
}

void command_destroy(Command *command) {
    if (!command)
        return;
    Reply *reply = &command->reply;
    free(reply->warning);
    buffer_free(&reply->text);
    if (reply->parsed)
        pattern_free(reply->parsed);
    free(reply->parsed);
    free(reply->overview);
    free(reply->saves);
    free(reply->edits);
    free(reply->editors);

    request_free(&command->request);
    free(command->ban);
    free(command->invite);
    free(command);
}

void command_list_add(CommandList *list, Command *command) {
    command->next = NULL;
    *(list->first ? &list->last->next : &list->first) = command;
    list->last = command;
}

void command_list_free(CommandList *list) {
    for (Command *command = list->first, *next; command; command = next) {
        next = command->next;
        command_destroy(command);
    }
    *list = (CommandList){0};
}

void event_destroy(Event *event) {
    free(event->status);
    frame_destroy(event->frame);
    command_destroy(event->command);
    free(event->progress.id);
    free(event);
}
