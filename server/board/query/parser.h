// Reads the patterns of `parse`, `paste` and `load`, on a worker unless they are tiny.
#pragma once

#include "board/parts.h"
#include "life/world.h"

typedef struct Parser Parser;

Parser *parser_create(const Parts *parts);
void parser_destroy(Parser *parser);

Handler handle_parse;

// Each reads the request's pattern into the command, which is then to be handled again.
Outcome parser_read_paste(Parser *parser, Command *command); // moved to where it is to land
Outcome parser_read_game(Parser *parser, Command *command);

// Whether a pattern may begin a game under the rule.
bool parser_check_game(const Pattern *pattern, const Rule *rule, Error *error);
// Adds its cells in nobody's colour, in one go. False if they pass the config's limit of memory.
bool parser_paint_game(const Pattern *pattern, World *world, const WorldConfig *config);
