// Serving the page's files.
#pragma once

#include "net/http.h"
#include "site/hosted.h"

// `route` is the path beneath the board's. It never wakes the board.
void files_answer(HttpConnection *connection, Hosted *board, const char *route);
// The same beneath a board that there is not.
void files_answer_no_board(HttpConnection *connection, const char *route);
