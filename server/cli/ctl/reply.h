// Reading the fields of the server's replies. Each of these takes NULL, and gives NULL, "" or 0 for
// a field that is missing or of another kind.
#pragma once

#include "protocol/json.h"

const cJSON *reply_field(const cJSON *object, const char *name);
const char *reply_text(const cJSON *object, const char *name);
int64_t reply_integer(const cJSON *object, const char *name);
