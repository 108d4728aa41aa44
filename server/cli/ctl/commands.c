// The commands of `lifeboard ctl`.
#include "cli/ctl/commands.h"

#include "base/memory.h"
#include "cli/help.h"

#include <stdio.h>
#include <string.h>

#define EDITS_TABLE "edits: seq time_ms generation player name kind cells bounds"

static const CtlCommand COMMANDS[] = {
    {"status", "print the status message, as JSON", "sync", .output = CTL_OUTPUT_STATUS,
     .heading = "Commands that look"},
    {"health", "succeed if the server is healthy; it needs no token", .output = CTL_OUTPUT_HEALTH},
    {"link", "print the admin link", .output = CTL_OUTPUT_LINK},
    {"export [X Y W H] [--format]", "print the board, or a rectangle of it",
     .output = CTL_OUTPUT_PATTERN},
    {"picture OUTPUT [X Y W H] [--size]", "write a PNG of its home, all of it or a rectangle",
     .output = CTL_OUTPUT_IMAGE, .shown = "png"},
    {"timelapse OUTPUT [X Y W H] [--from] [--to] [--frames] [--size] [--frame-ms]",
     "write a GIF of the same, over the history that is kept", .output = CTL_OUTPUT_IMAGE,
     .shown = "gif"},
    {"overview", "show the population, and where it is", .output = CTL_OUTPUT_FIELDS,
     .shown = "generation population bounds busiest colors"},
    {"identify [X Y W H] [--from]", "say what the board, a rectangle or a file is",
     .output = CTL_OUTPUT_FIELDS, .shown = "summary kind period apgcode"},
    {"census [X Y W H] [--from] [--settle]", "count its objects", .output = CTL_OUTPUT_TABLES,
     .shown = "objects: count name apgcode kind period speed;unidentified.count unlisted settled "
              "generations limit"},

    {"start", "start the tick", .heading = "Commands for time"},
    {"stop", "stop the tick, and any long step, rewind or revert", .output = CTL_OUTPUT_DONE},
    {"step [GENERATIONS]", "stop, and advance by so many, or by one", .is_stoppable = true},
    {"speed INTERVAL_MS [PER_TICK]", "set the time between ticks, and the generations in each",
     .output = CTL_OUTPUT_DONE},
    {"history", "show how far back a rewind can go", .output = CTL_OUTPUT_FIELDS,
     .shown = "generation seq oldest_generation oldest_seq"},
    {"timeline", "list this game's edits, the saves and the lines set aside",
     .output = CTL_OUTPUT_TABLES,
     .shown = "marks: seq time_ms generation edits player name kind;"
              "saves: name time_ms generation population kind player_name dropped history"},
    {"rewind [GENERATION] [--seq] [--preview]",
     "stop, and go back to a generation or to just after an edit", .is_stoppable = true},
    {"peek [GENERATION] [--seq] [--save]", "print the population of a past moment or of a save",
     .output = CTL_OUTPUT_PICTURE, .shown = "generation population"},

    {"toggle X Y", "flip a cell", .is_edit = true, .heading = "Commands that edit"},
    {"set X,Y... [--dead]", "bring cells to life, or kill them", .is_edit = true},
    {"paste FILE X Y", "add a pattern's cells; - is standard input", .is_edit = true},
    {"erase X Y W H", "empty a rectangle", .is_edit = true},
    {"fill X Y W H [DENSITY]", "fill a rectangle at random, to that percentage", .is_edit = true},
    {"move X Y W H DX DY", "move a rectangle's cells", .is_edit = true},
    {"crop X Y W H", "keep only a rectangle", .is_edit = true},
    {"rule RULE", "change the rule", .is_edit = true},
    {"undo", "take back the last edit that ctl made with this token", .is_edit = true},
    {"redo", "make it again", .is_edit = true},
    {"retract [--seq]", "take back such an edit although the board has moved on", .is_edit = true},
    {"reinstate [--seq]", "bring back one that was retracted", .is_edit = true},

    {"clear [RULE]", "begin an empty game", .heading = "Commands for games"},
    {"load FILE", "begin a game from a pattern; - is standard input", .output = CTL_OUTPUT_DONE},
    {"save NAME", "keep the board under a name", .output = CTL_OUTPUT_DONE},
    {"saves", "list the saves", .output = CTL_OUTPUT_TABLES,
     .shown = "saves: name time_ms generation population rule automatic"},
    {"restore NAME", "go back to a save, or to a line that was set aside",
     .output = CTL_OUTPUT_DONE},
    {"delete-save NAME", "delete a save", .request = "delete_save"},

    {"players", "list who is online", .output = CTL_OUTPUT_TABLES,
     .shown = "players: id name role color address", .heading = "Commands for people"},
    {"chat TEXT", "say something to everyone", .is_speech = true},
    {"summon X Y W H", "bring everyone to a rectangle", .is_speech = true},
    {"access [GUESTS] [--chat]", "set the role of those without a token, or turn chat on or off",
     .output = CTL_OUTPUT_DONE},
    {"recent-chat", "list the lines of chat that latecomers see", "sync",
     .output = CTL_OUTPUT_TABLES, .shown = "lines: line time_ms player name text",
     .is_of_chat = true},
    {"remove-chat [LINE] [--player]", "remove a line of chat, or all of a player's", "remove_chat",
     .is_speech = true},
    {"invite ROLE [LABEL] [--moderator]", "print a link that carries a role",
     .output = CTL_OUTPUT_TOKEN},
    {"invites", "list the invites", .output = CTL_OUTPUT_TABLES,
     .shown = "invites: id role time_ms suspended ?moderator label"},
    {"confirm-invite INVITE", "let an invite that came from a backup work again",
     .request = "confirm_invite"},
    {"revoke INVITE", "end an invite", .output = CTL_OUTPUT_DONE},
    {"replace-token", "make a new admin token, end the old one, and print the new link",
     .request = "replace_token", .output = CTL_OUTPUT_TOKEN},

    {"edits [X Y W H] [--player] [--before] [--since] [--limit]",
     "show who edited what, newest first", .output = CTL_OUTPUT_TABLES,
     .shown = EDITS_TABLE ";players: id name edits first_seq", .heading = "Commands for vandals"},
    {"causes X Y W H", "find edits outside a rectangle that changed what is in it",
     .output = CTL_OUTPUT_TABLES, .shown = EDITS_TABLE},
    {"kick PLAYER", "disconnect a player", .output = CTL_OUTPUT_DONE},
    {"ban PLAYER [--address] [--revert]", "keep a player out", .is_stoppable = true},
    {"bans", "list the bans", .output = CTL_OUTPUT_TABLES,
     .shown = "bans: player name address time_ms"},
    {"unban PLAYER", "let a player back", .output = CTL_OUTPUT_DONE},
    {"revert [PLAYER...] [--since] [--seqs] [--preview] [--live]",
     "replay the game without these players' edits", .is_stoppable = true},
    {"lock X Y W H [--wall]", "let only owners and admins edit a rectangle",
     .output = CTL_OUTPUT_FIELDS, .shown = "lock"},
    {"locks", "list the locks", "sync", .output = CTL_OUTPUT_TABLES,
     .shown = "locks: id x y w h ?wall"},
    {"unlock LOCK", "open a rectangle again", .output = CTL_OUTPUT_DONE},

    {"configure [--preset] [--budget-cells] [--budget-refill-ms] [--protect-colors] "
     "[--max-edit-cells] [--recent-chat] [--timelapse-role] [--season-ms] [--season-save]",
     "change these settings, if any, and print them all", .output = CTL_OUTPUT_STATUS,
     .shown = "settings", .heading = "Commands for a public board"},
    {"budget", "show how many cells this token may change now, if a budget binds it",
     .output = CTL_OUTPUT_FIELDS, .shown = "budget", .is_speech = true},
    {"home [X Y W H]", "set where newcomers land, or unset it", .output = CTL_OUTPUT_DONE},
    {"arena [X Y W H]", "drop whatever leaves a rectangle, or no longer",
     .output = CTL_OUTPUT_DONE},
    {"end-season [SEASON]", "archive the board, and begin again", "end_season",
     .output = CTL_OUTPUT_FIELDS, .shown = "board"},
    {"seasons [--before] [--limit]", "list the seasons that have ended",
     .output = CTL_OUTPUT_TABLES,
     .shown = "seasons: number board started_ms ended_ms generation population standings"},

    {"boards [--sort] [--offset] [--limit]", "list the boards besides the main one",
     .output = CTL_OUTPUT_TABLES,
     .shown = "boards: name online population bytes created_ms used_ms guests listed loaded "
              "damaged title",
     .heading = "Commands for boards"},
    {"create-board [NAME] [--from] [--rule] [--title] [--guests] [--listed]",
     "make a board, and print its owner's link", "create_board", .output = CTL_OUTPUT_TOKEN},
    {"copy-board [NAME] [X Y W H] [--rule] [--title] [--guests] [--listed]",
     "the same, from this board or a rectangle of it", "create_board", .output = CTL_OUTPUT_TOKEN,
     .is_copy = true},
    {"describe-board [--title] [--listed] [--template]", "change those of this board",
     .request = "describe_board"},
    {"delete-board [BOARD]", "delete this board, or that one, for good", .request = "delete_board"},
    {"take-copy KEY", "print the link to that key's own copy of this template", "take_copy",
     .output = CTL_OUTPUT_TOKEN},
    {"copies [--sort] [--offset] [--limit]", "list this template's copies",
     .output = CTL_OUTPUT_TABLES,
     .shown = "boards: name token online population generation used_ms maker"},
    {"show-copy [BOARD]", "show a copy to the class, or end the showing", "show_copy",
     .is_speech = true},
};

const CtlCommand *ctl_find_command(const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < ARRAY_LENGTH(COMMANDS); i++) {
        const char *synopsis = COMMANDS[i].synopsis;
        if (strcspn(synopsis, " ") == length && strncmp(synopsis, name, length) == 0)
            return &COMMANDS[i];
    }
    return NULL;
}

void ctl_print_commands(void) {
    for (size_t i = 0; i < ARRAY_LENGTH(COMMANDS); i++) {
        if (COMMANDS[i].heading)
            printf("\n%s:\n", COMMANDS[i].heading);
        help_print_entry(COMMANDS[i].synopsis, COMMANDS[i].help);
    }
}
