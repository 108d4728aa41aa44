// The requests that edit: each is resolved to an edit, checked, added to the batch and paid for.
#pragma once

#include "board/parts.h"

Handler handle_toggle, handle_set, handle_paste, handle_erase, handle_fill, handle_move;
Handler handle_undo, handle_redo, handle_crop;
