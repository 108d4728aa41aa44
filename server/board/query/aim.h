// The `aim` request.
#pragma once

#include "board/parts.h"

Handler handle_aim;
