// Moderators, and the chat that latecomers see.
#include "request_rows.h"
#include "site_test.h"

static const char *invite_moderator(Client *owner, const char *role) {
    const cJSON *ack = client_ask(owner, "'type':'invite','role':'%s','moderator':true", role);
    assert_acked(ack);
    return json_text(ack, "token");
}

static bool is_for_moderators(const char *name) {
    char word[40];
    snprintf(word, sizeof word, " %s ", name);
    return strstr(" edits causes players kick ban unban bans revert remove_chat ", word);
}

// The texts of its last `recent_chat`, run together.
static void assert_recent_chat(const Client *client, const char *expected) {
    Buffer texts = {0};
    buffer_append_text(&texts, "");
    const cJSON *line;
    cJSON_ArrayForEach(line, field_of(client_find_last(client, "recent_chat"), "lines"))
        buffer_append_text(&texts, json_text(line, "text"));
    assert_string_equal(texts.data, expected);
    buffer_free(&texts);
}

static void say(Client *client, const char *letters) {
    for (; *letters; letters++) {
        assert_acked(client_ask(client, "'type':'chat','text':'%c'", *letters));
        rig_run(client->rig, SECOND_NS);
    }
}

TEST(a_moderator_has_their_role_and_the_moderators_requests_and_no_others) {
    for (Role role = ROLE_VIEWER; role <= ROLE_EDITOR; role++) {
        RigConfig config = rig_unlimited();
        config.board.guests = ROLE_NONE;
        Rig *rig = rig_create(config);
        Client *admin = rig_admin(rig);
        Client *moderator = visit(rig, NULL, invite_moderator(admin, role_name(role)));
        for (size_t i = 1; i < ARRAY_LENGTH(REQUESTS) - REQUESTS_FOR_OTHER_BOARDS; i++) {
            const char *outcome = outcome_of(
                client_ask(moderator, "'type':'%s'%s", REQUESTS[i].name, REQUESTS[i].fields));
            bool may = role >= REQUESTS[i].role || is_for_moderators(REQUESTS[i].name);
            if ((strcmp(outcome, "forbidden") != 0) != may)
                fail_msg("%s by a moderating %s gave %s", REQUESTS[i].name, role_name(role),
                         outcome);
        }
        rig_destroy(rig);
    }
}

TEST(a_moderator_bans_and_reverts_without_stopping_the_board_or_seeing_an_address) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    Client *moderator = visit(rig, NULL, invite_moderator(admin, "editor"));
    assert_acked(client_ask(admin, "'type':'paste','pattern':'2o$2o!','x':0,'y':0"));
    assert_acked(client_ask(admin, "'type':'lock','x':-1,'y':-1,'w':4,'h':4"));
    assert_acked(client_ask(admin, "'type':'start'"));
    Client *vandal = rig_guest(rig);
    assert_acked(client_ask(vandal, "'type':'paste'" GLIDER ",'x':-7,'y':-7"));
    rig_run(rig, 20 * SECOND_NS);
    assert_null(strstr(export_of(admin), "\n2o$2o!"));

    assert_acked(client_ask(moderator, "'type':'players'"));
    assert_acked(client_ask(
        moderator, "'type':'ban','address':true,'revert':true,'player':%" PRId64, vandal->player));
    assert_int_equal(vandal->close_code, CLOSE_BANNED);
    assert_contains(export_of(admin), "\n2o$2o!");
    assert_acked(client_ask(moderator, "'type':'revert','players':[%" PRId64 "]", vandal->player));
    assert_true(is_true(status_of(admin), "running"));
    assert_true(
        is_true(field_of(client_ask(moderator, "'type':'bans'"), "bans")->child, "by_address"));
    assert_false(has_heard(moderator, "\"10."));
    rig_destroy(rig);
}

TEST(a_moderator_cannot_remove_an_owner_an_admin_or_another_moderator) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    Client *moderator = visit(rig, NULL, invite_moderator(admin, "editor"));
    Client *colleague = visit(rig, NULL, invite_moderator(admin, "viewer"));
    Client *owner =
        visit(rig, NULL, json_text(client_ask(admin, "'type':'invite','role':'owner'"), "token"));
    Client *others[] = {admin, colleague, owner};
    for (size_t i = 0; i < ARRAY_LENGTH(others); i++) {
        int64_t id = others[i]->player;
        assert_outcome(client_ask(moderator, "'type':'kick','player':%" PRId64, id), "forbidden");
        assert_outcome(client_ask(moderator, "'type':'ban','player':%" PRId64, id), "forbidden");
    }
    assert_acked(client_ask(owner, "'type':'kick','player':%" PRId64, colleague->player));
    rig_destroy(rig);
}

TEST(a_moderator_cannot_ban_an_address_that_a_moderator_is_at) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    const char *token = invite_moderator(admin, "editor");
    Client *moderator = visit(rig, NULL, token);
    Client *colleague = rig_connect(rig, rig_address(900));
    assert_acked(client_ask(colleague, "'type':'auth','token':'%s'", token));
    int64_t vandal = rig_connect(rig, rig_address(900))->player;
    const char *by_address = "'type':'ban','address':true,'player':";
    assert_outcome(client_ask(moderator, "%s%" PRId64, by_address, vandal), "forbidden");
    assert_outcome(client_ask(colleague, "%s%" PRId64, by_address, vandal), "forbidden");
    assert_acked(client_ask(moderator, "'type':'ban','player':%" PRId64, vandal));
    assert_int_equal(colleague->close_code, 0);
    assert_acked(client_ask(admin, "%s%" PRId64, by_address, vandal));
    assert_int_equal(colleague->close_code, CLOSE_BANNED);
    rig_destroy(rig);
}

TEST(a_ban_whose_revert_fails_says_that_it_holds) {
    for (int is_live = 0; is_live <= 1; is_live++) {
        Rig *rig = rig_create(rig_defaults());
        Client *admin = rig_admin(rig);
        Client *banner = is_live ? visit(rig, NULL, invite_moderator(admin, "editor")) : admin;
        Client *vandal = rig_guest(rig);
        Client *stopper = rig_admin(rig);
        assert_acked(client_ask(vandal, "'type':'paste'" GLIDER ",'x':0,'y':0"));
        assert_acked(client_ask(admin, "'type':'step','generations':100"));
        int64_t id =
            client_post(banner, "'type':'ban','revert':true,'player':%" PRId64, vandal->player);
        assert_acked(client_ask(stopper, "'type':'stop'"));
        assert_acked(client_ask(banner, "'type':'sync'"));
        assert_contains(json_text(client_find_reply(banner, id), "message"), "the ban holds");
        rig_destroy(rig);
    }
}

TEST(moderating_outlasts_a_restart_and_ends_with_its_invite) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    char *token = strdup(invite_moderator(rig_admin(rig), "editor"));
    rig_destroy(rig);

    rig = rig_create(config);
    Client *admin = rig_admin(rig);
    Client *moderator = rig_guest(rig);
    const cJSON *ack = client_ask(moderator, "'type':'auth','token':'%s'", token);
    assert_true(is_true(field_of(ack, "you"), "moderator"));
    assert_true(
        is_true(field_of(client_ask(admin, "'type':'invites'"), "invites")->child, "moderator"));
    assert_acked(client_ask(admin, "'type':'revoke','invite':1"));
    const cJSON *you = field_of(client_find_last(moderator, "you"), "you");
    assert_string_equal(json_text(you, "role"), "editor");
    assert_null(field_of(you, "moderator"));
    assert_outcome(client_ask(moderator, "'type':'edits'"), "forbidden");
    free(token);
    end_site(rig, config);
}

TEST(chat_is_kept_only_while_and_as_far_as_the_board_says) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    say(admin, "a");
    assert_null(client_find_last(rig_guest(rig), "recent_chat"));
    assert_acked(client_ask(admin, "'type':'configure','recent_chat':3"));
    say(rig_guest(rig), "bcde");
    assert_recent_chat(rig_guest(rig), "cde");
    assert_null(client_find_last(admin, "recent_chat"));
    assert_acked(client_ask(admin, "'type':'configure','recent_chat':2"));
    assert_acked(client_ask(admin, "'type':'configure','recent_chat':9"));
    assert_recent_chat(rig_guest(rig), "de");
    rig_destroy(rig);

    rig = rig_create(config); // whose clock begins again
    say(rig_guest(rig), "f");
    assert_recent_chat(rig_guest(rig), "def");
    assert_acked(client_ask(rig_admin(rig), "'type':'configure','recent_chat':0"));
    assert_acked(client_ask(rig_admin(rig), "'type':'configure','recent_chat':9"));
    rig_destroy(rig);

    rig = rig_create(config);
    // It comes even so, since a page that returns must drop what was removed meanwhile.
    const cJSON *empty = client_find_last(rig_guest(rig), "recent_chat");
    assert_true(empty && cJSON_GetArraySize(field_of(empty, "lines")) == 0);
    end_site(rig, config);
}

TEST(an_outsider_gets_the_recent_chat_only_once_they_are_let_in) {
    RigConfig config = rig_defaults();
    config.board.guests = ROLE_NONE;
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, "'type':'configure','recent_chat':5"));
    say(admin, "a");
    Client *outsider = rig_guest(rig);
    assert_acked(client_ask(admin, "'type':'remove_chat','line':1"));
    assert_int_equal(outsider->message_count, 1);
    assert_recent_chat(rig_admin(rig), "a");

    assert_acked(client_ask(admin, "'type':'access','guests':'viewer'"));
    assert_acked(client_ask(admin, "'type':'start'"));
    assert_recent_chat(outsider, "a");
    assert_int_equal(client_count_messages(outsider, "recent_chat"), 1);
    rig_destroy(rig);
}

TEST(removed_chat_goes_for_those_present_for_latecomers_and_from_the_store) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    Client *moderator = visit(rig, NULL, invite_moderator(admin, "editor"));
    assert_acked(client_ask(admin, "'type':'configure','recent_chat':9"));
    Client *guest = rig_guest(rig);
    Client *spammer = rig_guest(rig);
    say(spammer, "x");
    say(guest, "ab");
    int64_t line = json_integer(client_find_last(guest, "chat"), "line");
    say(spammer, "yz");
    say(guest, "c");

    assert_outcome(client_ask(moderator, "'type':'remove_chat'"), "bad_request");
    assert_acked(client_ask(moderator, "'type':'remove_chat','line':%" PRId64, line));
    assert_int_equal(json_integer(client_find_last(guest, "chat_removed"), "line"), line);
    assert_acked(client_ask(moderator, "'type':'remove_chat','player':%" PRId64, spammer->player));
    assert_int_equal(json_integer(client_find_last(guest, "chat_removed"), "player"),
                     spammer->player);
    assert_recent_chat(rig_guest(rig), "ac");
    rig_destroy(rig);

    rig = rig_create(config);
    assert_recent_chat(rig_guest(rig), "ac");
    end_site(rig, config);
}

TEST(a_line_whose_sender_is_silenced_while_it_waits_is_neither_said_nor_kept) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, "'type':'configure','recent_chat':9"));
    say(admin, "a");
    Client *banned = rig_guest(rig);
    Client *demoted = rig_guest(rig);
    client_send(admin, "'type':'ban','player':%" PRId64, banned->player);
    client_send(banned, "'type':'chat','text':'x'");
    assert_acked(client_ask(admin, "'type':'sync'"));
    client_send(admin, "'type':'access','guests':'viewer'");
    assert_outcome(client_ask(demoted, "'type':'chat','text':'y'"), "forbidden");
    say(admin, "b");
    assert_int_equal(client_count_messages(admin, "chat"), 2);
    assert_recent_chat(rig_guest(rig), "ab");
    rig_destroy(rig);

    rig = rig_create(config);
    assert_recent_chat(rig_guest(rig), "ab");
    end_site(rig, config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moderator_has_their_role_and_the_moderators_requests_and_no_others),
        cmocka_unit_test(
            a_moderator_bans_and_reverts_without_stopping_the_board_or_seeing_an_address),
        cmocka_unit_test(a_moderator_cannot_remove_an_owner_an_admin_or_another_moderator),
        cmocka_unit_test(a_moderator_cannot_ban_an_address_that_a_moderator_is_at),
        cmocka_unit_test(a_ban_whose_revert_fails_says_that_it_holds),
        cmocka_unit_test(moderating_outlasts_a_restart_and_ends_with_its_invite),
        cmocka_unit_test(chat_is_kept_only_while_and_as_far_as_the_board_says),
        cmocka_unit_test(an_outsider_gets_the_recent_chat_only_once_they_are_let_in),
        cmocka_unit_test(removed_chat_goes_for_those_present_for_latecomers_and_from_the_store),
        cmocka_unit_test(a_line_whose_sender_is_silenced_while_it_waits_is_neither_said_nor_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
