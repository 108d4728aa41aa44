// Building messages with cJSON, for protocol/ and for `ctl`.
#pragma once

#include "base/buffer.h"
#include "protocol/records.h"

#include <cjson/cJSON.h>

// An object with this `type`, and with `id` (JSON text) unless that is NULL.
cJSON *json_start_message(const char *type, const char *id);
Buffer json_print(const cJSON *value);
// Prints the value and deletes it.
Buffer json_finish(cJSON *value);

// Adds a new object to the list, and returns it.
cJSON *json_append_object(cJSON *list);

// In full, where cJSON would use an exponent.
void json_add_integer(cJSON *object, const char *name, int64_t value);
// Leaves out an empty string.
void json_add_remark(cJSON *object, const char *name, const char *text);
// Leaves out a buffer that has no data.
void json_add_base64(cJSON *object, const char *name, const Buffer *bytes);
// Adds x, y, w and h to the object itself.
void json_spread_rect(cJSON *object, Rect rect);
// An empty one is null.
void json_add_rect(cJSON *object, const char *name, Rect rect);
void json_add_rule(cJSON *object, const Rule *rule);
// Adds id, name, color and role to the object itself.
void json_spread_player(cJSON *object, const Player *player, Role role);
// The same, and `moderator` if they are one.
void json_spread_online(cJSON *object, const OnlinePlayer *online);
// A list, by colour.
void json_add_colors(cJSON *object, const char *name, const int64_t counts[COLOR_COUNT]);
// Adds all but its board to the object itself.
void json_spread_season(cJSON *object, const SeasonInfo *season);
void json_add_editors(cJSON *object, const char *name, const EditorInfo *editors, size_t count);
// Adds dropped and authors to the object itself.
void json_spread_dropped(cJSON *object, const Dropped *dropped);
// `items` is our own JSON text, each item with a comma before it.
void json_add_list(cJSON *object, const char *name, const Buffer *items);

// As json_add_base64(), to the text of an object that has other fields. For megabytes this is many
// times quicker, since cJSON would copy and scan them again.
void json_append_base64(Buffer *object, const char *name, const Buffer *bytes);
// Fills the empty buffer. False unless the text is padded base64.
bool json_decode_base64(const char *text, Buffer *bytes);
