// Writes macrocell.
#pragma once

#include "pattern/writer.h"

void macrocell_write(Writer *writer);
