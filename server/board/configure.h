// The settings of a public board, their presets, and its home.
#pragma once

#include "board/parts.h"

Handler handle_configure, handle_home;
