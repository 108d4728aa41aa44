// From a relay's records to sessions, and from their peers' calls to records.
#include "relay/remote.h"

#include "base/memory.h"
#include "relay/records.h"
#include "relay/remote_view.h"

#include <stdlib.h>
#include <string.h>

// The board of one replica. It is held, so that its frames keep their numbers.
typedef struct Subscribed {
    int64_t replica;
    size_t remote_count;
    Hosted *board;              // NULL if there is no such board
    Subscription *subscription; // NULL until the board is awake
} Subscribed;

typedef struct Remote {
    Remotes *all;
    int64_t id;
    Address address;
    Subscribed *subscribed;
    Session *session; // NULL if it was turned away
    Standing standing;
    bool is_closing, is_paused, is_due;
    TAILQ_ENTRY(Remote) due_link;
    Pieces waiting;
    Credit credit;

    RemoteView *view; // NULL unless it is in the room
} Remote;

// The last record of text, to which more connections can be added.
typedef struct LastText {
    SharedText *text; // held, or NULL
    RecordKind kind;
    int64_t frame;
    uint64_t mark;
} LastText;

struct Remotes {
    RemotesConfig config;
    Link *link;
    Map remotes, boards; // by the ids of connections and replicas
    TAILQ_HEAD(, Remote) due;
    LastText last;
    bool is_draining;
};

static uint64_t put(const Remote *remote, RecordKind kind, int64_t number, const void *bytes,
                    size_t length) {
    return link_put(remote->all->link, (Record){kind, remote->id, number, bytes, length});
}

// Texts

static void forget_text(Remotes *all) {
    shared_text_release(all->last.text);
    all->last.text = NULL;
}

// What goes to everyone crosses to each relay once.
static void put_text(const Remote *remote, RecordKind kind, SharedText *text, int64_t frame) {
    Remotes *all = remote->all;
    LastText *last = &all->last;
    if (remote->is_closing)
        return;
    if (last->text == text && last->kind == kind && last->frame == frame &&
        link_extend(all->link, last->mark, &remote->id, sizeof remote->id))
        return;
    forget_text(all);
    Record record = {kind, (int64_t)text->text.length, frame, text->text.data, text->text.length};
    *last = (LastText){shared_text_hold(text), kind, frame, link_put(all->link, record)};
    link_extend(all->link, last->mark, &remote->id, sizeof remote->id);
}

static void send_text(void *remote, SharedText *text, int64_t frame) {
    put_text(remote, RECORD_TEXT, text, frame);
}

static void send_status(void *remote, SharedText *text) {
    subscription_send_epoch(((Remote *)remote)->subscribed->subscription);
    put_text(remote, RECORD_STATUS, text, ABSENT);
}

static void send_progress(void *remote, SharedText *text) {
    put_text(remote, RECORD_PROGRESS, text, ABSENT);
}

static void refuse(void *connection, const char *id, const Error *error) {
    Remote *remote = connection;
    uint64_t mark = put(remote, RECORD_REFUSAL, 0, NULL, 0);
    record_add_error(remote->all->link, mark, error);
    link_extend(remote->all->link, mark, id, id ? strlen(id) : 0);
}

static void close_remote(void *connection, CloseCode code, const char *reason) {
    Remote *remote = connection;
    if (!remote->is_closing)
        put(remote, RECORD_CLOSE, code, reason, strlen(reason));
    remote->is_closing = true;
}

static bool is_closing(const void *remote) {
    return ((const Remote *)remote)->is_closing;
}

// Reading

static bool has_paused_reading(const void *remote) {
    return ((const Remote *)remote)->is_paused;
}

static void make_due(Remote *remote) {
    if (!remote->is_due)
        TAILQ_INSERT_TAIL(&remote->all->due, remote, due_link);
    remote->is_due = true;
}

static void update(void *connection, Standing standing) {
    Remote *remote = connection;
    if (standing.player != remote->standing.player ||
        standing.is_admin != remote->standing.is_admin)
        put(remote, RECORD_STANDING, standing.player, &standing.is_admin, sizeof standing.is_admin);
    remote->standing = standing;
    remote->is_paused = standing_pauses_reading(&standing, 0, remote->is_paused);
    if (!remote->is_paused && (remote->all->is_draining || !pieces_are_empty(&remote->waiting)))
        make_due(remote);
}

static void take_piece(Remote *remote, Piece piece) {
    if (!remote->is_closing)
        session_take(remote->session, piece);
    credit_add(&remote->credit, piece);
    if (remote->credit.pieces < PIECE_WINDOW / 4 && remote->credit.bytes < PIECE_WINDOW_BYTES / 4)
        return;
    put(remote, RECORD_CREDIT, 0, &remote->credit, sizeof remote->credit);
    remote->credit = (Credit){0};
}

static void receive(Remote *remote, Piece piece) {
    if (remote->is_paused || !pieces_are_empty(&remote->waiting))
        pieces_add(&remote->waiting, piece);
    else
        take_piece(remote, piece);
}

static void resume(Remote *remote) {
    for (Piece piece; !remote->is_paused && pieces_take(&remote->waiting, &piece);)
        take_piece(remote, piece);
    if (remote->all->is_draining && !remote->is_paused && remote->standing.commands == 0)
        close_remote(remote, CLOSE_SHUTDOWN, DRAINED_TEXT);
}

// Watching

static bool pan(void *connection, Pan asked, bool is_admin, Error *error) {
    Remote *remote = connection;
    if (!remote_view_pan(remote->view, asked.view, is_admin, error))
        return false;
    record_add_pan(remote->all->link, put(remote, RECORD_PAN, 0, NULL, 0), asked);
    return true;
}

static void note_watched(void *connection, View view, int64_t serial, int64_t from_frame) {
    Remote *remote = connection;
    remote_view_note_watched(remote->view, view, from_frame);
    put(remote, RECORD_WATCHED, serial, &from_frame, sizeof from_frame);
}

// The relay keeps the reports that it awaits to itself.
static bool awaits_report(const void *remote, int64_t frame) {
    (void)remote;
    (void)frame;
    return false;
}

static void note_drawn(void *remote, int64_t frame) {
    put(remote, RECORD_DRAWN, frame, NULL, 0);
}

static void enter(void *connection, Audience *audience, Watcher *watch, void *owner) {
    Remote *remote = connection;
    Subscribed *subscribed = remote->subscribed;
    if (!subscribed->subscription)
        subscribed->subscription =
            subscription_create(remote->all->link, subscribed->replica, audience);
    remote->view = remote_view_create(&(RemoteViewConfig){
        audience, subscribed->subscription, remote->id, remote->address, watch, owner});
}

static void leave(void *connection) {
    Remote *remote = connection;
    remote_view_destroy(remote->view);
    remote->view = NULL;
}

static const Peer PEER = {
    enter,         leave,        update,        send_text,  send_status,
    send_progress, refuse,       close_remote,  is_closing, has_paused_reading,
    pan,           note_watched, awaits_report, note_drawn};

// Coming and going

static Subscribed *subscribe(Remotes *all, int64_t replica, const char *name) {
    Subscribed *subscribed = map_get(&all->boards, &replica);
    if (!subscribed) {
        subscribed = memory_copy(&(Subscribed){.replica = replica}, sizeof *subscribed);
        map_put(&all->boards, &replica, subscribed);
    }
    if (!subscribed->board && (subscribed->board = site_find_board(all->config.site, name)))
        hosted_hold(subscribed->board);
    subscribed->remote_count++;
    return subscribed;
}

static void unsubscribe(Remotes *all, Subscribed *subscribed) {
    if (--subscribed->remote_count > 0)
        return;
    subscription_destroy(subscribed->subscription);
    if (subscribed->board)
        hosted_release(subscribed->board);
    free(map_remove(&all->boards, &subscribed->replica));
}

static bool connect_remote(Remotes *all, Record record) {
    Arrival arrival;
    if (map_get(&all->remotes, &record.id) || !record_take(&record, &arrival, sizeof arrival))
        return false;
    arrival.board.name[BOARD_NAME_SIZE - 1] = '\0';
    Remote *remote = memory_alloc(sizeof *remote);
    *remote = (Remote){.all = all,
                       .id = record.id,
                       .address = arrival.address,
                       .subscribed = subscribe(all, record.number, arrival.board.name)};
    map_put(&all->remotes, &remote->id, remote);

    Hosted *board = remote->subscribed->board;
    if (!board) {
        close_remote(remote, CLOSE_DELETED, "there is no such board");
    } else if (!limiter_has_room(all->config.limiter, GAUGE_CONNECTIONS, remote->address, 1)) {
        close_remote(remote, CLOSE_TRY_AGAIN, "this address has too many connections");
    } else {
        limiter_hold(all->config.limiter, GAUGE_CONNECTIONS, remote->address, 1);
        remote->session =
            session_open(all->config.receivers, board, remote->address, &PEER, remote);
    }
    return true;
}

static void destroy_remote(Remote *remote) {
    Remotes *all = remote->all;
    if (remote->session) {
        session_end(remote->session);
        limiter_hold(all->config.limiter, GAUGE_CONNECTIONS, remote->address, -1);
    }
    if (remote->is_due)
        TAILQ_REMOVE(&all->due, remote, due_link);
    unsubscribe(all, remote->subscribed);
    pieces_free(&remote->waiting);
    free(remote);
}

// All of them

Remotes *remotes_create(const RemotesConfig *config, Link *link) {
    Remotes *all = memory_alloc(sizeof *all);
    *all = (Remotes){.config = *config,
                     .link = link,
                     .remotes = map_make(sizeof(int64_t)),
                     .boards = map_make(sizeof(int64_t))};
    TAILQ_INIT(&all->due);
    return all;
}

void remotes_destroy(Remotes *all) {
    Remote *remote;
    for (size_t at = 0; (remote = map_next(&all->remotes, &at));)
        destroy_remote(remote);
    forget_text(all);
    map_free(&all->remotes);
    map_free(&all->boards);
    free(all);
}

static void drain(Remotes *all) {
    all->is_draining = true;
    Remote *remote;
    for (size_t at = 0; (remote = map_next(&all->remotes, &at));)
        make_due(remote);
}

static bool take_watch(Remote *remote, Record record) {
    View view;
    if (!remote->view || !record_take(&record, &view, sizeof view) || record.number <= 0 ||
        !watch_view_is_possible(view))
        return false;
    remote_view_watch(remote->view, view, record.number);
    return true;
}

static bool take_for_remote(Remotes *all, Record record) {
    Remote *remote = map_get(&all->remotes, &record.id);
    if (!remote)
        return false;
    switch (record.kind) {
    case RECORD_PIECE:
        receive(remote, (Piece){record.bytes, record.length, record.number});
        return true;
    case RECORD_WATCH:
        return take_watch(remote, record);
    case RECORD_DISCONNECT:
        destroy_remote(map_remove(&all->remotes, &record.id));
        return true;
    default:
        return false;
    }
}

bool remotes_take(Remotes *all, Record record) {
    const Subscribed *subscribed;
    switch (record.kind) {
    case RECORD_CONNECT:
        return connect_remote(all, record);
    case RECORD_FRAME_DONE:
        subscribed = map_get(&all->boards, &record.id);
        if (subscribed && subscribed->subscription)
            subscription_note_frame_done(subscribed->subscription, record.number);
        return true;
    case RECORD_DRAIN:
        drain(all);
        return true;
    default:
        return take_for_remote(all, record);
    }
}

void remotes_work(Remotes *all) {
    for (Remote *remote; (remote = TAILQ_FIRST(&all->due));) {
        resume(remote);
        TAILQ_REMOVE(&all->due, remote, due_link);
        remote->is_due = false;
    }
    forget_text(all);
}

bool remotes_have_work(const Remotes *all) {
    return !TAILQ_EMPTY(&all->due);
}

size_t remotes_count(const Remotes *all) {
    return all->remotes.count;
}
