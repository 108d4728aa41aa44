// Who people are, how they see each other, and how they are thrown out.
#include "room_test.h"

#include "room/players.h"

static Client *join_as(Rig *rig, Address address, const char *key) {
    Client *client = rig_connect(rig, address);
    client_ask(client, "'type':'hello','key':'%s'", key);
    return client;
}

TEST(a_key_is_the_same_player_after_a_reconnect) {
    Rig *rig = rig_create(rig_defaults());
    Client *first = rig_guest(rig);
    assert_acked(client_ask(first, "'type':'hello','key':'k','name':'<b>\\'','color':9"));
    assert_outcome(client_ask(first, "'type':'hello','key':'other'"), "conflict");
    client_disconnect(first);

    const cJSON *you = field_of(client_ask(rig_guest(rig), "'type':'hello','key':'k'"), "you");
    assert_int_equal(json_integer(you, "id"), first->player);
    assert_string_equal(json_text(you, "name"), "<b>\"");
    assert_int_equal(json_integer(you, "color"), 9);
    assert_int_equal(metric_of(rig, "players"), 1);
    rig_destroy(rig);
}

static int64_t color_of(const Client *client) {
    return json_integer(field_of(client_find_last(client, "welcome"), "you"), "color");
}

TEST(a_newcomer_gets_the_least_used_colour) {
    Rig *rig = rig_create(rig_defaults());
    int used = 0;
    for (int i = 0; i < 15; i++)
        used |= 1 << color_of(rig_guest(rig));
    assert_int_equal(used, 0xFFFE);
    client_disconnect(rig->clients[6]);
    assert_int_equal(color_of(rig_guest(rig)), color_of(rig->clients[6]));
    rig_destroy(rig);
}

static void visit(Players *players, bool edits) {
    KnownPlayer *player = players_add_guest(players, (Address){0});
    player->has_edited = edits;
    player->has_spoken = true;
    players_leave(players, player);
}

TEST(the_oldest_players_are_forgotten_but_visitors_push_out_no_editor) {
    Roster roster = {.access = access_list_create()};
    Players *players = players_create(&roster);
    for (int i = 0; i < MAX_STORED_PLAYERS; i++)
        visit(players, true);
    for (int i = 0; i < 2 * MAX_REMEMBERED_VISITORS; i++)
        visit(players, false);
    assert_null(players_find(players, MAX_STORED_PLAYERS + MAX_REMEMBERED_VISITORS));
    assert_non_null(players_find(players, MAX_STORED_PLAYERS + MAX_REMEMBERED_VISITORS + 1));
    assert_non_null(players_find(players, 1));
    visit(players, true);
    assert_null(players_find(players, 1));
    assert_non_null(players_find(players, 2));
    assert_true(players_may_have_edited(players, 1));
    players_destroy(players);
    access_list_destroy(roster.access);
}

static void assert_frame_has(const Client *client, const char *name, const char *expected) {
    char *text = cJSON_PrintUnformatted(field_of(client->last_frame, name));
    assert_string_equal(text ? text : "nothing", expected);
    free(text);
}

TEST(presence_brings_only_news_and_only_to_those_who_ask) {
    Rig *rig = rig_create(rig_defaults());
    Client *watcher = rig_guest(rig);
    Client *bot = rig_guest(rig);
    assert_acked(client_ask(watcher, PAN_PACKED ",'presence':true"));
    assert_acked(client_ask(bot, PAN_PACKED));
    int64_t bot_heard = bot->message_count;

    Client *other = rig_guest(rig);
    client_send(other, "'type':'hello','name':'other','color':5");
    rig_run(rig, SECOND_NS);
    assert_frame_has(watcher, "online", "3");
    assert_frame_has(watcher, "seats",
                     "[{\"seat\":1,\"id\":3,\"name\":\"other\",\"color\":5,\"role\":\"editor\"}]");

    client_send(other, "'type':'presence','cursor':[1.5,-2]");
    rig_run(rig, SECOND_NS);
    assert_frame_has(watcher, "cursors", "[[1,1.5,-2]]");
    assert_frame_has(watcher, "seats", "nothing");

    client_disconnect(other);
    rig_run(rig, SECOND_NS);
    assert_frame_has(watcher, "seats", "[{\"seat\":1}]");
    assert_int_equal(bot->message_count, bot_heard);
    rig_destroy(rig);
}

TEST(someone_active_takes_the_seat_of_someone_idle) {
    Rig *rig = rig_create(rig_defaults());
    for (int i = 0; i < SEAT_COUNT; i++)
        client_send(rig_guest(rig), "'type':'hello'");
    Client *late = rig_guest(rig);
    assert_acked(client_ask(late, PAN_PACKED ",'presence':true"));
    assert_int_equal(cJSON_GetArraySize(field_of(late->last_frame, "seats")), SEAT_COUNT);

    client_send(late, "'type':'presence','cursor':[0,0]");
    rig_run(rig, SECOND_NS);
    assert_int_equal(json_integer(field_of(late->last_frame, "seats")->child, "id"), late->player);
    rig_destroy(rig);
}

TEST(a_kick_closes_every_connection_of_the_player_who_may_return) {
    Rig *rig = rig_create(rig_defaults());
    Client *tab = join_as(rig, rig_address(1), "k");
    Client *phone = join_as(rig, rig_address(2), "k");
    assert_acked(client_ask(rig_admin(rig), "'type':'kick','player':%" PRId64, tab->player));
    assert_int_equal(tab->close_code, 4001);
    assert_int_equal(phone->close_code, 4001);
    assert_int_equal(join_as(rig, rig_address(1), "k")->close_code, 0);
    rig_destroy(rig);
}

TEST(a_ban_follows_the_key_and_can_revert_in_the_same_act) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    Client *vandal = join_as(rig, rig_address(1), "k");
    assert_acked(client_ask(admin, PAN_CELLS));
    assert_acked(client_ask(admin, "'type':'paste','pattern':'2o$2o!','x':0,'y':0"));
    assert_acked(client_ask(vandal, "'type':'fill','x':0,'y':0,'w':30,'h':30"));

    const cJSON *ack =
        client_ask(admin, "'type':'ban','revert':true,'player':%" PRId64, vandal->player);
    assert_non_null(field_of(ack, "saved"));
    assert_int_equal(admin->screen.population, 4);
    assert_int_equal(vandal->close_code, 4003);
    assert_int_equal(join_as(rig, rig_address(2), "k")->close_code, 4003);
    assert_int_equal(join_as(rig, rig_address(1), "classmate")->close_code, 0);

    assert_acked(client_ask(admin, "'type':'unban','player':%" PRId64, vandal->player));
    assert_int_equal(join_as(rig, rig_address(2), "k")->close_code, 0);
    rig_destroy(rig);
}

TEST(a_second_ban_lifts_nothing_and_no_ban_shuts_out_an_admin) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    int64_t vandal = join_as(rig, rig_address(1), "k")->player;
    assert_acked(client_ask(admin, "'type':'ban','address':true,'player':%" PRId64, vandal));
    assert_acked(client_ask(admin, "'type':'ban','player':%" PRId64, vandal));
    assert_int_equal(join_as(rig, rig_address(1), "new key")->close_code, 4003);
    assert_acked(client_ask(rig_admin(rig), "'type':'hello','key':'k'"));
    rig_destroy(rig);
}

TEST(an_address_ban_covers_the_whole_64_but_not_an_admin) {
    const Address home = {{0x20, 0x01, 0x0D, 0xB8, [15] = 1}};
    const Address same_network = {{0x20, 0x01, 0x0D, 0xB8, [8] = 7}};
    const Address next_network = {{0x20, 0x01, 0x0D, 0xB8, [7] = 1}};
    Rig *rig = rig_create(rig_defaults());
    Client *vandal = join_as(rig, home, "k");
    Client *twin = rig_connect(rig, same_network);
    assert_acked(client_ask(rig_admin(rig), "'type':'ban','address':true,'player':%" PRId64,
                            vandal->player));
    assert_int_equal(twin->close_code, 4003);
    assert_int_equal(join_as(rig, same_network, "new key")->close_code, 4003);
    assert_int_equal(join_as(rig, next_network, "neighbour")->close_code, 0);
    assert_string_equal(rig_fetch(rig, query_from(home, QUERY_ACCESS), NULL), "forbidden");

    Client *silent = rig_connect(rig, home);
    Client *admin = rig_connect(rig, home);
    assert_acked(client_ask(admin, "'type':'auth','token':'" RIG_TOKEN "'"));
    rig_run(rig, BANNED_GRACE_NS + SECOND_NS);
    assert_int_equal(silent->close_code, 4003);
    assert_null(client_find_last(silent, "status"));
    assert_acked(client_ask(admin, "'type':'unban','player':%" PRId64, vandal->player));
    assert_int_equal(join_as(rig, home, "k")->close_code, 0);
    rig_destroy(rig);
}

TEST(a_chat_or_a_list_does_not_pass_the_moderation_sent_before_it) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    Client *guest = rig_guest(rig);
    client_send(admin, "'type':'invite','role':'viewer'");
    int64_t listed = client_post(admin, "'type':'invites'");
    client_send(admin, "'type':'invite','role':'editor'");
    client_send(admin, "'type':'access','guests':'none'");
    assert_acked(client_ask(admin, "'type':'chat','text':'now that they have gone'"));
    assert_int_equal(cJSON_GetArraySize(field_of(client_find_reply(admin, listed), "invites")), 1);
    assert_int_equal(client_count_messages(admin, "chat"), 1);
    assert_int_equal(client_count_messages(guest, "chat"), 0);

    client_send(admin, "'type':'access','guests':'viewer'");
    client_post(admin, "'type':'kick','player':%" PRId64, guest->player);
    client_disconnect(admin);
    rig_run(rig, SECOND_NS);
    assert_int_equal(guest->close_code, 4001);
    rig_destroy(rig);
}

TEST(a_hello_that_passes_a_waiting_edit_is_stored_all_the_same) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    Client *guest = rig_guest(rig);
    begin_endless_step(admin);
    client_send(guest, "'type':'toggle','x':500,'y':0");
    assert_acked(client_ask(guest, "'type':'hello','key':'k','name':'late'"));
    assert_acked(client_ask(admin, "'type':'stop'"));
    rig_run(rig, SECOND_NS);
    const cJSON *newest = field_of(client_ask(admin, "'type':'edits'"), "edits")->child;
    assert_string_equal(json_text(newest, "name"), "late");
    rig_destroy(rig);
}

TEST(a_revert_of_an_unknown_player_is_not_found_and_changes_nothing) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, "'type':'start'"));
    assert_outcome(client_ask(admin, "'type':'revert','players':[1,77]"), "not_found");
    assert_int_equal(metric_of(rig, "running"), 1);
    rig_destroy(rig);
}

TEST(an_admin_at_a_banned_address_is_closed_on_losing_the_role) {
    Rig *rig = rig_create(rig_defaults());
    Client *admin = rig_admin(rig);
    const cJSON *invite = client_ask(admin, "'type':'invite','role':'admin'");
    Client *deputy = rig_connect(rig, rig_address(1));
    assert_acked(client_ask(deputy, "'type':'auth','token':'%s'", json_text(invite, "token")));
    int64_t vandal = join_as(rig, rig_address(1), "k")->player;
    assert_acked(client_ask(admin, "'type':'ban','address':true,'player':%" PRId64, vandal));
    assert_int_equal(deputy->close_code, 0);
    assert_acked(client_ask(admin, "'type':'revoke','invite':1"));
    assert_int_equal(deputy->close_code, 4003);
    rig_destroy(rig);
}

TEST(a_newcomers_status_has_the_population_of_its_generation) {
    Rig *rig = rig_create(rig_unlimited());
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, "'type':'load','pattern':'2o$2o$2b2o$2b2o!'"));
    assert_acked(client_ask(admin, "'type':'speed','interval_ms':3"));
    assert_acked(client_ask(admin, "'type':'start'"));
    for (int i = 0; i < 30; i++) {
        rig_run(rig, 3 * MILLISECOND_NS);
        assert_acked(client_ask(admin, "'type':'history'"));
        const cJSON *status = client_find_last(rig_guest(rig), "status");
        assert_int_equal(json_integer(status, "population"),
                         json_integer(status, "generation") % 2 ? 6 : 8);
    }
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_is_the_same_player_after_a_reconnect),
        cmocka_unit_test(a_newcomer_gets_the_least_used_colour),
        cmocka_unit_test(the_oldest_players_are_forgotten_but_visitors_push_out_no_editor),
        cmocka_unit_test(presence_brings_only_news_and_only_to_those_who_ask),
        cmocka_unit_test(someone_active_takes_the_seat_of_someone_idle),
        cmocka_unit_test(a_kick_closes_every_connection_of_the_player_who_may_return),
        cmocka_unit_test(a_ban_follows_the_key_and_can_revert_in_the_same_act),
        cmocka_unit_test(a_second_ban_lifts_nothing_and_no_ban_shuts_out_an_admin),
        cmocka_unit_test(an_address_ban_covers_the_whole_64_but_not_an_admin),
        cmocka_unit_test(a_chat_or_a_list_does_not_pass_the_moderation_sent_before_it),
        cmocka_unit_test(a_hello_that_passes_a_waiting_edit_is_stored_all_the_same),
        cmocka_unit_test(a_revert_of_an_unknown_player_is_not_found_and_changes_nothing),
        cmocka_unit_test(an_admin_at_a_banned_address_is_closed_on_losing_the_role),
        cmocka_unit_test(a_newcomers_status_has_the_population_of_its_generation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
