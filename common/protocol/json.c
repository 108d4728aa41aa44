// Building messages with cJSON.
#include "protocol/json.h"

#include "base/memory.h"

#include <inttypes.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cJSON *json_start_message(const char *type, const char *id) {
    cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "type", type);
    if (id)
        cJSON_AddRawToObject(message, "id", id);
    return message;
}

Buffer json_print(const cJSON *value) {
    char *text = memory_check(cJSON_PrintUnformatted(value));
    size_t length = strlen(text);
    return (Buffer){text, length, length + 1};
}

Buffer json_finish(cJSON *value) {
    Buffer text = json_print(value);
    cJSON_Delete(value);
    return text;
}

cJSON *json_append_object(cJSON *list) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

void json_add_integer(cJSON *object, const char *name, int64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    cJSON_AddRawToObject(object, name, digits);
}

void json_add_remark(cJSON *object, const char *name, const char *text) {
    if (text && *text)
        cJSON_AddStringToObject(object, name, text);
}

void json_add_base64(cJSON *object, const char *name, const Buffer *bytes) {
    if (!bytes->data)
        return;
    char *encoded = memory_alloc((bytes->length + 2) / 3 * 4 + 1);
    EVP_EncodeBlock((unsigned char *)encoded, (const unsigned char *)bytes->data,
                    (int)bytes->length);
    cJSON_AddStringToObject(object, name, encoded);
    free(encoded);
}

void json_append_base64(Buffer *object, const char *name, const Buffer *bytes) {
    if (!bytes->data)
        return;
    buffer_truncate(object, object->length - strlen("}"));
    buffer_printf(object, ",\"%s\":\"", name);
    size_t length = (bytes->length + 2) / 3 * 4;
    char *room = buffer_extend(object, length + strlen("\"}"));
    EVP_EncodeBlock((unsigned char *)room, (const unsigned char *)bytes->data, (int)bytes->length);
    memcpy(room + length, "\"}", sizeof "\"}");
}

bool json_decode_base64(const char *text, Buffer *bytes) {
    size_t length = strlen(text);
    // OpenSSL takes a '-' for the end of the data, and would silently drop the rest.
    if (strchr(text, '-'))
        return false;
    EVP_ENCODE_CTX *decoder = memory_check(EVP_ENCODE_CTX_new());
    unsigned char *room = (unsigned char *)buffer_extend(bytes, length);
    int most = 0;
    int rest = 0;
    EVP_DecodeInit(decoder);
    bool decoded =
        EVP_DecodeUpdate(decoder, room, &most, (const unsigned char *)text, (int)length) >= 0 &&
        EVP_DecodeFinal(decoder, room + most, &rest) >= 0;
    EVP_ENCODE_CTX_free(decoder);
    buffer_truncate(bytes, decoded ? (size_t)most + (size_t)rest : 0);
    return decoded;
}

void json_spread_rect(cJSON *object, Rect rect) {
    json_add_integer(object, "x", rect.x);
    json_add_integer(object, "y", rect.y);
    json_add_integer(object, "w", rect.w);
    json_add_integer(object, "h", rect.h);
}

void json_add_rect(cJSON *object, const char *name, Rect rect) {
    if (rect_is_empty(rect))
        cJSON_AddNullToObject(object, name);
    else
        json_spread_rect(cJSON_AddObjectToObject(object, name), rect);
}

void json_add_rule(cJSON *object, const Rule *rule) {
    char text[RULE_TEXT_SIZE];
    rule_format(rule, text);
    cJSON_AddStringToObject(object, "rule", text);
}

void json_spread_player(cJSON *object, const Player *player, Role role) {
    json_add_integer(object, "id", player->id);
    cJSON_AddStringToObject(object, "name", player->name);
    json_add_integer(object, "color", player->color);
    cJSON_AddStringToObject(object, "role", role_name(role));
}

void json_spread_online(cJSON *object, const OnlinePlayer *online) {
    json_spread_player(object, &online->player, online->role);
    if (online->is_moderator)
        cJSON_AddTrueToObject(object, "moderator");
}

void json_add_colors(cJSON *object, const char *name, const int64_t counts[COLOR_COUNT]) {
    cJSON *list = cJSON_AddArrayToObject(object, name);
    for (int color = 0; color < COLOR_COUNT; color++)
        cJSON_AddItemToArray(list, cJSON_CreateNumber((double)counts[color]));
}

void json_spread_season(cJSON *object, const SeasonInfo *season) {
    json_add_integer(object, "number", season->number);
    json_add_integer(object, "started_ms", season->started_ms);
    json_add_integer(object, "ended_ms", season->ended_ms);
    json_add_integer(object, "generation", season->generation);
    json_add_integer(object, "population", season->population);
    json_add_colors(object, "standings", season->standings);
}

void json_add_editors(cJSON *object, const char *name, const EditorInfo *editors, size_t count) {
    cJSON *list = cJSON_AddArrayToObject(object, name);
    for (const EditorInfo *editor = editors; editor < editors + count; editor++) {
        cJSON *item = json_append_object(list);
        json_add_integer(item, "id", editor->player);
        cJSON_AddStringToObject(item, "name", editor->name);
        json_add_integer(item, "edits", editor->edits);
        json_add_integer(item, "first_seq", editor->first_seq);
    }
}

void json_spread_dropped(cJSON *object, const Dropped *dropped) {
    json_add_integer(object, "dropped", dropped->count);
    json_add_editors(object, "authors", dropped->authors, dropped->author_count);
}

void json_add_list(cJSON *object, const char *name, const Buffer *items) {
    Buffer list = {0};
    buffer_printf(&list, "[%s]", items->length ? items->data + 1 : "");
    cJSON_AddRawToObject(object, name, list.data);
    buffer_free(&list);
}
