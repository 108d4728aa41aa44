// `lifeboard run`: advances a pattern without a server.
#pragma once

#include "cli/exit.h"

ExitStatus run_main(int argc, char **argv);
