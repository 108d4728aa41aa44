// HTTP/1.1 connections: their limits and timeouts, and one request at a time on each.
#pragma once

#include "net/config.h"
#include "net/response.h"
#include "net/socket.h"
#include "net/warnings.h"

typedef struct HttpServer HttpServer;
typedef struct HttpConnection HttpConnection;

typedef struct RequestHandler {
    void *context;
    // A GET or HEAD. It calls http_answer(), now or later.
    void (*handle)(void *context, HttpConnection *connection, const char *path, bool is_head);
    // The connection is closing, and its request has not been answered.
    void (*cancel)(void *context, HttpConnection *connection);
} RequestHandler;

typedef struct UpgradeHandler {
    void *context;
    // Returns true, or else the result of http_refuse().
    bool (*confirm)(void *context, HttpConnection *connection);
    // Takes the socket over, which is now a WebSocket.
    void (*open)(void *context, Socket *socket, Address client);
} UpgradeHandler;

typedef struct HttpStats {
    size_t connections;
    int64_t dropped;       // for lack of room
    size_t download_bytes; // held for responses
} HttpStats;

// What it is given outlives it.
HttpServer *http_create(const NetConfig *config, SocketSet *sockets, Warnings *warnings,
                        RequestHandler requests, UpgradeHandler upgrades);
// Every socket has been closed by now.
void http_destroy(HttpServer *server);
HttpStats http_stats(const HttpServer *server);

// Takes over a descriptor that was just accepted. It is closed if its address has too many.
void http_adopt(HttpServer *server, int descriptor, Address peer);
// Drops some of the connections that have been idle longest.
void http_evict_idle(HttpServer *server);

const HttpServer *http_server_of(const HttpConnection *connection);
const Socket *http_socket(const HttpConnection *connection);

// These work only during handle() and confirm().

// Copies a header, or "" if it is absent. False if it does not fit.
bool http_read_header(const HttpConnection *connection, Header header, char *text, size_t size);
// The bearer token, for the caller to free; NULL if there is none.
char *http_read_token(const HttpConnection *connection);
// The peer's address, or the forwarded one if the peer is a trusted proxy.
Address http_client_address(const HttpConnection *connection);
// Where the client finds the main board: at the public URL, or else at the request's Host, with the
// scheme and the path that a trusted proxy gives. False if those make no URL.
bool http_site_url(const HttpConnection *connection, Url *url);
// Whether that is on loopback, and the server knows of no proxy or public URL.
bool http_is_local(const HttpConnection *connection);

void http_answer(HttpConnection *connection, const Answer *answer);
// Answers with one line of text.
void http_answer_text(HttpConnection *connection, int status, const char *message);
// The same with the error's message, and the status that suits its code.
void http_answer_error(HttpConnection *connection, const Error *error);
// Answers at once, and returns false so that the socket is closed.
bool http_refuse(HttpConnection *connection, int status, const char *message);
