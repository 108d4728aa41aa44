// The parts of a frame's message. They are written apart so that viewers can share them:
//
//     head  chunks...  [FRAME_DIED_LIST  chunks...]  FRAME_LIST_END  [presence]  FRAME_END
//
// Every item of a list is written with a comma before it; whoever joins them drops the first.
#pragma once

#include "protocol/request.h"

typedef struct FrameHead {
    bool snapshot;
    Encoding encoding;
    int64_t generation;
    int64_t population;
    int64_t number;   // packed only
    bool has_slack;   // paced only
    const View *view; // NULL in a diff that keeps the view
} FrameHead;

// Up to the opening of the first list.
void frame_text_head(Buffer *out, const FrameHead *head);

#define FRAME_DIED_LIST "],\"died\":["
#define FRAME_LIST_END "]"
#define FRAME_END "}"

// The ways in which a chunk's change from `before` to `after` is written.
typedef enum ChunkForm {
    FORM_PACKED_WHOLE,
    FORM_PACKED_CHANGE,
    FORM_LIVE_WHOLE, // these two are packed, without the dying cells
    FORM_LIVE_CHANGE,
    FORM_CELLS_WHOLE,
    FORM_CELLS_BORN,
    FORM_CELLS_DIED,
    FORM_COUNT,
} ChunkForm;

// An image is NULL where it is empty. It may append nothing.
void frame_text_chunk(Buffer *out, ChunkForm form, Point position, const Chunk *before,
                      const Chunk *after);

// Presence

typedef enum SeatPart {
    SEAT_PLAYER,
    SEAT_CURSOR,
    SEAT_VIEW,
    SEAT_PART_COUNT,
} SeatPart;

void frame_text_online(Buffer *out, size_t online);
// Opens the list of one part of the seats, which FRAME_LIST_END closes.
void frame_text_open_seats(Buffer *out, SeatPart part);

// Items of those lists. `player` is NULL for a free seat.
void frame_text_seat_player(Buffer *out, int seat, const Player *player, Role role);
void frame_text_seat_cursor(Buffer *out, int seat, Cursor cursor);
void frame_text_seat_view(Buffer *out, int seat, Rect view);
