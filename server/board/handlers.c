// The board's table of handlers.
#include "board/handlers.h"

#include "board/boundaries.h"
#include "board/chat.h"
#include "board/configure.h"
#include "board/edit/editing.h"
#include "board/edit/fairness.h"
#include "board/history/preview.h"
#include "board/history/replace.h"
#include "board/history/rewrite.h"
#include "board/history/saves.h"
#include "board/history/seasons.h"
#include "board/history/timelapse.h"
#include "board/moderation.h"
#include "board/publish/publisher.h"
#include "board/query/aim.h"
#include "board/query/causes.h"
#include "board/query/edit_search.h"
#include "board/query/export.h"
#include "board/query/identify.h"
#include "board/query/marks.h"
#include "board/query/overview.h"
#include "board/query/parse.h"
#include "board/query/png_picture.h"
#include "board/settings.h"
#include "board/site/quota.h"
#include "board/site/seed.h"
#include "board/step.h"

typedef struct HandlerRow {
    Handler *handler;
    Resources needs; // besides those of every request that CHANGES the board
} HandlerRow;

// A request with no row, such as `sync` or one of the room's, only waits for its turn.
static const HandlerRow ROWS[REQUEST_TYPE_COUNT] = {
    [REQUEST_HELLO] = {handle_hello, RESOURCE_STORE},
    [REQUEST_PAN] = {handle_pan, 0},
    [REQUEST_PARSE] = {handle_parse, 0},
    [REQUEST_AIM] = {handle_aim, RESOURCE_PRESENT},
    [REQUEST_IDENTIFY] = {handle_identify, RESOURCE_PRESENT},
    [REQUEST_CENSUS] = {handle_census, RESOURCE_PRESENT},
    [REQUEST_EXPORT] = {handle_export, RESOURCE_EXPORT | RESOURCE_PRESENT},
    [REQUEST_PICTURE] = {handle_picture, 0},
    [REQUEST_OVERVIEW] = {handle_overview, 0},
    [REQUEST_HISTORY] = {handle_history, 0},
    [REQUEST_BUDGET] = {handle_budget, 0},
    [REQUEST_TOGGLE] = {handle_toggle, RESOURCE_STORE},
    [REQUEST_SET] = {handle_set, RESOURCE_STORE},
    [REQUEST_PASTE] = {handle_paste, RESOURCE_STORE},
    [REQUEST_ERASE] = {handle_erase, RESOURCE_STORE},
    [REQUEST_FILL] = {handle_fill, RESOURCE_STORE},
    [REQUEST_MOVE] = {handle_move, RESOURCE_STORE},
    [REQUEST_UNDO] = {handle_undo, RESOURCE_STORE},
    [REQUEST_REDO] = {handle_redo, RESOURCE_STORE},
    [REQUEST_CROP] = {handle_crop, RESOURCE_STORE},
    [REQUEST_START] = {handle_start, RESOURCE_STORE},
    [REQUEST_STOP] = {handle_stop, RESOURCE_STORE},
    [REQUEST_STEP] = {handle_step, RESOURCE_STORE},
    [REQUEST_SPEED] = {handle_speed, RESOURCE_STORE},
    [REQUEST_RULE] = {handle_rule, RESOURCE_STORE},
    [REQUEST_REWIND] = {handle_rewind, RESOURCE_PAST},
    [REQUEST_REVERT] = {handle_revert, RESOURCE_PAST},
    [REQUEST_CLEAR] = {handle_clear, RESOURCE_PAST},
    [REQUEST_LOAD] = {handle_load, RESOURCE_PAST},
    [REQUEST_RESTORE] = {handle_restore, RESOURCE_PAST},
    [REQUEST_RETRACT] = {handle_retract, RESOURCE_PAST},
    [REQUEST_REINSTATE] = {handle_reinstate, RESOURCE_PAST},
    [REQUEST_PEEK] = {handle_peek, RESOURCE_PAST},
    [REQUEST_TIMELAPSE] = {handle_timelapse, RESOURCE_PAST},
    [REQUEST_CAUSES] = {handle_causes, RESOURCE_PAST},
    [REQUEST_TIMELINE] = {handle_timeline, RESOURCE_SEARCH},
    [REQUEST_SAVE] = {handle_save, RESOURCE_STORE},
    [REQUEST_DELETE_SAVE] = {handle_delete_save, RESOURCE_STORE},
    [REQUEST_SAVES] = {handle_saves, RESOURCE_STORE},
    [REQUEST_EDITS] = {handle_edits, RESOURCE_SEARCH},
    [REQUEST_ACCESS] = {handle_access, RESOURCE_STORE},
    [REQUEST_BAN] = {handle_ban, RESOURCE_STORE},
    [REQUEST_UNBAN] = {handle_unban, RESOURCE_STORE},
    [REQUEST_INVITE] = {handle_invite, RESOURCE_STORE},
    [REQUEST_CONFIRM_INVITE] = {handle_confirm_invite, RESOURCE_STORE},
    [REQUEST_REVOKE] = {handle_revoke, RESOURCE_STORE},
    [REQUEST_LOCK] = {handle_lock, RESOURCE_STORE},
    [REQUEST_UNLOCK] = {handle_unlock, RESOURCE_STORE},
    [REQUEST_ARENA] = {handle_arena, RESOURCE_STORE},
    [REQUEST_HOME] = {handle_home, RESOURCE_STORE},
    [REQUEST_CONFIGURE] = {handle_configure, RESOURCE_STORE},
    [REQUEST_CHAT] = {handle_chat, RESOURCE_STORE},
    [REQUEST_REMOVE_CHAT] = {handle_remove_chat, RESOURCE_STORE},
    [REQUEST_END_SEASON] = {handle_end_season, RESOURCE_STORE | RESOURCE_PAST},
    [REQUEST_FILE_SEASON] = {handle_file_season, RESOURCE_STORE},
    [REQUEST_SEASONS] = {handle_seasons, RESOURCE_STORE},
    [REQUEST_DESCRIBE_BOARD] = {handle_describe_board, RESOURCE_STORE},
    [REQUEST_CREATE_BOARD] = {handle_create_board, RESOURCE_PRESENT},
    [REQUEST_TAKE_COPY] = {handle_take_copy, RESOURCE_PRESENT},
};

Resources handlers_needs(const Request *request) {
    Resources for_change = request_has(request, CHANGES) ? RESOURCE_CHANGES | RESOURCE_WORLD : 0;
    return ROWS[request->type].needs | for_change;
}

Outcome handlers_run(const Parts *parts, Command *command) {
    Handler *handler = ROWS[command->request.type].handler;
    if (!quota_admit(parts->quota, &command->request, &command->result.error))
        return OUTCOME_DONE;
    return handler ? handler(parts, command) : OUTCOME_DONE;
}
