// Freeing frames.
#include "channel/frame.h"

#include <stdlib.h>

void frame_destroy(Frame *frame) {
    if (!frame)
        return;
    for (size_t i = 0; i < frame->chunk_count; i++)
        free(frame->chunks[i].image);
    free(frame->chunks);
    free(frame);
}
