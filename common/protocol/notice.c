// The server's messages other than frames and acks.
#include "protocol/notice.h"

#include "life/world.h"
#include "protocol/json.h"
#include "protocol/request.h"

enum {
    PROTOCOL_VERSION = 1
};

static void add_limits(cJSON *message, const ClientLimits *given) {
    cJSON *limits = cJSON_AddObjectToObject(message, "limits");
    json_add_integer(limits, "coordinate", REQUEST_COORDINATE_LIMIT);
    json_add_integer(limits, "message_bytes", (int64_t)given->message_bytes);
    json_add_integer(limits, "admin_message_bytes", (int64_t)given->admin_message_bytes);
    cJSON_AddNumberToObject(limits, "requests_per_second", given->requests.per_second);
    cJSON_AddNumberToObject(limits, "request_burst", given->requests.burst);
    cJSON_AddNumberToObject(limits, "edit_cost_per_second", given->edit_cost.per_second);
    cJSON_AddNumberToObject(limits, "edit_cost_burst", given->edit_cost.burst);
    json_add_integer(limits, "chat_characters", CHAT_MAX_CHARACTERS);
    json_add_integer(limits, "name_characters", NAME_MAX_CHARACTERS);
    json_add_integer(limits, "cells_view_area", given->cells_view_area);
    json_add_integer(limits, "packed_view_pixels", given->packed_view_pixels);
    json_add_integer(limits, "max_level", WORLD_MAX_LEVEL);
}

Buffer notice_welcome(const OnlinePlayer *you, const ClientLimits *limits, int64_t time_ms) {
    cJSON *message = json_start_message("welcome", NULL);
    json_add_integer(message, "protocol", PROTOCOL_VERSION);
    cJSON_AddStringToObject(message, "version", LIFEBOARD_VERSION);
    json_spread_online(cJSON_AddObjectToObject(message, "you"), you);
    add_limits(message, limits);
    json_add_integer(message, "time_ms", time_ms);
    return json_finish(message);
}

Buffer notice_you(const OnlinePlayer *you) {
    cJSON *message = json_start_message("you", NULL);
    json_spread_online(cJSON_AddObjectToObject(message, "you"), you);
    return json_finish(message);
}

static void add_seam(cJSON *grid, const char *name, Seam seam) {
    if (!seam.twisted && !seam.shift)
        return;
    cJSON *object = cJSON_AddObjectToObject(grid, name);
    cJSON_AddBoolToObject(object, "twisted", seam.twisted);
    json_add_integer(object, "shift", seam.shift);
}

static void add_grid(cJSON *message, Grid grid) {
    static const char *const kinds[] = {
        [GRID_PLANE] = "plane", [GRID_TORUS] = "torus",   [GRID_KLEIN] = "klein",
        [GRID_CROSS] = "cross", [GRID_SPHERE] = "sphere",
    };
    if (grid.kind == GRID_UNBOUNDED) {
        cJSON_AddNullToObject(message, "grid");
        return;
    }
    cJSON *object = cJSON_AddObjectToObject(message, "grid");
    cJSON_AddStringToObject(object, "kind", kinds[grid.kind]);
    json_add_integer(object, "w", grid.w);
    json_add_integer(object, "h", grid.h);
    add_seam(object, "horizontal", grid.horizontal);
    add_seam(object, "vertical", grid.vertical);
}

static void add_rule(cJSON *message, const Rule *rule) {
    static const char *const neighborhoods[] = {
        [NEIGHBORHOOD_MOORE] = "moore",
        [NEIGHBORHOOD_HEXAGONAL] = "hexagonal",
        [NEIGHBORHOOD_VON_NEUMANN] = "von_neumann",
    };
    json_add_rule(message, rule);
    json_add_integer(message, "states", rule->states);
    cJSON_AddStringToObject(message, "neighborhood", neighborhoods[rule->neighborhood]);
    add_grid(message, rule->grid);
}

static void add_description(cJSON *message, const Status *status) {
    if (!status->board[0]) {
        json_add_remark(message, "title", status->title);
        return;
    }
    cJSON_AddStringToObject(message, "board", status->board);
    cJSON_AddStringToObject(message, "title", status->title);
    cJSON_AddBoolToObject(message, "listed", status->listed);
    cJSON_AddBoolToObject(message, "template", status->is_template);
    cJSON_AddBoolToObject(message, "is_copy", status->is_copy);
    cJSON_AddBoolToObject(message, "sandbox", status->is_sandbox);
}

static void add_locks(cJSON *message, const Status *status) {
    cJSON *list = cJSON_AddArrayToObject(message, "locks");
    for (const Lock *lock = status->locks; lock < status->locks + status->lock_count; lock++) {
        cJSON *item = json_append_object(list);
        json_add_integer(item, "id", lock->id);
        json_spread_rect(item, lock->area);
        if (lock->is_wall)
            cJSON_AddTrueToObject(item, "wall");
    }
}

static void add_settings(cJSON *message, const BoardSettings *settings) {
    cJSON *object = cJSON_AddObjectToObject(message, "settings");
    json_add_integer(object, "budget_cells", settings->budget_cells);
    json_add_integer(object, "budget_refill_ms", settings->budget_refill_ms);
    cJSON_AddBoolToObject(object, "protect_colors", settings->protect_colors);
    json_add_integer(object, "max_edit_cells", settings->max_edit_cells);
    json_add_integer(object, "recent_chat", settings->recent_chat);
    cJSON_AddStringToObject(object, "timelapse_role", role_name(settings->timelapse_role));
    json_add_integer(object, "season_ms", settings->season_ms);
    cJSON_AddStringToObject(object, "season_save", settings->season_save);
}

static void add_season(cJSON *message, const Season *season) {
    if (!season->number) {
        cJSON_AddNullToObject(message, "season");
        return;
    }
    cJSON *object = cJSON_AddObjectToObject(message, "season");
    json_add_integer(object, "number", season->number);
    json_add_integer(object, "started_ms", season->started_ms);
    if (season->ends_ms)
        json_add_integer(object, "ends_ms", season->ends_ms);
    else
        cJSON_AddNullToObject(object, "ends_ms");
}

static void add_archive(cJSON *message, const SeasonInfo *season) {
    cJSON *object = cJSON_AddObjectToObject(message, "archive");
    cJSON_AddStringToObject(object, "of", season->board);
    json_spread_season(object, season);
}

Buffer notice_status(const Status *status) {
    cJSON *message = json_start_message("status", NULL);
    cJSON_AddBoolToObject(message, "running", status->running);
    json_add_integer(message, "generation", status->generation);
    json_add_integer(message, "population", status->population);
    json_add_integer(message, "interval_ms", status->interval_ms);
    json_add_integer(message, "generations_per_tick", status->generations_per_tick);
    add_rule(message, &status->rule);
    cJSON_AddStringToObject(message, "guests", role_name(status->guests));
    cJSON_AddBoolToObject(message, "chat", status->chat);
    add_locks(message, status);
    json_add_rect(message, "home", status->home);
    json_add_rect(message, "arena", status->arena);
    add_settings(message, &status->settings);
    add_season(message, &status->season);
    if (status->is_archive)
        add_archive(message, &status->archive);
    json_add_integer(message, "epoch", status->epoch);
    add_description(message, status);
    json_add_remark(message, "reason", status->reason);
    json_add_remark(message, "storage_error", status->storage_error);
    return json_finish(message);
}

static cJSON *start_message_from(const char *type, const Player *from) {
    cJSON *message = json_start_message(type, NULL);
    json_add_integer(message, "player", from->id);
    cJSON_AddStringToObject(message, "name", from->name);
    return message;
}

static cJSON *spread_chat(cJSON *object, const ChatLine *line) {
    json_add_integer(object, "player", line->player);
    cJSON_AddStringToObject(object, "name", line->name);
    json_add_integer(object, "color", line->color);
    cJSON_AddStringToObject(object, "text", line->text);
    json_add_integer(object, "line", line->line);
    json_add_integer(object, "time_ms", line->time_ms);
    return object;
}

Buffer notice_chat(const ChatLine *line) {
    return json_finish(spread_chat(json_start_message("chat", NULL), line));
}

Buffer notice_recent_chat(const ChatLine *lines, size_t count) {
    cJSON *message = json_start_message("recent_chat", NULL);
    cJSON *list = cJSON_AddArrayToObject(message, "lines");
    for (size_t i = 0; i < count; i++)
        spread_chat(json_append_object(list), &lines[i]);
    return json_finish(message);
}

Buffer notice_chat_removed(int64_t line, int64_t player) {
    cJSON *message = json_start_message("chat_removed", NULL);
    if (line != ABSENT)
        json_add_integer(message, "line", line);
    else
        json_add_integer(message, "player", player);
    return json_finish(message);
}

Buffer notice_summon(const Player *from, Rect view) {
    cJSON *message = start_message_from("summon", from);
    json_add_rect(message, "view", view);
    return json_finish(message);
}

Buffer notice_replaced(const Replaced *replaced) {
    cJSON *message = start_message_from("replaced", &replaced->by);
    cJSON_AddStringToObject(message, "kind", replaced->kind);
    json_add_integer(message, "generation", replaced->generation);
    json_spread_dropped(message, &replaced->dropped);
    return json_finish(message);
}

Buffer notice_show(const Player *from, const char *template_name, const BoardInfo *copy) {
    cJSON *message = json_start_message("show", NULL);
    cJSON_AddStringToObject(message, "template", template_name);
    cJSON_AddStringToObject(message, "name", from->name);
    if (copy) {
        cJSON_AddStringToObject(message, "board", copy->name);
        cJSON_AddStringToObject(message, "maker", copy->maker);
    } else {
        cJSON_AddNullToObject(message, "board");
    }
    return json_finish(message);
}

Buffer notice_progress(const char *id, int64_t done, int64_t total) {
    cJSON *message = json_start_message("progress", id);
    json_add_integer(message, "done", done);
    json_add_integer(message, "total", total);
    return json_finish(message);
}

Buffer notice_error(const char *id, const Error *error) {
    cJSON *message = json_start_message("error", id);
    cJSON_AddStringToObject(message, "code", error_code_name(error->code));
    cJSON_AddStringToObject(message, "message", error->message);
    if (error->code == ERROR_RATE_LIMITED)
        json_add_integer(message, "retry_ms", error->retry_ms);
    return json_finish(message);
}
