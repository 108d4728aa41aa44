// Seasons, as far as they concern one board.
//
// A season ends in the one transaction that begins the next, which also lists it, with the name of
// its archive and the image of its final cells. So it cannot end twice, or be lost. The site makes
// the archive afterwards, from the seed that `file_season` gives it, and may try any number of
// times.
#pragma once

#include "board/parts.h"

Handler handle_end_season, handle_seasons, handle_file_season;

// Checks the settings of a status that is about to be stored, and fits its season to them. It needs
// RESOURCE_STORE.
bool seasons_configure(const Parts *parts, Status *status, bool is_by_admin, Error *error);
