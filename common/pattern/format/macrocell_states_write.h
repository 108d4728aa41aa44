// Writes the nodes of macrocell for a Generations rule.
#pragma once

#include "pattern/writer.h"

void macrocell_states_write(Writer *writer);
