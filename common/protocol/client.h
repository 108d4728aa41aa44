// Messages as a client sees them: requests to put together, and whatever comes back to read.
#pragma once

#include "base/buffer.h"

#include <stdbool.h>

// A JSON value: a whole message, or a part that lives as long as the message does.
typedef struct ClientValue ClientValue;

ClientValue *client_request_create(const char *type, int64_t id);
// NULL unless the text is one JSON object.
ClientValue *client_message_parse(const Buffer *text);
void client_message_destroy(ClientValue *message);
void client_message_write(const ClientValue *message, Buffer *text);

// Each adds a field to an object. With a NULL name it adds an item to a list.
void client_add_text(ClientValue *parent, const char *name, const char *text);
void client_add_integer(ClientValue *parent, const char *name, int64_t value);
void client_add_flag(ClientValue *parent, const char *name, bool value);
ClientValue *client_add_list(ClientValue *parent, const char *name);
// Adds a file's bytes as `pattern` if they are text, else as `pattern_base64`.
void client_add_pattern(ClientValue *request, const Buffer *bytes);

// These take NULL, and give NULL, "" or 0 for what is missing or of another kind.
const ClientValue *client_field(const ClientValue *object, const char *name);
const ClientValue *client_first(const ClientValue *list);
const ClientValue *client_next(const ClientValue *item);
const char *client_text(const ClientValue *object, const char *name);
int64_t client_integer(const ClientValue *object, const char *name);

// Appends the value for a person to read: "-" for none, "yes" or "no", and the members of a list or
// an object with spaces between them.
void client_describe(const ClientValue *value, Buffer *text);
