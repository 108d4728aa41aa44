// Archives: who may view them, and what bounds them.
#include "season_test.h"

#include "request_rows.h"
#include "store/backup.h"
#include "system/file.h"

static bool can_view(Client *client) {
    return strcmp(outcome_of(client_ask(client, "'type':'export'")), "ack") == 0;
}

static const char *invite(Client *owner, const char *fields) {
    return json_text(client_ask(owner, "'type':'invite',%s", fields), "token");
}

TEST(nobody_can_change_an_archive_and_anyone_who_views_it_can_copy_it) {
    RigConfig config = site_defaults();
    config.limits.request_rate = 0;
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    add_block(admin, 0);
    const char *name = end_season_of(admin);
    const char *tokens[] = {NULL, invite(admin, "'role':'operator','moderator':true"),
                            invite(admin, "'role':'owner'"), RIG_TOKEN};
    for (size_t i = 0; i < ARRAY_LENGTH(tokens); i++) {
        Client *client = visit(rig, name, tokens[i]);
        for (size_t row = 0; row < ARRAY_LENGTH(REQUESTS); row++)
            if (REQUESTS[row].role > ROLE_VIEWER &&
                strcmp(REQUESTS[row].name, "delete_board") != 0 &&
                strcmp(REQUESTS[row].name, "timelapse") != 0)
                assert_outcome(
                    client_ask(client, "'type':'%s'%s", REQUESTS[row].name, REQUESTS[row].fields),
                    "forbidden");
    }
    Client *guest = visit(rig, name, NULL);
    assert_string_equal(json_text(status_of(guest), "guests"), "viewer");
    Client *owner = visit(rig, "mine", make_board(guest, "mine", ",'copy':true"));
    add_block(owner, 1);
    assert_int_equal(population_of(owner), 8);
    assert_outcome(client_ask(guest, "'type':'create_board','name':'archive-1'"), "bad_request");
    end_site(rig, config);
}

TEST(a_private_boards_archive_lets_in_its_invites_for_as_long_as_they_hold) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    const char *token = make_board(rig_guest(rig), "club", ",'guests':'none','title':'Hidden'");
    Client *owner = visit(rig, "club", token);
    char *name = strdup(end_season_of(owner));
    char *owners = strdup(token);
    char *friends = strdup(invite(owner, "'role':'editor'"));

    rig = restart_after(rig, config, 0); // so both are asleep, and have yet to be read
    Client *outsider = visit(rig, name, NULL);
    assert_false(can_view(outsider));
    assert_null(look_up(rig_guest(rig), name));
    assert_false(has_heard(outsider, "Hidden"));
    Client *friend = visit(rig, name, friends);
    assert_true(can_view(friend));
    assert_outcome(client_ask(friend, "'type':'delete_board'"), "forbidden");

    owner = visit(rig, "club", owners);
    assert_acked(client_ask(owner, "'type':'revoke','invite':2"));
    assert_false(can_view(friend));
    assert_acked(client_ask(owner, "'type':'access','guests':'editor'"));
    assert_true(can_view(outsider) && has_heard(outsider, "Hidden"));
    assert_non_null(look_up(rig_guest(rig), name));
    assert_acked(client_ask(owner, "'type':'access','guests':'none'"));
    assert_false(can_view(outsider));

    assert_acked(client_ask(visit(rig, name, owners), "'type':'delete_board'"));
    assert_true(cJSON_IsNull(field_of(seasons_of(owner)->child, "board")));
    assert_acked(client_ask(owner, "'type':'delete_board','board':'%s'", end_season_of(owner)));
    rig_run(rig, HOUR_NS);
    assert_int_equal(count_boards(rig), 1);
    free(name);
    free(owners);
    free(friends);
    end_site(rig, config);
}

static bool stores_bytes(RigConfig config, const char *board, const void *bytes, size_t length) {
    Buffer path = {0};
    Buffer file = {0};
    buffer_printf(&path, "%s/boards/%s/" STORE_FILE_NAME, config.board.folder, board);
    assert_true(file_read(path.data, GIB, &file, &(Error){0}));
    bool found = memmem(file.data, file.length, bytes, length);
    buffer_free(&path);
    buffer_free(&file);
    return found;
}

TEST(a_ban_at_the_source_holds_at_its_archive_which_stores_no_address) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Address makers = rig_address(0x123456);
    Client *owner = visit(rig, "club", make_board(rig_connect(rig, makers), "club", ""));
    const char *name = end_season_of(owner);
    Client *bystander = visit(rig, name, NULL);
    Client *vandal = visit(rig, "club", NULL);
    Client *at_archive = visit(rig, name, NULL);
    Client *neighbour = visit_from(rig, name, rig_address(7));
    assert_acked(client_ask(vandal, "'type':'hello','key':'vandal'"));
    assert_acked(client_ask(at_archive, "'type':'hello','key':'vandal'"));
    assert_acked(client_ask(owner, "'type':'ban','player':%" PRId64, vandal->player));
    assert_acked(client_ask(owner, "'type':'ban','address':true,'player':%" PRId64,
                            visit_from(rig, "club", rig_address(7))->player));
    assert_false(can_view(at_archive) || can_view(neighbour));
    assert_true(can_view(bystander));

    for (size_t i = 0; i < rig->client_count; i++)
        client_disconnect(rig->clients[i]);
    rig_run(rig, HOUR_NS);
    assert_int_equal(site_stats(rig->site).boards.loaded, 0);
    assert_true(stores_bytes(config, "club", &makers, sizeof makers));
    assert_false(stores_bytes(config, name, &makers, sizeof makers));
    end_site(rig, config);
}

TEST(archives_never_expire_but_go_with_their_source) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    const char *token = make_board(rig_guest(rig), "club", "");
    Client *owner = visit(rig, "club", token);
    const char *name = end_season_of(owner);
    end_season_of(rig_admin(rig));
    client_disconnect(owner);
    rig_run(rig, 100 * DAY_NS);
    Client *viewer = visit(rig, name, NULL);
    assert_true(can_view(viewer));

    assert_acked(client_ask(visit(rig, "club", token), "'type':'delete_board'"));
    rig_run(rig, SECOND_NS);
    assert_int_equal(viewer->close_code, CLOSE_DELETED);
    assert_int_equal(count_boards(rig), 1);
    end_site(rig, config);
}

TEST(an_archive_whose_source_has_vanished_is_for_admins_whoever_takes_the_name) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    char *name = strdup(end_season_of(visit(rig, "club", make_board(rig_guest(rig), "club", ""))));
    config.start_ns = rig->now_ns;
    rig_destroy(rig);
    Buffer folder = {0};
    buffer_printf(&folder, "%s/boards/club", config.board.folder);
    assert_int_equal(nftw(folder.data, remove_entry, 8, FTW_DEPTH), 0);
    buffer_free(&folder);

    rig = rig_create(config);
    const char *token = make_board(rig_guest(rig), "club", "");
    Client *stranger = visit(rig, name, NULL);
    assert_outcome(client_ask(stranger, "'type':'auth','token':'%s'", token), "forbidden");
    assert_false(can_view(stranger));
    assert_acked(client_ask(visit(rig, "club", token), "'type':'delete_board'"));
    assert_true(can_view(visit(rig, name, RIG_TOKEN)));
    free(name);
    end_site(rig, config);
}

TEST(the_main_board_has_its_archives_where_there_may_be_no_other_boards) {
    RigConfig config = site_defaults();
    config.site.boards.quotas.max_boards = 1;
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    end_season_of(admin);
    make_board(admin, "club", ""); // for which that has left room
    end_season_of(admin);

    config.site.boards.quotas.max_boards = 0;
    rig = restart_after(rig, config, 0);
    end_season_of(rig_admin(rig));
    assert_null(site_find_board(rig->site, "club"));
    assert_int_equal(count_boards(rig), 3);
    for (const cJSON *each = seasons_of(rig_guest(rig))->child; each; each = each->next)
        assert_true(can_view(visit(rig, json_text(each, "board"), NULL)));
    end_site(rig, config);
}

TEST(past_its_makers_quota_a_few_seasons_wait_for_room_and_then_the_present_one_goes_on) {
    RigConfig config = site_defaults();
    config.site.boards.quotas.max_per_address = 6;
    config.site.boards.quotas.board_disk_bytes = MIB; // so that tidying is keen
    Rig *rig = rig_create(config);
    Client *maker = rig_guest(rig);
    const char *others[] = {"a", "b", "c", "d", "e"};
    for (size_t i = 0; i < ARRAY_LENGTH(others); i++)
        make_board(maker, others[i], "");
    Client *owner = visit(rig, "club", make_board(maker, "club", ""));
    int waiting = 0;
    const cJSON *reply;
    for (;; waiting++) {
        for (int i = 0; i <= waiting; i++)
            add_block(owner, i);
        if (strcmp(outcome_of(reply = client_ask(owner, "'type':'end_season'")), "ack") != 0)
            break;
        assert_null(field_of(reply, "board"));
        assert_contains(json_text(reply, "warning"), "--boards-per-address");
    }
    assert_outcome(reply, "too_large");
    assert_int_equal(waiting, 4);
    assert_acked(client_ask(owner, "'type':'configure','season_ms':3600000"));
    rig_run(rig, 3 * HOUR_NS + 10 * MINUTE_NS);
    assert_int_equal(season_number_of(owner), waiting + 1);

    Client *admin = rig_admin(rig);
    for (size_t i = 0; i < ARRAY_LENGTH(others); i++)
        assert_acked(client_ask(admin, "'type':'delete_board','board':'%s'", others[i]));
    rig_run(rig, 3 * MINUTE_NS);
    assert_int_equal(season_number_of(owner), waiting + 2);
    for (const cJSON *each = seasons_of(owner)->child; each; each = each->next)
        assert_int_equal(population_of(visit(rig, json_text(each, "board"), NULL)),
                         4 * json_integer(each, "number"));
    assert_outcome(client_ask(maker, "'type':'create_board'"), "too_large");
    end_site(rig, config);
}

TEST(a_board_keeps_its_newest_hundred_archives_even_on_a_site_that_they_fill) {
    RigConfig config = site_defaults();
    config.site.boards.quotas.max_boards = 101;
    Rig *rig = rig_create(config);
    Client *owner = visit(rig, "club", make_board(rig_guest(rig), "club", ""));
    assert_acked(client_ask(owner, "'type':'configure','season_ms':600000"));
    rig_run(rig, 1031 * MINUTE_NS);
    assert_int_equal(count_boards(rig), 101);
    assert_int_equal(cJSON_GetArraySize(seasons_of(owner)), 103);
    for (const cJSON *each = seasons_of(owner)->child; each; each = each->next)
        assert_int_equal(cJSON_IsNull(field_of(each, "board")), json_integer(each, "number") <= 3);
    const cJSON *page =
        field_of(client_ask(owner, "'type':'seasons','before':9,'limit':2"), "seasons");
    assert_int_equal(cJSON_GetArraySize(page), 2);
    assert_int_equal(json_integer(page->child, "number"), 8);
    end_site(rig, config);
}

TEST(a_backup_has_the_archives) {
    RigConfig config = site_defaults();
    RigConfig restored = site_defaults();
    Rig *rig = rig_create(config);
    Client *owner = visit(rig, "club", make_board(rig_guest(rig), "club", GLIDER));
    const char *name = end_season_of(owner);
    Buffer path = {0};
    buffer_printf(&path, "%s/" STORE_FILE_NAME, restored.board.folder);
    assert_true(store_backup(config.board.folder, path.data, &(Error){0}));
    buffer_free(&path);

    Rig *again = rig_create(restored);
    assert_int_equal(population_of(visit(again, name, NULL)), 5);
    assert_string_equal(json_text(seasons_of(visit(again, "club", NULL))->child, "board"), name);
    end_site(again, restored);
    end_site(rig, config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nobody_can_change_an_archive_and_anyone_who_views_it_can_copy_it),
        cmocka_unit_test(a_private_boards_archive_lets_in_its_invites_for_as_long_as_they_hold),
        cmocka_unit_test(a_ban_at_the_source_holds_at_its_archive_which_stores_no_address),
        cmocka_unit_test(archives_never_expire_but_go_with_their_source),
        cmocka_unit_test(an_archive_whose_source_has_vanished_is_for_admins_whoever_takes_the_name),
        cmocka_unit_test(the_main_board_has_its_archives_where_there_may_be_no_other_boards),
        cmocka_unit_test(
            past_its_makers_quota_a_few_seasons_wait_for_room_and_then_the_present_one_goes_on),
        cmocka_unit_test(a_board_keeps_its_newest_hundred_archives_even_on_a_site_that_they_fill),
        cmocka_unit_test(a_backup_has_the_archives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
