// `lifeboard ctl`: drives a running server from the shell.
#pragma once

#include "cli/exit.h"

ExitStatus ctl_main(int argc, char **argv);
