// `lifeboard backup`: copies a stored board, whether or not it is being served.
#pragma once

#include "cli/exit.h"

ExitStatus backup_main(int argc, char **argv);
