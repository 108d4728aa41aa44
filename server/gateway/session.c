// From a connection to a member.
#include "gateway/session.h"

#include "base/memory.h"

#include <stdlib.h>

struct Session {
    Receiver *receiver; // NULL, like the member, until the board is awake
    Member *member;
    Visit visit;

    Receivers *receivers;
    const Peer *peer;
    void *connection;
    Pieces early; // that came although reading was paused
};

static CloseCode close_code_for(const Error *error) {
    return error->code == ERROR_NOT_FOUND      ? CLOSE_DELETED
           : error->code == ERROR_RATE_LIMITED ? CLOSE_TRY_AGAIN
                                               : CLOSE_BROKEN;
}

static void arrive(void *context, Room *room, const Error *error) {
    Session *session = context;
    if (!room) {
        session->peer->close(session->connection, close_code_for(error), error->message);
        return;
    }
    session->member = room_join(room, session->visit.address, session->peer, session->connection);
    session->receiver = receiver_create(session->receivers, session->member);
    member_greet(session->member);
    for (Piece piece; pieces_take(&session->early, &piece);)
        receiver_take(session->receiver, piece);
}

Session *session_open(Receivers *receivers, Hosted *board, Address address, const Peer *peer,
                      void *connection) {
    Session *session = memory_alloc(sizeof *session);
    *session = (Session){.visit = {.address = address, .arrive = arrive, .context = session},
                         .receivers = receivers,
                         .peer = peer,
                         .connection = connection};
    hosted_begin_visit(board, &session->visit);
    if (!session->member)
        peer->update(connection, (Standing){.must_wait = true});
    return session;
}

void session_take(Session *session, Piece piece) {
    if (session->member) {
        receiver_take(session->receiver, piece);
        hosted_review(session->visit.board);
    } else if (pieces_bytes(&session->early) + piece.length <= MAX_EARLY_BYTES) {
        pieces_add(&session->early, piece);
    } else {
        session->peer->close(session->connection, CLOSE_TRY_AGAIN,
                             "too much was sent before the board was awake");
    }
}

void session_end(Session *session) {
    if (session->member) {
        receiver_destroy(session->receiver);
        room_leave(session->member);
    }
    pieces_free(&session->early);
    hosted_end_visit(&session->visit);
    free(session);
}
