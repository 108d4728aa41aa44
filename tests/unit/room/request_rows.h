// Every request, with the role that docs/protocol.md gives it.
#pragma once

#include "room_test.h"

#define AREA ",'x':0,'y':0,'w':4,'h':4"

// Written out apart from the server's own table. Each is well formed, so only the role can forbid
// it. Only the first changes its sender's role.
static const struct {
    const char *name;
    Role role;
    const char *fields;
} REQUESTS[] = {
    {"auth", ROLE_NONE, ",'token':'" RIG_TOKEN "'"},
    {"hello", ROLE_VIEWER, ""},
    {"pan", ROLE_VIEWER, AREA},
    {"drawn", ROLE_VIEWER, ",'frame':1"},
    {"presence", ROLE_VIEWER, ""},
    {"sync", ROLE_VIEWER, ""},
    {"parse", ROLE_VIEWER, ",'pattern':'3o!'"},
    {"aim", ROLE_VIEWER, ",'pattern':'3o!','x':0,'y':0,'generations':2"},
    {"identify", ROLE_VIEWER, AREA},
    {"census", ROLE_VIEWER, AREA},
    {"export", ROLE_VIEWER, ""},
    {"overview", ROLE_VIEWER, ""},
    {"history", ROLE_VIEWER, ""},
    {"budget", ROLE_VIEWER, ""},
    {"seasons", ROLE_VIEWER, ""},
    {"picture", ROLE_VIEWER, AREA},
    {"withdraw", ROLE_VIEWER, ""},
    {"toggle", ROLE_EDITOR, ",'x':0,'y':0"},
    {"set", ROLE_EDITOR, ",'alive':[[1,1]]"},
    {"paste", ROLE_EDITOR, ",'pattern':'3o!','x':0,'y':0"},
    {"erase", ROLE_EDITOR, AREA},
    {"fill", ROLE_EDITOR, AREA},
    {"move", ROLE_EDITOR, AREA ",'dx':1,'dy':1"},
    {"undo", ROLE_EDITOR, ""},
    {"redo", ROLE_EDITOR, ""},
    {"retract", ROLE_EDITOR, ""},
    {"reinstate", ROLE_EDITOR, ""},
    {"timeline", ROLE_OPERATOR, ""},
    {"timelapse", ROLE_OPERATOR, AREA ",'frames':2"}, // while `timelapse_role` is the default
    {"peek", ROLE_OPERATOR, ",'generation':0"},
    {"causes", ROLE_OWNER, AREA},
    {"chat", ROLE_EDITOR, ",'text':'hi'"},
    {"start", ROLE_OPERATOR, ""},
    {"stop", ROLE_OPERATOR, ""},
    {"step", ROLE_OPERATOR, ""},
    {"speed", ROLE_OPERATOR, ",'interval_ms':100"},
    {"rewind", ROLE_OPERATOR, ",'generation':0"},
    {"summon", ROLE_OPERATOR, AREA},
    {"clear", ROLE_OWNER, ""},
    {"load", ROLE_OWNER, ",'pattern':'3o!'"},
    {"rule", ROLE_OWNER, ",'rule':'B36/S23'"},
    {"crop", ROLE_OWNER, AREA},
    {"revert", ROLE_OWNER, ",'players':[1]"},
    {"edits", ROLE_OWNER, ""},
    {"save", ROLE_OWNER, ",'name':'a'"},
    {"restore", ROLE_OWNER, ",'name':'a'"},
    {"delete_save", ROLE_OWNER, ",'name':'a'"},
    {"saves", ROLE_OWNER, ""},
    {"access", ROLE_OWNER, ",'chat':true"},
    {"players", ROLE_OWNER, ""},
    {"kick", ROLE_OWNER, ",'player':9999"},
    {"ban", ROLE_OWNER, ",'player':9999"},
    {"unban", ROLE_OWNER, ",'player':9999"},
    {"bans", ROLE_OWNER, ""},
    {"invite", ROLE_OWNER, ",'role':'viewer'"},
    {"invites", ROLE_OWNER, ""},
    {"confirm_invite", ROLE_OWNER, ",'invite':9999"},
    {"replace_token", ROLE_ADMIN, ""},
    {"revoke", ROLE_OWNER, ",'invite':9999"},
    {"lock", ROLE_OWNER, AREA},
    {"unlock", ROLE_OWNER, ",'lock':9999"},
    {"remove_chat", ROLE_OWNER, ",'line':1"},
    {"home", ROLE_OWNER, AREA},
    {"arena", ROLE_OWNER, ""},
    {"configure", ROLE_OWNER, ",'recent_chat':5"},
    {"end_season", ROLE_OWNER, ",'season':9999"},
    {"boards", ROLE_VIEWER, ",'pictures':true"},
    {"take_copy", ROLE_VIEWER, ",'key':'k'"},
    {"describe_board", ROLE_OWNER, ",'title':'A board'"},
    {"copies", ROLE_OWNER, ""},
    {"show_copy", ROLE_OWNER, ""},
    {"create_board", ROLE_VIEWER, ",'name':'theirs','copy':true"},
    {"delete_board", ROLE_OWNER, ""},
};

_Static_assert(ARRAY_LENGTH(REQUESTS) == REQUEST_FIRST_INTERNAL, "every request has a row");

// The last so many are forbidden to all where there is only the main board.
#define REQUESTS_FOR_OTHER_BOARDS 2
