// Named saves.
#pragma once

#include "board/parts.h"

Handler handle_save, handle_saves, handle_delete_save;
