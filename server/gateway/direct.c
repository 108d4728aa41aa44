// A site, its sessions and its queries, as a Backend.
#include "gateway/direct.h"

#include "base/memory.h"

#include <stdlib.h>

struct Direct {
    Site *site;
    Limiter *limiter;
    Receivers *receivers;
    Queries *queries;
};

Direct *direct_create(Site *site, Limiter *limiter, Clock clock) {
    Direct direct = {site, limiter, receivers_create(limiter, clock),
                     queries_create(site, limiter)};
    return memory_copy(&direct, sizeof direct);
}

void direct_destroy(Direct *direct) {
    if (!direct)
        return;
    queries_destroy(direct->queries);
    receivers_destroy(direct->receivers);
    free(direct);
}

Receivers *direct_receivers(const Direct *direct) {
    return direct->receivers;
}

Queries *direct_queries(const Direct *direct) {
    return direct->queries;
}

void direct_charge(void *direct, Address address, size_t owed_bytes) {
    limiter_charge(((Direct *)direct)->limiter, METER_REQUESTS, (Payer){address, NULL},
                   (double)owed_bytes / OWED_BYTES_PER_REQUEST);
}

static bool is_reachable(const void *direct) {
    (void)direct;
    return true;
}

static bool lacks_board(const void *direct, const char *board) {
    return !site_find_board(((const Direct *)direct)->site, board);
}

static void *open_session(void *context, const char *board, Address address, const Peer *peer,
                          void *connection) {
    Direct *direct = context;
    return session_open(direct->receivers, site_find_board(direct->site, board), address, peer,
                        connection);
}

static void take(void *session, Piece piece) {
    session_take(session, piece);
}

static void end(void *session) {
    session_end(session);
}

static void ask(void *direct, const Query *query, const char *token, Asker asker) {
    queries_ask(direct_queries(direct), query, token, asker);
}

static void cancel(void *direct, const void *asker_context) {
    queries_cancel(direct_queries(direct), asker_context);
}

static void work(void *context) {
    Direct *direct = context;
    site_work(direct->site);
    receivers_work(direct->receivers);
}

static int64_t deadline_ns(const void *context) {
    const Direct *direct = context;
    return number_min(site_deadline_ns(direct->site), receivers_deadline_ns(direct->receivers));
}

Backend direct_backend(Direct *direct) {
    return (Backend){.context = direct,
                     .view_usage = site_view_usage(direct->site),
                     .is_reachable = is_reachable,
                     .lacks_board = lacks_board,
                     .open = open_session,
                     .take = take,
                     .end = end,
                     .charge = direct_charge,
                     .ask = ask,
                     .cancel = cancel,
                     .work = work,
                     .deadline_ns = deadline_ns};
}
