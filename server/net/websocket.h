// WebSockets: who may upgrade, and the bytes between a socket and its connection in the gateway.
#pragma once

#include "gateway/gateway.h"
#include "net/http.h"

typedef struct WebSocketServer WebSocketServer;

// What it is given outlives it.
WebSocketServer *websockets_create(const NetConfig *config, Gateway *gateway, Warnings *warnings);
// Every socket has been closed by now.
void websockets_destroy(WebSocketServer *server);

UpgradeHandler websockets_handler(WebSocketServer *server);
size_t websockets_count(const WebSocketServer *server);
// Begins to close every WebSocket, and refuses new ones. Returns how long that may take.
int64_t websockets_shut_down(WebSocketServer *server);

// For the gateway's Transport.
void websocket_want_write(void *websocket);
void websocket_pause_reading(void *websocket, bool paused);
void websocket_hang_up(void *websocket);
