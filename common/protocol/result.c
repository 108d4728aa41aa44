// Results, their warnings, and their acks as JSON text.
#include "protocol/result.h"

#include "protocol/analysis_json.h"
#include "protocol/json.h"
#include "protocol/request.h"

#include <stdio.h>
#include <stdlib.h>

static void destroy_picture(Picture *picture) {
    if (picture)
        buffer_free(&picture->chunks);
    free(picture);
}

static void destroy_boards(BoardList *boards) {
    if (!boards)
        return;
    for (size_t i = 0; i < boards->count; i++)
        buffer_free(&boards->items[i].picture.chunks);
    free(boards->items);
    free(boards);
}

static void free_studies(Result *result) {
    if (result->aim) {
        buffer_free(&result->aim->path.chunks);
        buffer_free(&result->aim->gained.chunks);
        buffer_free(&result->aim->lost.chunks);
    }
    if (result->identity)
        identity_free(result->identity);
    if (result->census)
        object_census_free(result->census);
    buffer_free(&result->film);
    free(result->aim);
    free(result->identity);
    free(result->census);
}

void result_free(Result *result) {
    free_studies(result);
    destroy_boards(result->boards);
    free(result->why_not);
    buffer_free(&result->board);
    buffer_free(&result->saved);
    buffer_free(&result->warning);
    buffer_free(&result->pattern);
    buffer_free(&result->token);
    free(result->you);
    pattern_destroy(result->parsed);
    free(result->bounds);
    if (result->overview)
        buffer_free(&result->overview->map.chunks);
    free(result->overview);
    destroy_picture(result->picture);
    destroy_picture(result->before);
    free(result->dropped);
    free(result->seqs.items);
    free(result->conflicts.items);
    free(result->untried);
    free(result->marks);
    free(result->history);
    free(result->edits);
    free(result->saves);
    free(result->players);
    free(result->bans);
    free(result->invites);
    free(result->seasons);
    free(result->budget);
    buffer_free(&result->png);
    buffer_free(&result->gif);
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

static void write_run(void *context, Point start, int64_t length, int state) {
    Buffer *cells = context;
    for (int64_t x = start.x; x < start.x + length; x++) {
        buffer_append_text(cells, ",[");
        buffer_append_integer(cells, x);
        buffer_append_char(cells, ',');
        buffer_append_integer(cells, start.y);
        if (state > 1)
            buffer_printf(cells, ",%d", state);
        buffer_append_char(cells, ']');
    }
}

static void add_parsed(cJSON *message, const Pattern *pattern) {
    Buffer cells = {0};
    if (pattern->shape) {
        shape_visit_runs(pattern->shape, write_run, &cells);
        json_add_list(message, "cells", &cells);
    }
    buffer_free(&cells);
    json_add_rule(message, &pattern->rule);
    cJSON_AddBoolToObject(message, "has_rule", pattern->has_rule);
}

static void add_picture(cJSON *message, const char *name, const Picture *picture) {
    if (!picture)
        return;
    const View *view = &picture->view;
    cJSON *object = cJSON_AddObjectToObject(message, name);
    json_add_integer(object, "generation", picture->generation);
    json_add_integer(object, "population", picture->population);
    json_add_integer(object, "level", view->level);
    json_add_rect(object, "view", rect_refine(view->positions, CHUNK_SHIFT + view->level));
    json_add_list(object, "chunks", &picture->chunks);
}

static void add_integer_or_null(cJSON *message, const char *name, int64_t value) {
    if (value == ABSENT)
        cJSON_AddNullToObject(message, name);
    else
        json_add_integer(message, name, value);
}

static void add_aim(cJSON *message, const Aim *aim) {
    json_add_integer(message, "at_generation", aim->at_generation);
    add_integer_or_null(message, "period", aim->period);
    add_integer_or_null(message, "meets", aim->meets);
    add_picture(message, "path", &aim->path);
    add_picture(message, "gained", &aim->gained);
    add_picture(message, "lost", &aim->lost);
}

static void add_studies(cJSON *message, const Result *result) {
    if (result->film.data)
        json_add_list(message, "film", &result->film);
    if (result->aim)
        add_aim(message, result->aim);
    if (result->identity)
        json_spread_identity(message, result->identity);
    if (result->census)
        json_spread_census(message, result->census);
}

static void add_overview(cJSON *message, const Overview *overview) {
    json_add_integer(message, "population", overview->map.population);
    json_add_colors(message, "colors", overview->colors);
    json_add_rect(message, "bounds", overview->bounds);
    if (overview->map.population) {
        cJSON *busiest = cJSON_AddObjectToObject(message, "busiest");
        json_add_integer(busiest, "x", overview->busiest.x);
        json_add_integer(busiest, "y", overview->busiest.y);
    } else {
        cJSON_AddNullToObject(message, "busiest");
    }
    add_picture(message, "map", &overview->map);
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

static cJSON *append_edit(cJSON *list, const EditInfo *edit) {
    cJSON *item = json_append_object(list);
    json_add_integer(item, "seq", edit->seq);
    json_add_integer(item, "generation", edit->generation);
    json_add_integer(item, "time_ms", edit->time_ms);
    cJSON_AddStringToObject(item, "kind", edit->kind);
    json_add_integer(item, "player", edit->player);
    cJSON_AddStringToObject(item, "name", edit->name);
    json_add_integer(item, "color", edit->color);
    json_add_rect(item, "bounds", edit->bounds);
    json_add_integer(item, "cells", edit->cells);
    if (edit->is_repair)
        cJSON_AddTrueToObject(item, "repair");
    return item;
}

static void add_edits(cJSON *message, const EditInfo *edits, size_t count) {
    cJSON *list = cJSON_AddArrayToObject(message, "edits");
    for (size_t i = 0; i < count; i++)
        append_edit(list, &edits[i]);
}

static void add_marks(cJSON *message, const EditMark *marks, size_t count) {
    cJSON *list = cJSON_AddArrayToObject(message, "marks");
    for (size_t i = 0; i < count; i++) {
        cJSON *item = append_edit(list, &marks[i].last);
        json_add_integer(item, "edits", marks[i].edits);
        json_add_integer(item, "first_generation", marks[i].first_generation);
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
        cJSON_AddStringToObject(item, "kind", saves[i].kind);
        json_add_integer(item, "player", saves[i].player);
        cJSON_AddStringToObject(item, "player_name", saves[i].player_name);
        json_add_integer(item, "dropped", saves[i].dropped);
        cJSON_AddBoolToObject(item, "history", saves[i].has_history);
        cJSON_AddBoolToObject(item, "same_game", saves[i].is_same_game);
    }
}

static void add_address(cJSON *object, Address address) {
    char text[ADDRESS_TEXT_SIZE];
    address_format(address, text);
    cJSON_AddStringToObject(object, "address", text);
}

static void add_players(cJSON *message, const OnlinePlayer *players, size_t count,
                        bool hides_addresses) {
    cJSON *list = cJSON_AddArrayToObject(message, "players");
    for (size_t i = 0; i < count; i++) {
        cJSON *item = json_append_object(list);
        json_spread_online(item, &players[i]);
        if (!hides_addresses)
            add_address(item, players[i].player.address);
    }
}

static void add_bans(cJSON *message, const Ban *bans, size_t count, bool hides_addresses) {
    cJSON *list = cJSON_AddArrayToObject(message, "bans");
    for (size_t i = 0; i < count; i++) {
        cJSON *item = json_append_object(list);
        json_add_integer(item, "player", bans[i].player.id);
        cJSON_AddStringToObject(item, "name", bans[i].player.name);
        if (hides_addresses)
            cJSON_AddBoolToObject(item, "by_address", bans[i].by_address);
        if (bans[i].by_address && !hides_addresses)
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
        cJSON_AddBoolToObject(item, "moderator", invites[i].is_moderator);
    }
}

static void add_seasons(cJSON *message, const SeasonInfo *seasons, size_t count) {
    cJSON *list = cJSON_AddArrayToObject(message, "seasons");
    for (size_t i = 0; i < count; i++) {
        cJSON *item = json_append_object(list);
        json_spread_season(item, &seasons[i]);
        if (seasons[i].board[0])
            cJSON_AddStringToObject(item, "board", seasons[i].board);
        else
            cJSON_AddNullToObject(item, "board");
    }
}

static void add_board_details(cJSON *item, const BoardInfo *board) {
    json_add_integer(item, "bytes", board->bytes);
    json_add_integer(item, "created_ms", board->created_ms);
    json_add_integer(item, "used_ms", board->used_ms);
    cJSON_AddBoolToObject(item, "edited", board->is_edited);
    cJSON_AddBoolToObject(item, "damaged", board->is_damaged);
    cJSON_AddStringToObject(item, "maker", board->maker);
    json_add_remark(item, "token", board->token);
}

static void add_boards(cJSON *message, const BoardList *boards) {
    json_add_integer(message, "total", (int64_t)boards->total);
    cJSON *list = cJSON_AddArrayToObject(message, "boards");
    for (const BoardInfo *board = boards->items; board < boards->items + boards->count; board++) {
        cJSON *item = json_append_object(list);
        cJSON_AddStringToObject(item, "name", board->name);
        cJSON_AddStringToObject(item, "title", board->title);
        json_add_integer(item, "population", board->population);
        json_add_integer(item, "generation", board->generation);
        cJSON_AddBoolToObject(item, "running", board->running);
        json_add_integer(item, "online", board->online);
        cJSON_AddBoolToObject(item, "listed", board->listed);
        cJSON_AddBoolToObject(item, "template", board->is_template);
        cJSON_AddStringToObject(item, "guests", role_name(board->guests));
        cJSON_AddBoolToObject(item, "loaded", board->is_loaded);
        if (boards->has_details)
            add_board_details(item, board);
        if (boards->has_pictures)
            add_picture(item, "picture", &board->picture);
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

static void add_ids(cJSON *message, const char *name, IdList ids) {
    if (!ids.items)
        return;
    Buffer items = {0};
    for (size_t i = 0; i < ids.count; i++) {
        buffer_append_char(&items, ',');
        buffer_append_integer(&items, ids.items[i]);
    }
    json_add_list(message, name, &items);
    buffer_free(&items);
}

static void add_past(cJSON *message, const Result *result) {
    if (result->history)
        add_history(message, result->history);
    if (result->dropped)
        json_spread_dropped(message, result->dropped);
    add_ids(message, "seqs", result->seqs);
    add_ids(message, "conflicts", result->conflicts);
    add_picture(message, "before", result->before);
    add_picture(message, "picture", result->picture);
    if (result->edits)
        add_edits(message, result->edits, result->count);
    if (result->editors)
        json_add_editors(message, "players", result->editors, result->editor_count);
    if (result->untried)
        json_add_integer(message, "untried", *result->untried);
    if (result->marks)
        add_marks(message, result->marks, result->mark_count);
    if (result->saves)
        add_saves(message, result->saves, result->count);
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
    add_text(message, "board", &result->board);
    if (result->why_not) {
        cJSON_AddBoolToObject(message, "may_create", result->why_not->code == ERROR_NONE);
        json_add_remark(message, "why_not", result->why_not->message);
    }
    if (result->boards)
        add_boards(message, result->boards);
    if (result->you)
        json_spread_online(cJSON_AddObjectToObject(message, "you"), result->you);
    if (result->budget)
        json_add_integer(cJSON_AddObjectToObject(message, "budget"), "cells", *result->budget);
    if (result->parsed)
        add_parsed(message, result->parsed);
    if (result->bounds)
        json_add_rect(message, "bounds", *result->bounds);
    if (result->overview)
        add_overview(message, result->overview);
    add_studies(message, result);
    add_past(message, result);
    if (result->players)
        add_players(message, result->players, result->count, result->hides_addresses);
    if (result->bans)
        add_bans(message, result->bans, result->count, result->hides_addresses);
    if (result->invites)
        add_invites(message, result->invites, result->count);
    if (result->seasons)
        add_seasons(message, result->seasons, result->count);
    Buffer text = json_finish(message);
    json_append_base64(&text, "png_base64", &result->png);
    json_append_base64(&text, "gif_base64", &result->gif);
    return text;
}
