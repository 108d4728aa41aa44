// The server's messages other than frames and acks, as JSON text that the caller owns.
#pragma once

#include "base/bucket.h"
#include "base/buffer.h"
#include "protocol/records.h"

// The codes with which the server closes a WebSocket.
typedef enum CloseCode {
    CLOSE_SHUTDOWN = 1001,
    CLOSE_ABUSE = 1008,
    CLOSE_TOO_LARGE = 1009,
    CLOSE_BROKEN = 1011,
    CLOSE_TOO_SLOW = 1013,
    CLOSE_TRY_AGAIN = 1013,
    CLOSE_KICKED = 4001,
    CLOSE_BANNED = 4003,
    CLOSE_DELETED = 4004,
} CloseCode;

#define CLOSE_REASON_SIZE 124

// What `welcome` tells a client, so that it can keep within them.
typedef struct ClientLimits {
    size_t message_bytes;
    size_t admin_message_bytes;
    Rate requests;
    Rate edit_cost;
    int64_t cells_view_area;
    int64_t packed_view_pixels;
} ClientLimits;

Buffer notice_welcome(const OnlinePlayer *you, const ClientLimits *limits, int64_t time_ms);
Buffer notice_you(const OnlinePlayer *you);
Buffer notice_status(const Status *status);
Buffer notice_chat(const ChatLine *line);
Buffer notice_recent_chat(const ChatLine *lines, size_t count);
// One of the two is ABSENT.
Buffer notice_chat_removed(int64_t line, int64_t player);
Buffer notice_summon(const Player *from, Rect view);
Buffer notice_replaced(const Replaced *replaced);
// `copy` is NULL when the showing ends.
Buffer notice_show(const Player *from, const char *template_name, const BoardInfo *copy);

// `id` is the request's, as JSON text, or NULL.
Buffer notice_progress(const char *id, int64_t done, int64_t total);
Buffer notice_error(const char *id, const Error *error);
