// The `causes` request: which edits outside an area made its cells what they are.
#pragma once

#include "board/parts.h"

Handler handle_causes;
