// `lifeboard backup`: copies the stored boards, whether or not they are being served.
#pragma once

#include "cli/exit.h"

ExitStatus backup_main(int argc, char **argv);
