// `lifeboard serve`: hosts a board.
#pragma once

#include "cli/exit.h"

ExitStatus serve_main(int argc, char **argv);
