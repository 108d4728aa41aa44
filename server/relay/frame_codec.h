// A frame as the bytes of a record. Of each chunk it has only the rows with live cells.
#pragma once

#include "channel/frame.h"
#include "link/link.h"

// Adds it to the record that has just been put.
void frame_encode(const Frame *frame, Link *link, uint64_t mark);
// Moves one off the front of the record, for the caller to destroy. NULL if it makes no sense.
Frame *frame_decode(Record *record);
