// `lifeboard relay`.
#pragma once

#include "cli/exit.h"

ExitStatus relay_main(int argc, char **argv);
