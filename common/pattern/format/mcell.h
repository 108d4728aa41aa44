// Reads MCell.
#pragma once

#include "pattern/reader.h"

bool mcell_read(Reader *reader);
