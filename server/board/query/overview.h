// The `overview` and `history` requests, which every page repeats. Both are answered from memory,
// so a crowd that asks costs little more than one who does.
#pragma once

#include "board/parts.h"

typedef struct OverviewCache OverviewCache;

OverviewCache *overview_cache_create(void);
void overview_cache_destroy(OverviewCache *cache);

Handler handle_overview, handle_history;
