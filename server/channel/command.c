// Making, freeing and logging commands.
#include "channel/command.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdlib.h>

Command *command_create(Request *request) {
    Command *command = memory_alloc(sizeof *command);
    command->request = *request;
    command->weight_bytes = sizeof *command + request_size_bytes(request);
    *request = (Request){.type = request->type};
    return command;
}

void command_destroy(Command *command) {
    if (!command)
        return;
    request_free(&command->request);
    result_free(&command->result);
    pattern_destroy(command->pattern);
    free(command->subject);
    free(command->line);
    if (command->seed) {
        pattern_destroy(command->seed->pattern);
        buffer_free(&command->seed->writes);
        free(command->seed);
    }
    free(command);
}

Command *command_list_take(CommandList *list) {
    Command *first = TAILQ_FIRST(list);
    if (first)
        TAILQ_REMOVE(list, first, link);
    return first;
}

void command_list_free(CommandList *list) {
    for (Command *command; (command = command_list_take(list));)
        command_destroy(command);
}

void command_log(const Command *command, const Log *log) {
    const Player *by = &command->player;
    if (!request_has(&command->request, LOGGED) || flag_is_set(command->request.preview))
        return;
    char address[ADDRESS_TEXT_SIZE];
    address_format(by->address, address);
    Buffer act = {0};
    request_describe(&command->request, &act);
    LogLevel level =
        command->role == ROLE_ADMIN ? LOG_LEVEL_INFO : log_owners_level(log, LOG_LEVEL_INFO);
    // The name comes last, since its owner can make it look like any other part of the line.
    log_write(log, level, "act: %s, by player %" PRId64 " at %s, named %s", act.data, by->id,
              address, by->name);
    buffer_free(&act);
}
