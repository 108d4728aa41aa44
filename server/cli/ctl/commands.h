// The commands of `lifeboard ctl`.
#pragma once

#include <stdbool.h>

typedef enum CtlOutput {
    CTL_OUTPUT_DONE,   // where the board now stands
    CTL_OUTPUT_STATUS, // as JSON; `shown` may name one field of it
    CTL_OUTPUT_PATTERN,
    CTL_OUTPUT_PICTURE, // `shown` names fields of it
    CTL_OUTPUT_IMAGE,   // to the file of its first operand; `shown` is the format
    CTL_OUTPUT_TOKEN,   // as a link, to the board that the ack names if it does
    CTL_OUTPUT_FIELDS,  // `shown` names them
    CTL_OUTPUT_TABLES,  // `shown` is "list: column column;list: column;field field"
    // These send no request.
    CTL_OUTPUT_LINK,
    CTL_OUTPUT_HEALTH,
} CtlOutput;

typedef struct CtlCommand {
    // Its name, operands and flags, as the help shows them. It is also what they are read by:
    // ctl/request.c gives each word its field.
    const char *synopsis;
    const char *help;
    const char *request; // its type, if that is not the command's name
    CtlOutput output;
    const char *shown;
    bool is_edit, is_speech; // others see who did these, so ctl is the same player each time
    bool is_of_chat;         // it shows the `recent_chat` message, rather than the status
    bool is_copy;            // it sends `copy: true`
    bool is_stoppable;       // it may be long, and `stop` ends it
    const char *heading;
} CtlCommand;

// NULL if there is none.
const CtlCommand *ctl_find_command(const char *name);
void ctl_print_commands(void);
