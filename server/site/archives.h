// Archives: the boards that hold the seasons that others, their sources, have ended.
#pragma once

#include "site/handler.h"

SiteHandler end_season, file_season, list_seasons;

// Looks at an `end_season` as it arrives, and charges for it.
bool archives_admit(const SiteParts *site, Command *command);
// Deletes the board's archives, up to that season's.
void archives_delete(const SiteParts *site, Hosted *source, int64_t last_season);
