// The board's part in chat: it stores the lines that latecomers see.
#pragma once

#include "board/parts.h"

Handler handle_chat, handle_remove_chat;
