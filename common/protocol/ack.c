// Acks, as JSON text.
#include "protocol/ack.h"

#include "protocol/json.h"

static void write_run(void *context, Point start, int64_t length) {
    Buffer *cells = context;
    for (int64_t x = start.x; x < start.x + length; x++) {
        buffer_append_text(cells, ",[");
        buffer_append_integer(cells, x);
        buffer_append_char(cells, ',');
        buffer_append_integer(cells, start.y);
        buffer_append_char(cells, ']');
    }
}

static void add_parsed(cJSON *message, const Pattern *pattern) {
    Buffer cells = {0};
    shape_visit_runs(pattern->shape, write_run, &cells);
    json_add_list(message, "cells", &cells);
    buffer_free(&cells);
    json_add_rule(message, &pattern->rule);
    cJSON_AddBoolToObject(message, "has_rule", pattern->has_rule);
    json_add_remark(message, "warning", pattern->warning);
}

static void add_overview(cJSON *message, const Overview *overview, const Buffer *map_chunks) {
    json_add_integer(message, "population", overview->population);
    cJSON *colors = cJSON_AddArrayToObject(message, "colors");
    for (int color = 0; color < COLOR_COUNT; color++)
        cJSON_AddItemToArray(colors, cJSON_CreateNumber((double)overview->colors[color]));
    json_add_rect(message, "bounds", overview->bounds);
    if (overview->population) {
        cJSON *busiest = cJSON_AddObjectToObject(message, "busiest");
        json_add_integer(busiest, "x", overview->busiest.x);
        json_add_integer(busiest, "y", overview->busiest.y);
    } else {
        cJSON_AddNullToObject(message, "busiest");
    }
    cJSON *map = cJSON_AddObjectToObject(message, "map");
    json_add_integer(map, "level", overview->map.level);
    json_add_list(map, "chunks", map_chunks);
}

static void add_history(cJSON *message, const HistoryInfo *history) {
    json_add_integer(message, "oldest_generation", history->oldest_generation);
    json_add_integer(message, "oldest_seq", history->oldest_seq);
    if (history->last_edit_seq) {
        cJSON *last = cJSON_AddObjectToObject(message, "last_edit");
        json_add_integer(last, "seq", history->last_edit_seq);
        json_add_integer(last, "generation", history->last_edit_generation);
    } else {
        cJSON_AddNullToObject(message, "last_edit");
    }
}

static void add_edits(cJSON *message, const Ack *ack) {
    cJSON *edits = cJSON_AddArrayToObject(message, "edits");
    for (size_t i = 0; i < ack->count; i++) {
        const EditInfo *edit = &ack->edits[i];
        cJSON *item = json_append_object(edits);
        json_add_integer(item, "seq", edit->seq);
        json_add_integer(item, "generation", edit->generation);
        json_add_integer(item, "time_ms", edit->time_ms);
        cJSON_AddStringToObject(item, "kind", edit->kind);
        json_add_integer(item, "player", edit->player);
        cJSON_AddStringToObject(item, "name", edit->name);
        json_add_rect(item, "bounds", edit->bounds);
        json_add_integer(item, "cells", edit->cells);
    }
    cJSON *players = cJSON_AddArrayToObject(message, "players");
    for (size_t i = 0; i < ack->editor_count; i++) {
        const EditorInfo *editor = &ack->editors[i];
        cJSON *item = json_append_object(players);
        json_add_integer(item, "id", editor->player);
        cJSON_AddStringToObject(item, "name", editor->name);
        json_add_integer(item, "edits", editor->edits);
        json_add_integer(item, "first_seq", editor->first_seq);
    }
}

static void add_saves(cJSON *message, const SaveInfo *saves, size_t count) {
    cJSON *list = cJSON_AddArrayToObject(message, "saves");
    for (size_t i = 0; i < count; i++) {
        cJSON *item = json_append_object(list);
        cJSON_AddStringToObject(item, "name", saves[i].name);
        cJSON_AddBoolToObject(item, "automatic", saves[i].automatic);
        json_add_integer(item, "generation", saves[i].generation);
        json_add_integer(item, "population", saves[i].population);
        cJSON_AddStringToObject(item, "rule", saves[i].rule);
        json_add_integer(item, "time_ms", saves[i].time_ms);
    }
}

static void add_address(cJSON *object, Address address) {
    char text[ADDRESS_TEXT_SIZE];
    address_format(address, text);
    cJSON_AddStringToObject(object, "address", text);
}

static void add_players(cJSON *message, const OnlinePlayer *players, size_t count) {
    cJSON *list = cJSON_AddArrayToObject(message, "players");
    for (size_t i = 0; i < count; i++) {
        cJSON *item = json_append_object(list);
        json_spread_player(item, players[i].player, players[i].role);
        add_address(item, players[i].player->address);
    }
}

static void add_bans(cJSON *message, const Ban *bans, size_t count) {
    cJSON *list = cJSON_AddArrayToObject(message, "bans");
    for (size_t i = 0; i < count; i++) {
        cJSON *item = json_append_object(list);
        json_add_integer(item, "player", bans[i].player.id);
        cJSON_AddStringToObject(item, "name", bans[i].player.name);
        if (bans[i].by_address)
            add_address(item, bans[i].player.address);
        else
            cJSON_AddNullToObject(item, "address");
        json_add_integer(item, "time_ms", bans[i].time_ms);
    }
}

static void add_invites(cJSON *message, const Invite *invites, size_t count) {
    cJSON *list = cJSON_AddArrayToObject(message, "invites");
    for (size_t i = 0; i < count; i++) {
        cJSON *item = json_append_object(list);
        json_add_integer(item, "id", invites[i].id);
        cJSON_AddStringToObject(item, "role", role_name(invites[i].role));
        cJSON_AddStringToObject(item, "label", invites[i].label);
        json_add_integer(item, "time_ms", invites[i].time_ms);
    }
}

static void add_details(cJSON *message, RequestType type, const Ack *ack) {
    switch (type) {
    case REQUEST_AUTH:
    case REQUEST_HELLO:
        json_spread_player(cJSON_AddObjectToObject(message, "you"), ack->you.player, ack->you.role);
        break;
    case REQUEST_PARSE:
        add_parsed(message, ack->parsed);
        break;
    case REQUEST_EXPORT:
        cJSON_AddItemToObject(message, "pattern", cJSON_CreateStringReference(ack->pattern));
        break;
    case REQUEST_OVERVIEW:
        add_overview(message, ack->overview, ack->overview_map);
        break;
    case REQUEST_HISTORY:
        add_history(message, &ack->history);
        break;
    case REQUEST_EDITS:
        add_edits(message, ack);
        break;
    case REQUEST_SAVES:
        add_saves(message, ack->saves, ack->count);
        break;
    case REQUEST_PLAYERS:
        add_players(message, ack->players, ack->count);
        break;
    case REQUEST_BANS:
        add_bans(message, ack->bans, ack->count);
        break;
    case REQUEST_INVITES:
        add_invites(message, ack->invites, ack->count);
        break;
    case REQUEST_INVITE:
        json_add_integer(message, "invite", ack->created_id);
        cJSON_AddStringToObject(message, "token", ack->token);
        break;
    case REQUEST_LOCK:
        json_add_integer(message, "lock", ack->created_id);
        break;
    default:
        break;
    }
}

Buffer ack_write(const Request *request, const Ack *ack) {
    cJSON *message = json_start_message("ack", request->id);
    json_add_integer(message, "generation", ack->generation);
    json_add_integer(message, "seq", ack->seq);
    json_add_remark(message, "saved", ack->saved);
    json_add_remark(message, "warning", ack->warning);
    add_details(message, request->type, ack);
    return json_finish(message);
}
