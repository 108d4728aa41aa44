// The `timeline` request: this game's edits as marks, and the saves.
#pragma once

#include "board/parts.h"

Handler handle_timeline;
