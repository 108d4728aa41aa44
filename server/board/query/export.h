// The `export` request. The cells are copied in slices while the world is held still, and written
// as text on a worker.
#pragma once

#include "board/parts.h"

Handler handle_export;
