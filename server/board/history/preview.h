// The requests that show where going back would lead, and change nothing: `peek`, and a `rewind` or
// `revert` with `preview`.
#pragma once

#include "board/parts.h"

Handler handle_peek, handle_rewind_preview, handle_revert_preview;
