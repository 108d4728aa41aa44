// Handing out a relay's records, and answering its queries.
#include "relay/downlink.h"

#include "base/memory.h"
#include "relay/records.h"

#include <stdlib.h>
#include <string.h>

struct Downlink {
    Link *link;
    Remotes *remotes;
    Direct *direct;
    Queries *queries;
    Map asked; // by id
    bool is_senseless, has_said_goodbye;
};

typedef struct Asked {
    Downlink *downlink;
    int64_t id;
} Asked;

void downlink_note_board(void *downlink, const char *name, bool exists) {
    BoardKey key = board_key(name);
    link_put(((Downlink *)downlink)->link,
             (Record){RECORD_BOARD, 0, exists, (const char *)&key, sizeof key});
}

Downlink *downlink_create(Link *link, const RemotesConfig *config, Direct *direct) {
    Downlink *downlink = memory_alloc(sizeof *downlink);
    *downlink = (Downlink){.link = link,
                           .remotes = remotes_create(config, link),
                           .direct = direct,
                           .queries = direct_queries(direct),
                           .asked = map_make(sizeof(int64_t))};
    site_name_boards(config->site, (NameWatcher){downlink_note_board, downlink});
    link_put(link, (Record){.kind = RECORD_READY});
    return downlink;
}

void downlink_destroy(Downlink *downlink) {
    Asked *asked;
    for (size_t at = 0; (asked = map_next(&downlink->asked, &at));)
        queries_cancel(downlink->queries, asked);
    map_free_with_values(&downlink->asked);
    remotes_destroy(downlink->remotes);
    link_destroy(downlink->link);
    free(downlink);
}

// Queries

static void answer(void *context, Buffer *body, const Error *error) {
    Asked *asked = context;
    Link *link = asked->downlink->link;
    if (body)
        link_put(link, (Record){RECORD_ANSWER, asked->id, true, body->data, body->length});
    else
        record_add_error(link, link_put(link, (Record){.kind = RECORD_ANSWER, .id = asked->id}),
                         error);
    free(map_remove(&asked->downlink->asked, &asked->id));
}

static bool is_possible_span(int64_t start, int64_t length) {
    return start >= -REQUEST_COORDINATE_LIMIT && start <= REQUEST_COORDINATE_LIMIT && length > 0 &&
           length <= LARGEST_WHOLE_NUMBER;
}

// The relay's routes have read a picture's fields as those of a request.
static bool is_possible(const Query *query) {
    if (query->kind != QUERY_PICTURE)
        return query->kind < QUERY_PICTURE;
    Rect area = query->area;
    return (rect_equal(area, RECT_EVERYWHERE) ||
            (is_possible_span(area.x, area.w) && is_possible_span(area.y, area.h))) &&
           (query->size == ABSENT ||
            (query->size >= MIN_PICTURE_SIZE && query->size <= MAX_PICTURE_SIZE));
}

static bool take_query(Downlink *downlink, Record record) {
    Query query;
    if (map_get(&downlink->asked, &record.id) || !record_take(&record, &query, sizeof query) ||
        !is_possible(&query))
        return false;
    query.board[sizeof query.board - 1] = '\0';
    Asked *asked = memory_copy(&(Asked){downlink, record.id}, sizeof *asked);
    map_put(&downlink->asked, &asked->id, asked);
    char *token = record.number ? memory_copy(record.bytes, record.length) : NULL;
    queries_ask(downlink->queries, &query, token, (Asker){answer, asked});
    free(token);
    return true;
}

static void cancel_query(Downlink *downlink, int64_t id) {
    Asked *asked = map_remove(&downlink->asked, &id);
    if (asked)
        queries_cancel(downlink->queries, asked);
    free(asked);
}

// Work

static bool take_debt(Downlink *downlink, Record record) {
    Address address;
    if (!record_take(&record, &address, sizeof address) || (size_t)record.number > FRAGMENT_BYTES)
        return false;
    direct_charge(downlink->direct, address, (size_t)record.number);
    return true;
}

static bool take(Downlink *downlink, Record record) {
    switch (record.kind) {
    case RECORD_QUERY:
        return take_query(downlink, record);
    case RECORD_CANCEL:
        cancel_query(downlink, record.id);
        return true;
    case RECORD_DEBT:
        return take_debt(downlink, record);
    default:
        return remotes_take(downlink->remotes, record);
    }
}

void downlink_take_packet(Downlink *downlink, const Packet *packet) {
    link_take_packet(downlink->link, packet);
    for (Record record; !downlink->is_senseless && link_next(downlink->link, &record);)
        downlink->is_senseless = !downlink->has_said_goodbye && !take(downlink, record);
}

void downlink_work(Downlink *downlink) {
    remotes_work(downlink->remotes);
    link_work(downlink->link);
}

int64_t downlink_deadline_ns(const Downlink *downlink) {
    return remotes_have_work(downlink->remotes) ? AT_ONCE_NS : link_deadline_ns(downlink->link);
}

const char *downlink_failure(const Downlink *downlink) {
    return downlink->is_senseless ? "it sent what makes no sense" : link_failure(downlink->link);
}

void downlink_say_goodbye(Downlink *downlink) {
    downlink->has_said_goodbye = true;
    link_put(downlink->link, (Record){.kind = RECORD_GOODBYE});
}

size_t downlink_count_connections(const Downlink *downlink) {
    return remotes_count(downlink->remotes);
}
