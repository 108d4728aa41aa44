// The requests that rewrite the past of a board while it runs on: `retract`, `reinstate` and a live
// `revert`.
#pragma once

#include "board/parts.h"

Handler handle_retract, handle_reinstate, handle_live_revert;
