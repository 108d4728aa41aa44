// The `parse` request.
#pragma once

#include "board/parts.h"

Handler handle_parse;
