// The `edits` request: a search of the journal from its newest entry back, a slice in each turn.
#pragma once

#include "board/parts.h"

Handler handle_edits;
