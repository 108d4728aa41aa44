// Text that is written once and sent to many.
#include "view/shared_text.h"

#include "base/memory.h"

#include <stdlib.h>

SharedText *shared_text_create(Buffer text) {
    SharedText *shared = memory_alloc(sizeof *shared);
    *shared = (SharedText){.holders = 1, .text = text};
    return shared;
}

SharedText *shared_text_hold(SharedText *shared) {
    shared->holders++;
    return shared;
}

void shared_text_release(SharedText *shared) {
    if (!shared || --shared->holders > 0)
        return;
    buffer_free(&shared->text);
    free(shared);
}
