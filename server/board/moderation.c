// Players, bans and invites.
#include "board/moderation.h"

#include "base/memory.h"
#include "board/committer.h"
#include "board/edit/batch.h"
#include "board/game.h"
#include "board/scheduler.h"
#include "board/site/listing.h"
#include "store/roster.h"
#include "system/limits.h"
#include "system/secret.h"

#include <inttypes.h>

// Players

Outcome handle_hello(const Parts *parts, Command *command) {
    bool renames_maker =
        command->request.name && listing_take_name(parts->listing, &command->player);
    if (renames_maker || store_player_is_stale(parts->store, &command->player))
        batch_add_player(parts->batch, &command->player);
    if (renames_maker)
        listing_put(parts->listing);
    return OUTCOME_DONE;
}

static Next store_reservation(Task *task, void *committer) {
    (void)task;
    committer_sync(committer);
    return TASK_DONE;
}

void moderation_reserve_player_ids(const Parts *parts, int64_t last_id) {
    Status status = *game_status(parts->game);
    if (status.reserved_player_id == last_id)
        return;
    status.reserved_player_id = last_id;
    game_set_status(parts->game, &status);
    committer_mark_unsynced(parts->committer, false);
    scheduler_start(parts->scheduler, NULL, 0,
                    NEXT(store_reservation, parts->committer, .needs = RESOURCE_STORE), NULL);
}

// Nobody gives or takes a role above their own.
static bool may_dispose_of(Command *command, int64_t role) {
    return role <= (int64_t)command->role ||
           error_set(&command->result.error, ERROR_FORBIDDEN,
                     "the role %s is above yours, so only an admin may give or take it",
                     role_name((Role)role));
}

Outcome handle_access(const Parts *parts, Command *command) {
    const Request *request = &command->request;
    if (!may_dispose_of(command, request->guests))
        return OUTCOME_DONE;
    const Status *old = game_status(parts->game);
    Status status = *old;
    if (request->guests != ABSENT)
        status.guests = (Role)request->guests;
    if (request->chat != ABSENT)
        status.chat = request->chat;
    if (status.guests != old->guests || status.chat != old->chat)
        committer_change_status(parts->committer, &status, &command->result.error);
    return OUTCOME_DONE;
}

Outcome handle_describe_board(const Parts *parts, Command *command) {
    const Request *request = &command->request;
    Status status = *game_status(parts->game);
    if (!status.board[0] && (flag_is_set(request->listed) || flag_is_set(request->is_template)))
        return command_refuse(
            command, ERROR_BAD_REQUEST,
            "the main board cannot be listed or be a template; make a copy of it");
    if (request->title)
        snprintf(status.title, sizeof status.title, "%s", request->title);
    if (request->listed != ABSENT)
        status.listed = request->listed;
    if (request->is_template != ABSENT)
        status.is_template = request->is_template;
    committer_change_status(parts->committer, &status, &command->result.error);
    return OUTCOME_DONE;
}

// Bans and invites

static bool commit_change(const Parts *parts, Command *command, AccessChange change) {
    return committer_commit_access(parts->committer, game_status(parts->game), change,
                                   &command->result.error);
}

// The command keeps its place in the queue, so whatever was sent after the ban follows the revert.
static Outcome become_revert(const Parts *parts, Command *command) {
    command_log(command, &parts->log);
    Request *ban = &command->request;
    Request revert = request_make(REQUEST_REVERT);
    revert.players = (IdList){memory_copy(&ban->player, sizeof ban->player), 1};
    revert.revert = true;
    revert.live = !command_manages_board(command); // a moderator could not start it again
    revert.id = ban->id;
    ban->id = NULL;
    request_free(ban);
    command->request = revert;
    return OUTCOME_AGAIN;
}

Outcome handle_ban(const Parts *parts, Command *command) {
    const Request *request = &command->request;
    const Ban *earlier = access_list_find_ban(parts->access, request->player);
    size_t count;
    access_list_bans(parts->access, &count);
    if (!earlier && count >= MAX_BANS)
        return command_refuse(command, ERROR_TOO_LARGE,
                              "a board keeps at most %d bans; lift one first", MAX_BANS);

    Ban ban = {*command->subject, request->address, clock_wall_ms(&parts->clock)};
    if (earlier && earlier->by_address && !ban.by_address)
        ban = *earlier; // only `unban` lifts anything
    store_begin(parts->store);
    store_put_ban(parts->store, &ban);
    bool is_stored = commit_change(parts, command, (AccessChange){ACCESS_PUT_BAN, .ban = ban});
    return is_stored && request->revert ? become_revert(parts, command) : OUTCOME_DONE;
}

Outcome handle_unban(const Parts *parts, Command *command) {
    int64_t player = command->request.player;
    if (!access_list_find_ban(parts->access, player))
        return command_refuse(command, ERROR_NOT_FOUND, "player %" PRId64 " is not banned", player);
    store_begin(parts->store);
    store_delete_ban(parts->store, player);
    commit_change(parts, command, (AccessChange){ACCESS_REMOVE_BAN, .ban.player.id = player});
    return OUTCOME_DONE;
}

Outcome handle_invite(const Parts *parts, Command *command) {
    const Request *request = &command->request;
    if (!may_dispose_of(command, request->role))
        return OUTCOME_DONE;
    size_t count;
    access_list_invites(parts->access, &count);
    if (count >= MAX_INVITES)
        return command_refuse(command, ERROR_TOO_LARGE,
                              "a board keeps at most %d invites; revoke one first", MAX_INVITES);

    char token[TOKEN_SIZE];
    secret_make_token(token);
    Invite invite = {
        .role = (Role)request->role,
        .is_moderator = flag_is_set(request->moderator),
        .token = secret_digest(token),
        .time_ms = clock_wall_ms(&parts->clock),
    };
    snprintf(invite.label, sizeof invite.label, "%s", request->label ? request->label : "");
    store_begin(parts->store);
    invite.id = store_add_invite(parts->store, &invite);
    if (commit_change(parts, command, (AccessChange){ACCESS_PUT_INVITE, .invite = invite})) {
        command->result.invite = invite.id;
        buffer_append_text(&command->result.token, token);
    }
    return OUTCOME_DONE;
}

// NULL, with the command's error set, unless there is one that its sender may dispose of.
static const Invite *find_invite(const Parts *parts, Command *command) {
    const Invite *invite = access_list_find_invite(parts->access, command->request.invite);
    if (!invite)
        error_format(&command->result.error, ERROR_NOT_FOUND, "there is no invite %" PRId64,
                     command->request.invite);
    return invite && may_dispose_of(command, invite->role) ? invite : NULL;
}

Outcome handle_confirm_invite(const Parts *parts, Command *command) {
    const Invite *invite = find_invite(parts, command);
    if (!invite)
        return OUTCOME_DONE;
    AccessChange change = {ACCESS_PUT_INVITE, .invite = *invite};
    change.invite.suspended = false;
    store_begin(parts->store);
    store_confirm_invite(parts->store, invite->id);
    commit_change(parts, command, change);
    return OUTCOME_DONE;
}

Outcome handle_revoke(const Parts *parts, Command *command) {
    int64_t id = command->request.invite;
    if (!find_invite(parts, command))
        return OUTCOME_DONE;
    store_begin(parts->store);
    store_delete_invite(parts->store, id);
    commit_change(parts, command, (AccessChange){ACCESS_REMOVE_INVITE, .invite.id = id});
    return OUTCOME_DONE;
}
