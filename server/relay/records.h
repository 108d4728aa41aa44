// The records that pass between a relay and its server. Unless it says otherwise, a record's `id`
// is that of a connection. The relay gives ids to connections, replicas and queries.
#pragma once

#include "gateway/pieces.h"
#include "link/link.h"
#include "room/peer.h"

typedef enum RecordKind {
    // From the relay.      number             bytes
    RECORD_CONNECT,    // the replica's id   Arrival
    RECORD_PIECE,      // whether it is last the piece
    RECORD_WATCH,      // the pan's serial   View
    RECORD_DISCONNECT, //
    RECORD_FRAME_DONE, // the frame, whose round has ended at the replica with this id
    RECORD_DRAIN,      // with no id: close each connection once it has been answered
    RECORD_DEBT,       // with no id: the bandwidth that one who left owed   Address
    // These two have a query's id.
    RECORD_QUERY, // whether it has a token   Query, and the token
    RECORD_CANCEL,

    // From the server. These three have an id that is the length of a text, and as bytes that text
    // and then the id of each connection to send it to.
    RECORD_TEXT,     // the frame that it follows, or ABSENT
    RECORD_STATUS,   //
    RECORD_PROGRESS, //
    RECORD_REFUSAL,  //                    Error, and the request's id
    RECORD_CLOSE,    // the code           the reason
    RECORD_STANDING, // the player         bool: whether they are an admin
    RECORD_CREDIT,   //                    Credit
    RECORD_PAN,      //                    see record_add_pan()
    RECORD_WATCHED,  // the pan's serial   int64_t: the first frame that covers it
    RECORD_DRAWN,    // the frame
    // These have a replica's id.
    RECORD_EPOCH,  // the epoch
    RECORD_ONLINE, // the head count
    RECORD_SEAT,   // the player         SeatPlace, and the text
    RECORD_FRAME,  // the board's seq    one or two frames; see frame_codec.h
    // These have none.
    RECORD_BOARD,   // whether it exists  its name
    RECORD_READY,   // every board has been named
    RECORD_GOODBYE, // the server is stopping
    // This has a query's id.
    RECORD_ANSWER, // whether it has a body   the body, or else Error
} RecordKind;

// A board's name as a key of a Map.
typedef struct BoardKey {
    char name[(BOARD_NAME_SIZE + 7) / 8 * 8];
} BoardKey;

BoardKey board_key(const char *name);

// These add to the record that has just been put.
void record_add_error(Link *link, uint64_t mark, const Error *error);
void record_add_pan(Link *link, uint64_t mark, Pan pan);
// These are false if it makes no sense.
bool record_take_error(Record *record, Error *error);
bool record_take_pan(Record *record, Pan *pan);

typedef struct Arrival {
    Address address;
    BoardKey board;
} Arrival;

typedef struct SeatPlace {
    uint32_t seat, part;
} SeatPlace;

// The pieces of a connection that the server has taken since it last said so.
typedef struct Credit {
    size_t pieces, bytes;
} Credit;

static inline void credit_add(Credit *credit, Piece piece) {
    credit->pieces++;
    credit->bytes += piece.length;
}

// A relay stops reading from a connection that has sent this much more than the server has taken,
// as the server's own socket would fill. The server reports each quarter of the least. Any piece
// may bring a reply, and all of those must fit in the connection's outbox.
#define PIECE_WINDOW MAX_BACKLOG
#define PIECE_WINDOW_BYTES (32 * KIB)
#define ADMIN_PIECE_WINDOW_BYTES MIB

#define DRAINED_TEXT "this relay is shutting down"
