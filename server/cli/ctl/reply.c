// Reading the fields of the server's replies.
#include "cli/ctl/reply.h"

#include <math.h>

const cJSON *reply_field(const cJSON *object, const char *name) {
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

const char *reply_text(const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(reply_field(object, name));
    return text ? text : "";
}

int64_t reply_integer(const cJSON *object, const char *name) {
    double value = cJSON_GetNumberValue(reply_field(object, name));
    return fabs(value) <= LARGEST_WHOLE_NUMBER ? (int64_t)value : 0;
}
