// The requests that list boards, and that show one to a class. None of them wakes a board.
#pragma once

#include "site/handler.h"

SiteHandler list_boards, list_copies, show_copy;
