// The command line: picks a command and runs it.
#pragma once

#include "cli/exit.h"

ExitStatus cli_main(int argc, char **argv);
