// Messages from one member to all: chat and summons.
#pragma once

#include "room/handler.h"

typedef struct Speech Speech;

Speech *speech_create(void);
void speech_destroy(Speech *speech);

// The first three charge for the message, and the others send it.
RoomHandler admit_chat, admit_summon, admit_removal, send_chat, send_summon, remove_chat;

// For a `chat` that is back from the board. Its sender may have been silenced meanwhile, and then
// the board must not keep the line either.
void speech_review_chat(const RoomParts *room, Command *command);

// Tells everyone who may view.
void speech_announce(const RoomParts *room, const Replaced *replaced);
