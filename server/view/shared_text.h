// Text that is written once and sent to many. It is counted, not atomically: all rooms are on
// one thread.
#pragma once

#include "base/buffer.h"

typedef struct SharedText {
    size_t holders;
    Buffer text;
} SharedText;

// Takes the buffer over. The caller is the first holder.
SharedText *shared_text_create(Buffer text);
SharedText *shared_text_hold(SharedText *shared);
// Takes NULL too.
void shared_text_release(SharedText *shared);
