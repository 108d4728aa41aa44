// Messages as a client sees them. A ClientValue is a cJSON by another name.
#include "protocol/client.h"

#include "base/memory.h"
#include "base/text.h"
#include "protocol/records.h"

#include <cjson/cJSON.h>
#include <math.h>
#include <openssl/evp.h>
#include <stdlib.h>

static const cJSON *json_of(const ClientValue *value) {
    return (const cJSON *)value;
}

static ClientValue *add(ClientValue *parent, const char *name, cJSON *item) {
    memory_check(item);
    if (name)
        cJSON_AddItemToObject((cJSON *)parent, name, item);
    else
        cJSON_AddItemToArray((cJSON *)parent, item);
    return (ClientValue *)item;
}

ClientValue *client_request_create(const char *type, int64_t id) {
    ClientValue *request = memory_check(cJSON_CreateObject());
    client_add_text(request, "type", type);
    client_add_integer(request, "id", id);
    return request;
}

ClientValue *client_message_parse(const Buffer *text) {
    cJSON *json = cJSON_ParseWithLengthOpts(text->data, text->length + 1, NULL, true);
    if (cJSON_IsObject(json))
        return (ClientValue *)json;
    cJSON_Delete(json);
    return NULL;
}

void client_message_destroy(ClientValue *message) {
    cJSON_Delete((cJSON *)message);
}

void client_message_write(const ClientValue *message, Buffer *text) {
    char *printed = memory_check(cJSON_PrintUnformatted(json_of(message)));
    buffer_append_text(text, printed);
    cJSON_free(printed);
}

void client_add_text(ClientValue *parent, const char *name, const char *text) {
    add(parent, name, cJSON_CreateString(text));
}

// cJSON would write a large one with an exponent.
void client_add_integer(ClientValue *parent, const char *name, int64_t value) {
    Buffer digits = {0};
    buffer_append_integer(&digits, value);
    add(parent, name, cJSON_CreateRaw(digits.data));
    buffer_free(&digits);
}

void client_add_flag(ClientValue *parent, const char *name, bool value) {
    add(parent, name, cJSON_CreateBool(value));
}

ClientValue *client_add_list(ClientValue *parent, const char *name) {
    return add(parent, name, cJSON_CreateArray());
}

void client_add_pattern(ClientValue *request, const Buffer *bytes) {
    if (text_is_valid(bytes->data, bytes->length)) {
        client_add_text(request, "pattern", bytes->data);
        return;
    }
    char *encoded = memory_alloc((bytes->length + 2) / 3 * 4 + 1);
    EVP_EncodeBlock((unsigned char *)encoded, (const unsigned char *)bytes->data,
                    (int)bytes->length);
    client_add_text(request, "pattern_base64", encoded);
    free(encoded);
}

const ClientValue *client_field(const ClientValue *object, const char *name) {
    return (const ClientValue *)cJSON_GetObjectItemCaseSensitive(json_of(object), name);
}

const ClientValue *client_first(const ClientValue *list) {
    return cJSON_IsArray(json_of(list)) ? (const ClientValue *)json_of(list)->child : NULL;
}

const ClientValue *client_next(const ClientValue *item) {
    return item ? (const ClientValue *)json_of(item)->next : NULL;
}

const char *client_text(const ClientValue *object, const char *name) {
    const cJSON *field = json_of(client_field(object, name));
    return cJSON_IsString(field) ? field->valuestring : "";
}

int64_t client_integer(const ClientValue *object, const char *name) {
    const cJSON *field = json_of(client_field(object, name));
    bool fits = cJSON_IsNumber(field) && fabs(field->valuedouble) <= LARGEST_WHOLE_NUMBER;
    return fits ? (int64_t)field->valuedouble : 0;
}

void client_describe(const ClientValue *value, Buffer *text) {
    const cJSON *json = json_of(value);
    if (cJSON_IsString(json) && json->valuestring[0]) {
        buffer_append_text(text, json->valuestring);
    } else if (cJSON_IsNumber(json)) {
        buffer_printf(text, "%.17g", json->valuedouble);
    } else if (cJSON_IsBool(json)) {
        buffer_append_text(text, cJSON_IsTrue(json) ? "yes" : "no");
    } else if (!json || !json->child) {
        buffer_append_char(text, '-');
    } else {
        for (const cJSON *member = json->child; member; member = member->next) {
            if (member != json->child)
                buffer_append_char(text, ' ');
            client_describe((const ClientValue *)member, text);
        }
    }
}
