// Reads the patterns of requests, on a worker unless they are tiny.
#pragma once

#include "board/parts.h"
#include "life/world.h"

typedef struct Parser Parser;

Parser *parser_create(const Parts *parts);
void parser_destroy(Parser *parser);

// A pattern that has been read.
typedef struct Parsing {
    Command *command;
    Pattern pattern; // freed afterwards, unless it is kept
    PatternLimits limits;
    Rule rule;             // that it is meant for, as far as was known beforehand
    int64_t max_edit_cost; // that its sender can pay
    int64_t price;         // in units of reading
} Parsing;

// What is done with it then, on the same thread.
typedef void Finisher(Parsing *parsing);

// The command is done afterwards, unless the finisher keeps the pattern.
Outcome parser_read(Parser *parser, Command *command, Finisher *finish);
// Gives it to the command, which is then to be handled again.
void parser_keep_pattern(Parsing *parsing);

// These two keep it.
Outcome parser_read_paste(Parser *parser, Command *command); // moved to where it is to land
Outcome parser_read_game(Parser *parser, Command *command);

// Whether requests could name all of it.
bool parser_check_span(const Pattern *pattern, Error *error);
// Moves the top-left of its bounding box there. A tree may take up to `max_bytes` more for that.
bool parser_place(Pattern *pattern, Point corner, size_t max_bytes, Error *error);
// Whether a pattern may begin a game under the rule.
bool parser_check_game(const Pattern *pattern, const Rule *rule, Error *error);
// Adds its cells in nobody's colour, in one go. False if they pass the config's limit of memory.
bool parser_paint_game(const Pattern *pattern, World *world, const WorldConfig *config);
