// A room's copy of the recent chat, which its board stores.
#pragma once

#include "protocol/records.h"
#include "view/shared_text.h"

typedef struct Transcript Transcript;

// It copies the lines, which are oldest first.
Transcript *transcript_create(const ChatLine *lines, size_t count);
void transcript_destroy(Transcript *transcript);
// How many of the newest lines it keeps.
void transcript_set_limit(Transcript *transcript, size_t limit);

// The number for a new line. It follows the clock, so that a page that stays open over a restart
// never holds two lines of one number.
int64_t transcript_number_line(Transcript *transcript, int64_t time_ms);
void transcript_add(Transcript *transcript, const ChatLine *line);
// Removes that line, and all of that player's.
void transcript_remove(Transcript *transcript, int64_t line, int64_t player);

// The `recent_chat` message, which it holds until it next changes. NULL if no chat is kept.
SharedText *transcript_text(Transcript *transcript);
