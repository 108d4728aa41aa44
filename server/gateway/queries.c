// From a query to the site, or to a board that may have to wake for it.
#include "gateway/queries.h"

#include "base/memory.h"
#include "gateway/metrics.h"

#include <stdlib.h>
#include <string.h>

struct Queries {
    Site *site;
    Limiter *limiter;
    Map pending; // by the asker's context
};

typedef struct Pending {
    Queries *all;
    Query query;
    char *token; // or NULL
    Asker asker;
    Visit visit;
} Pending;

Queries *queries_create(Site *site, Limiter *limiter) {
    return memory_copy(&(Queries){site, limiter, map_make(sizeof(uint64_t))}, sizeof(Queries));
}

void queries_destroy(Queries *all) {
    map_free(&all->pending);
    free(all);
}

// Those that need the board's room

static void end(Pending *pending) {
    map_remove(&pending->all->pending, &(uint64_t){(uintptr_t)pending->asker.context});
    hosted_end_visit(&pending->visit);
    free(pending->token);
    free(pending);
}

static void finish(Pending *pending, Buffer *body, const Error *error) {
    Asker asker = pending->asker;
    end(pending);
    asker.answer(asker.context, body, error);
    if (body)
        buffer_free(body);
}

// The board may have been closed to them while they waited.
static void finish_download(void *context, Buffer *body, const Error *error) {
    Pending *pending = context;
    Error refusal;
    if (body && !room_authorize(hosted_room(pending->visit.board), pending->query.address,
                                pending->token, &(Role){0}, &refusal)) {
        buffer_free(body);
        finish(pending, NULL, &refusal);
    } else {
        finish(pending, body, error);
    }
}

static Request request_for(const Query *query) {
    if (query->kind != QUERY_PICTURE)
        return request_make(REQUEST_EXPORT);
    Request request = request_make(REQUEST_PICTURE);
    request.area = query->area;
    request.size = query->size;
    return request;
}

static bool authorize(const Pending *pending, Room *room, Role *role, Error *error) {
    Address address = pending->query.address;
    return room_authorize(room, address, pending->token, role, error) &&
           (*role == ROLE_ADMIN ||
            limiter_take(pending->all->limiter, METER_REQUESTS, (Payer){address, NULL}, 1, error));
}

static void arrive(void *context, Room *room, const Error *error) {
    Pending *pending = context;
    const Query *query = &pending->query;
    Buffer body = {0};
    Role role;
    Error refusal;
    if (error || !authorize(pending, room, &role, &refusal)) {
        finish(pending, NULL, error ? error : &refusal);
    } else if (query->kind == QUERY_METRICS) {
        metrics_write_site(site_stats(pending->all->site), room_stats(room), &body);
        finish(pending, &body, NULL);
    } else if (query->kind == QUERY_ACCESS) {
        finish(pending, &body, NULL);
    } else {
        room_start_download(room, query->address, role, request_for(query),
                            (Download){finish_download, pending});
    }
}

static void visit(Queries *all, Hosted *board, const Query *query, const char *token, Asker asker) {
    Pending *pending = memory_alloc(sizeof *pending);
    *pending = (Pending){all,
                         *query,
                         token ? memory_copy(token, strlen(token)) : NULL,
                         asker,
                         {.address = query->address, .arrive = arrive, .context = pending}};
    map_put(&all->pending, &(uint64_t){(uintptr_t)asker.context}, pending);
    hosted_begin_visit(board, &pending->visit);
}

void queries_cancel(Queries *all, const void *asker_context) {
    Pending *pending = map_get(&all->pending, &(uint64_t){(uintptr_t)asker_context});
    Room *room = hosted_room(pending->visit.board);
    if (room)
        room_cancel_download(room, pending);
    end(pending);
}

// The rest

// A board that has not been read yet counts as private.
static void describe(Hosted *board, Asker asker) {
    const BoardInfo *info = hosted_info(board);
    Description description = {0};
    if (info->guests >= ROLE_VIEWER && !info->is_damaged && !hosted_is_sandbox(board)) {
        description.is_public = true;
        description.has_cells = info->population > 0;
        snprintf(description.title, sizeof description.title, "%s", info->title);
    }
    Buffer body = {0};
    buffer_append(&body, &description, sizeof description);
    asker.answer(asker.context, &body, NULL);
    buffer_free(&body);
}

void queries_ask(Queries *all, const Query *query, const char *token, Asker asker) {
    bool is_of_process = query->kind == QUERY_HEALTH || query->kind == QUERY_METRICS;
    Hosted *board = site_find_board(all->site, is_of_process ? "" : query->board);
    Error error;
    if (!board) {
        error_format(&error, ERROR_NOT_FOUND, "there is no such board");
        asker.answer(asker.context, NULL, &error);
    } else if (query->kind == QUERY_HEALTH) {
        bool is_healthy = room_is_healthy(hosted_room(board), &error);
        asker.answer(asker.context, is_healthy ? &(Buffer){0} : NULL, is_healthy ? NULL : &error);
    } else if (query->kind == QUERY_DESCRIPTION) {
        describe(board, asker);
    } else {
        visit(all, board, query, token, asker);
    }
}
