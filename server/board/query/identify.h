// The `identify` and `census` requests.
#pragma once

#include "board/parts.h"

Handler handle_identify, handle_census;
