// A frame as the bytes of a record. Of each chunk it has only the rows with live cells.
#pragma once

#include "channel/frame.h"
#include "link/link.h"

// Adds it to the record that has just been put.
void frame_encode(const Frame *frame, Link *link, uint64_t mark);
// For the caller to destroy. NULL if the bytes make no sense.
Frame *frame_decode(Record record);
