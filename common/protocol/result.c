// Results, their warnings, and their acks as JSON text.
#include "protocol/result.h"

#include "protocol/json.h"

#include <stdio.h>
#include <stdlib.h>

void result_free(Result *result) {
    buffer_free(&result->saved);
    buffer_free(&result->warning);
    buffer_free(&result->pattern);
    buffer_free(&result->token);
    free(result->you);
    pattern_destroy(result->parsed);
    if (result->overview)
        buffer_free(&result->overview->map_chunks);
    free(result->overview);
    free(result->history);
    free(result->edits);
    free(result->saves);
    free(result->players);
    free(result->bans);
    free(result->invites);
    free(result->editors);
    *result = (Result){0};
}

// Warnings

void result_warn(Result *result, const char *sentence) {
    if (*sentence)
        buffer_printf(&result->warning, "%s%s", result->warning.length ? "; " : "", sentence);
}

// The grid is left out, since a pattern behaves the same on any until it meets an edge.
void result_warn_of_other_rule(Result *result, const Rule *patterns, const Rule *boards) {
    Rule on_boards_grid = *patterns;
    on_boards_grid.grid = boards->grid;
    if (rule_equal(&on_boards_grid, boards))
        return;
    char made_for[RULE_TEXT_SIZE];
    char runs[RULE_TEXT_SIZE];
    char sentence[3 * RULE_TEXT_SIZE];
    rule_format(patterns, made_for);
    rule_format(boards, runs);
    snprintf(sentence, sizeof sentence, "the pattern was made for %s, and the board runs %s",
             made_for, runs);
    result_warn(result, sentence);
}

void result_warn_of_lost_grid(Result *result, const Rule *before, const Rule *after) {
    if (before->grid.kind == GRID_UNBOUNDED || after->grid.kind != GRID_UNBOUNDED)
        return;
    char grid[RULE_TEXT_SIZE];
    char sentence[2 * RULE_TEXT_SIZE];
    grid_format(before->grid, grid, sizeof grid);
    snprintf(sentence, sizeof sentence,
             "the board had a grid and is now unbounded; end the rule with %s to have it again",
             grid);
    result_warn(result, sentence);
}

// Acks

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
}

static void add_overview(cJSON *message, const Overview *overview) {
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
    json_add_integer(map, "level", overview->map_level);
    json_add_list(map, "chunks", &overview->map_chunks);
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

static void add_edits(cJSON *message, const Result *result) {
    cJSON *edits = cJSON_AddArrayToObject(message, "edits");
    for (size_t i = 0; i < result->count; i++) {
        const EditInfo *edit = &result->edits[i];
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
    for (size_t i = 0; i < result->editor_count; i++) {
        const EditorInfo *editor = &result->editors[i];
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
        json_spread_player(item, &players[i].player, players[i].role);
        add_address(item, players[i].player.address);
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
        cJSON_AddBoolToObject(item, "suspended", invites[i].suspended);
    }
}

static void add_text(cJSON *message, const char *name, const Buffer *text) {
    if (text->data)
        cJSON_AddItemToObject(message, name, cJSON_CreateStringReference(text->data));
}

static void add_id(cJSON *message, const char *name, int64_t id) {
    if (id)
        json_add_integer(message, name, id);
}

Buffer result_write_ack(const Result *result, const char *id) {
    cJSON *message = json_start_message("ack", id);
    json_add_integer(message, "generation", result->generation);
    json_add_integer(message, "seq", result->seq);
    add_text(message, "saved", &result->saved);
    add_text(message, "warning", &result->warning);
    add_text(message, "pattern", &result->pattern);
    add_id(message, "invite", result->invite);
    add_text(message, "token", &result->token);
    add_id(message, "lock", result->lock);
    if (result->you)
        json_spread_player(cJSON_AddObjectToObject(message, "you"), &result->you->player,
                           result->you->role);
    if (result->parsed)
        add_parsed(message, result->parsed);
    if (result->overview)
        add_overview(message, result->overview);
    if (result->history)
        add_history(message, result->history);
    if (result->edits)
        add_edits(message, result);
    if (result->saves)
        add_saves(message, result->saves, result->count);
    if (result->players)
        add_players(message, result->players, result->count);
    if (result->bans)
        add_bans(message, result->bans, result->count);
    if (result->invites)
        add_invites(message, result->invites, result->count);
    return json_finish(message);
}
