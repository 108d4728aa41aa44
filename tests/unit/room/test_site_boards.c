// A board's life: how it begins, sleeps, meets its quotas and ends.
#include "site_test.h"

#include "store/sql.h"

TEST(a_copy_has_the_present_and_nothing_else) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *admin = rig_admin(rig);
    assert_acked(client_ask(admin, "'type':'hello','color':5"));
    assert_acked(client_ask(admin, "'type':'rule','rule':'B36/S23'"));
    assert_acked(client_ask(admin, "'type':'paste','pattern':'2o8b2o$2o8b2o!','x':-2,'y':3"));
    assert_acked(client_ask(admin, "'type':'step','generations':7"));
    assert_acked(client_ask(admin, "'type':'invite','role':'editor'"));
    assert_acked(client_ask(admin, "'type':'access','guests':'viewer'"));
    assert_acked(client_ask(admin, "'type':'start'"));

    Client *whole = visit(rig, "whole", make_board(admin, "whole", ",'copy':true"));
    assert_string_equal(export_of(whole), export_of(admin));
    assert_false(is_true(status_of(whole), "running"));
    assert_string_equal(json_text(status_of(whole), "guests"), "viewer");
    assert_int_equal(cJSON_GetArraySize(field_of(client_ask(whole, "'type':'invites'"), "invites")),
                     1);
    assert_int_equal(cJSON_GetArraySize(field_of(client_ask(whole, "'type':'edits'"), "edits")), 0);

    make_board(admin, "part", ",'copy':true,'x':-1,'y':0,'w':5,'h':9");
    const cJSON *overview = client_ask(visit(rig, "part", NULL), "'type':'overview'");
    assert_int_equal(json_integer(overview, "generation"), 7);
    assert_int_equal(json_integer(field_of(overview, "bounds"), "x"), -1);
    assert_int_equal(json_integer(overview, "population"), 2);
    assert_int_equal(cJSON_GetArrayItem(field_of(overview, "colors"), 5)->valueint, 2);
    end_site(rig, config);
}

TEST(a_request_that_is_refused_leaves_no_board) {
    static const char *const refusals[][2] = {
        {"bad_request", "'name':'Upper'"},
        {"bad_request", "'name':'../up'"},
        {"bad_request", "'name':''"},
        {"bad_request", "'name':'a234567890a234567890a234567890a234567890a'"},
        {"bad_request", "'copy':true" GLIDER},
        {"bad_request", "'x':0,'y':0,'w':1,'h':1"},
        {"bad_request", "'title':'two\\nlines'"},
        {"conflict", "'name':'taken'"},
        {"bad_pattern", "'pattern':'x = 1, y = 1\\n?!'"},
        {"out_of_range", "'pattern':'99o!','rule':'B3/S23:T8,8'"},
        {"too_large", "'copy':true"},
    };
    RigConfig config = site_defaults();
    config.site.boards.quotas.board_memory_bytes = 256 * KIB;
    Rig *rig = rig_create(config);
    assert_acked(client_ask(rig_admin(rig), "'type':'fill','x':0,'y':0,'w':1500,'h':1500"));
    Client *guest = rig_guest(rig);
    make_board(guest, "taken", "");
    for (size_t i = 0; i < ARRAY_LENGTH(refusals); i++)
        assert_outcome(client_ask(guest, "'type':'create_board',%s", refusals[i][1]),
                       refusals[i][0]);
    int64_t first = client_post(guest, "'type':'create_board','name':'twice'");
    assert_outcome(client_ask(guest, "'type':'create_board','name':'twice'"), "conflict");
    rig_run(rig, MILLISECOND_NS);
    assert_acked(client_find_reply(guest, first));
    assert_int_equal(metric_of(rig, "boards"), 2);
    end_site(rig, config);
}

TEST(creating_has_a_rate_a_limit_for_each_address_and_one_for_the_site) {
    RigConfig config = site_defaults();
    config.site.boards.quotas.max_per_address = 2;
    config.site.boards.quotas.max_boards = 4;
    Rig *rig = rig_create(config);
    Client *guest = rig_connect(rig, rig_address(1));
    make_board(guest, "one", "");
    make_board(guest, "two", "");
    rig_destroy(rig);
    rig = rig_create(config);
    guest = rig_connect(rig, rig_address(1));
    Client *admin = rig_admin(rig);
    assert_false(is_true(client_ask(guest, "'type':'boards'"), "may_create"));
    assert_outcome(client_ask(guest, "'type':'create_board'"), "too_large");
    assert_acked(client_ask(admin, "'type':'delete_board','board':'two'"));
    limiter_charge(rig->limiter, METER_BOARDS, (Payer){rig_address(1), NULL}, CREATION_RATE.burst);
    const cJSON *refusal = client_ask(guest, "'type':'create_board'");
    assert_outcome(refusal, "rate_limited");
    rig_run(rig, json_integer(refusal, "retry_ms") * MILLISECOND_NS);
    make_board(guest, "two", "");
    make_board(admin, "three", "");
    make_board(admin, "four", "");
    assert_non_null(
        strstr(json_text(client_ask(admin, "'type':'create_board'"), "message"), "full"));
    end_site(rig, config);
}

TEST(a_board_runs_on_for_a_while_then_sleeps_and_carries_on_when_someone_comes) {
    RigConfig config = site_defaults();
    config.site.boards.idle_ms = 5000;
    Rig *rig = rig_create(config);
    Client *lister = rig_guest(rig);
    Client *owner = visit(rig, "ship", make_board(lister, "ship", ",'title':'Ship'" GLIDER));
    assert_acked(client_ask(owner, "'type':'start'"));
    client_disconnect(owner);
    for (int seconds = 1; seconds <= 8; seconds++) {
        rig_run(rig, SECOND_NS);
        const cJSON *picture = field_of(look_up(lister, "ship"), "picture");
        assert_in_range(json_integer(picture, "generation"), 4 * seconds - 4, 4 * seconds);
    }
    rig_run(rig, 60 * SECOND_NS);
    const cJSON *asleep = look_up(lister, "ship");
    assert_true(is_true(asleep, "running") && !is_true(asleep, "loaded"));
    assert_int_equal(json_integer(asleep, "generation"), 4 * (8 + 5));
    assert_int_equal(json_integer(field_of(asleep, "picture"), "generation"), 4 * (8 + 5));
    assert_true(cJSON_GetArraySize(field_of(field_of(asleep, "picture"), "chunks")) > 0);
    assert_int_equal(metric_of(rig, "boards_loaded"), 0);

    // What it sends before the board has woken is not lost.
    rig->board = "ship";
    Client *early = rig_guest(rig);
    assert_acked(client_ask(early, PAN_CELLS));
    assert_string_equal(json_text(status_of(early), "title"), "Ship");
    rig_run(rig, SECOND_NS);
    assert_int_equal(early->screen.generation, 4 * (8 + 5 + 1));
    end_site(rig, config);
}

TEST(an_idle_board_gives_way_when_no_more_can_be_awake) {
    RigConfig config = site_defaults();
    config.site.max_loaded = 1;
    Rig *rig = rig_create(config);
    Client *first = visit(rig, "first", make_board(rig_guest(rig), "first", GLIDER));
    make_board(first, "second", "");
    assert_int_equal(visit(rig, "second", NULL)->close_code, 1013);
    begin_endless_step(first);
    client_disconnect(first);
    assert_acked(client_ask(visit(rig, "second", NULL), "'type':'sync'"));
    assert_int_equal(limiter_total(rig->limiter, GAUGE_QUEUED_BYTES), 0);
    end_site(rig, config);
}

TEST(deleting_closes_everyone_and_frees_the_name_at_once) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *maker = rig_guest(rig);
    const char *token = make_board(maker, "club", GLIDER);
    Client *owner = visit(rig, "club", token);
    Client *stalled = visit(rig, "club", NULL);
    stalled->stalled = true;
    assert_acked(client_ask(owner, "'type':'delete_board'"));
    assert_int_equal(owner->close_code, 4004);
    make_board(maker, "club", "");
    Client *next = visit(rig, "club", NULL);
    assert_outcome(client_ask(next, "'type':'auth','token':'%s'", token), "forbidden");
    assert_acked(client_ask(next, "'type':'toggle','x':0,'y':0"));
    rig_run(rig, 10 * SECOND_NS);
    assert_null(stalled->connection);
    rig_destroy(rig);
    rig = rig_create(config);
    assert_int_equal(json_integer(look_up(rig_guest(rig), "club"), "population"), 1);
    end_site(rig, config);
}

TEST(only_boards_with_no_cells_of_their_own_expire_by_default) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *maker = rig_guest(rig);
    make_board(maker, "untouched", "");
    make_board(maker, "visited", "");
    Client *watcher = visit(rig, "seeded", make_board(maker, "seeded", ",'pattern':'2o!'"));
    assert_acked(client_ask(watcher, "'type':'step'")); // which leaves its cells only in its past
    client_disconnect(watcher);
    Client *editor = visit(rig, "edited", make_board(maker, "edited", ""));
    Client *teacher = visit(rig, "lesson", make_board(maker, "lesson", GLIDER));
    assert_acked(client_ask(editor, "'type':'toggle','x':0,'y':0"));
    assert_acked(client_ask(teacher, "'type':'describe_board','template':true"));
    const char *copy = json_text(client_ask(teacher, "'type':'take_copy','key':'k'"), "board");
    client_disconnect(editor);
    client_disconnect(teacher);
    rig_run(rig, 29 * DAY_NS);
    client_disconnect(visit(rig, "visited", NULL));
    rig_run(rig, 2 * DAY_NS);
    assert_true(!look_up(maker, "untouched") && look_up(maker, "visited"));
    rig_run(rig, 30 * DAY_NS);
    assert_true(!look_up(maker, "visited") && look_up(maker, "edited") && look_up(maker, "lesson"));
    assert_true(look_up(maker, "seeded") && !look_up(maker, copy));
    end_site(rig, config);
}

TEST(a_board_that_outgrows_its_memory_or_the_sites_stops_alone) {
    RigConfig config = site_defaults();
    config.site.boards.quotas.board_memory_bytes = MIB;
    config.site.boards.quotas.site_memory_bytes = 2 * MIB;
    config.site.boards.quotas.max_per_address = 0;
    Rig *rig = rig_create(config);
    Client *maker = rig_guest(rig);
    Client *calm = visit(rig, "calm", make_board(maker, "calm", ",'pattern':'3o!'"));
    Client *first = visit(rig, "first", make_board(maker, "first", EXPLOSION));
    Client *second = visit(rig, "second", make_board(maker, "second", EXPLOSION));
    assert_acked(client_ask(calm, "'type':'start'"));
    run_until_stopped(first);
    run_until_stopped(second);
    assert_non_null(strstr(json_text(status_of(first), "reason"), "1.0 MiB"));
    assert_non_null(strstr(json_text(status_of(second), "reason"), "--site-memory"));
    assert_true(json_integer(status_of(second), "generation") <
                json_integer(status_of(first), "generation"));
    assert_outcome(client_ask(second, "'type':'start'"), "too_large");
    rig_run(rig, SECOND_NS);
    assert_true(is_true(status_of(calm), "running"));
    assert_acked(client_ask(first, "'type':'clear'"));
    assert_acked(client_ask(second, "'type':'step'"));
    end_site(rig, config);
}

TEST(saves_count_against_a_boards_disk_and_deleting_them_frees_it) {
    RigConfig config = site_defaults();
    config.limits = (LimiterConfig){0};
    config.site.boards.quotas.board_disk_bytes = 3 * MIB / 2;
    Rig *rig = rig_create(config);
    Client *owner = visit(rig, "hoard", make_board(rig_guest(rig), "hoard", ""));
    assert_acked(client_ask(owner, "'type':'speed','interval_ms':60000"));
    assert_acked(client_ask(owner, "'type':'start'"));
    assert_outcome(save_until_refused(owner), "too_large");
    // An edit that is still allowed is no sign that the board can run again.
    assert_acked(client_ask(owner, "'type':'erase','x':0,'y':0,'w':9,'h':9"));
    assert_non_null(strstr(json_text(status_of(owner), "reason"), "--board-disk"));
    const cJSON *save;
    const cJSON *saves = field_of(client_ask(owner, "'type':'saves'"), "saves");
    cJSON_ArrayForEach(save, saves) assert_acked(
        client_ask(owner, "'type':'delete_save','name':'%s'", json_text(save, "name")));
    rig_run(rig, SECOND_NS);
    assert_acked(client_ask(owner, "'type':'start'"));
    end_site(rig, config);
}

TEST(when_the_sites_disk_is_full_only_large_boards_are_held_and_none_is_created) {
    RigConfig config = site_defaults();
    config.limits = (LimiterConfig){0};
    config.site.boards.quotas.site_disk_bytes = 3 * MIB / 2;
    config.site.boards.quotas.max_boards = 3;
    config.site.boards.quotas.max_per_address = 0;
    Rig *rig = rig_create(config);
    Client *maker = rig_guest(rig);
    Client *small = visit(rig, "small", make_board(maker, "small", ""));
    Client *owner = visit(rig, "hoard", make_board(maker, "hoard", ""));
    assert_non_null(strstr(json_text(save_until_refused(owner), "message"), "--site-disk"));
    assert_acked(client_ask(small, "'type':'toggle','x':0,'y':0"));
    assert_outcome(client_ask(maker, "'type':'create_board'"), "too_large");
    assert_acked(client_ask(owner, "'type':'delete_board'"));
    rig_run(rig, 2 * SECOND_NS);
    make_board(maker, "next", "");
    end_site(rig, config);
}

TEST(a_list_is_sorted_paged_and_charged) {
    RigConfig config = site_defaults();
    Rig *rig = rig_create(config);
    Client *guest = rig_guest(rig);
    make_board(guest, "b", ",'listed':true" GLIDER);
    make_board(guest, "c", ",'listed':true,'pattern':'9o!'");
    make_board(guest, "a", ",'listed':true");
    visit(rig, "b", NULL);
    static const char *const firsts[][2] = {
        {"'sort':'online'", "b"},  {"'sort':'population'", "c"},      {"'sort':'name'", "a"},
        {"'sort':'created'", "a"}, {"'sort':'name','offset':2", "c"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(firsts); i++) {
        const cJSON *ack = client_ask(guest, "'type':'boards','limit':1,%s", firsts[i][0]);
        assert_int_equal(json_integer(ack, "total"), 3);
        assert_int_equal(cJSON_GetArraySize(field_of(ack, "boards")), 1);
        assert_string_equal(json_text(field_of(ack, "boards")->child, "name"), firsts[i][1]);
    }
    assert_null(field_of(client_ask(guest, "'type':'boards','offset':9"), "boards")->child);
    Client *spent = rig_connect(rig, rig_address(1));
    limiter_charge(rig->limiter, METER_READING, (Payer){rig_address(1), NULL},
                   ADDRESS_RATE_FACTOR * READING_BURST - 2);
    client_send(spent, "'type':'boards'");
    assert_outcome(client_ask(spent, "'type':'boards'"), "rate_limited");
    assert_int_equal(visit_from(rig, "a", rig_address(1))->close_code, 1013);
    end_site(rig, config);
}

static int64_t checkpointed_seq(RigConfig config, const char *name) {
    Buffer path = {0};
    buffer_printf(&path, "%s/boards/%s/board.sqlite", config.board.folder, name);
    Sql *sql = sql_create();
    sql_connect(sql, path.data, SQL_IMMUTABLE);
    int64_t seq = sql_number(sql, "SELECT max(seq) FROM checkpoints", NULL);
    sql_destroy(sql);
    buffer_free(&path);
    return seq;
}

TEST(a_board_with_much_to_replay_makes_a_checkpoint_as_it_goes_to_sleep) {
    RigConfig config = site_defaults();
    config.limits = (LimiterConfig){0};
    Rig *rig = rig_create(config);
    const char *token = make_board(rig_guest(rig), "club", "");
    int64_t seq = 1;
    for (int edits = 1; edits <= 5001; edits += 5000) {
        Client *owner = visit(rig, "club", token);
        for (int i = 0; i < edits; i++)
            client_send(owner, "'type':'toggle','x':%d,'y':0", i + edits);
        seq = json_integer(client_ask(owner, "'type':'sync'"), "seq");
        client_disconnect(owner);
        rig_run(rig, DAY_NS);
        assert_int_equal(checkpointed_seq(config, "club"), edits == 1 ? 1 : seq);
    }
    assert_int_equal(json_integer(status_of(visit(rig, "club", NULL)), "population"), seq - 1);
    end_site(rig, config);
}

// Returns the generation at which a new board stops for lack of memory.
static int64_t explode(Client *maker, const char *name, Client **owner) {
    *owner = visit(maker->rig, name, make_board(maker, name, EXPLOSION));
    run_until_stopped(*owner);
    assert_false(is_true(status_of(*owner), "running"));
    return json_integer(status_of(*owner), "generation");
}

TEST(long_steps_claim_no_more_memory_than_their_worlds_take) {
    RigConfig config = site_defaults();
    config.site.boards.quotas.board_memory_bytes = 2 * MIB;
    config.site.boards.quotas.site_memory_bytes = 2 * MIB;
    config.site.boards.quotas.max_per_address = 0;
    Rig *rig = rig_create(config);
    Client *maker = rig_guest(rig);
    Client *owner = visit(rig, "other", make_board(maker, "other", ""));
    Client *stepper = visit(rig, "long", make_board(maker, "long", ""));
    begin_endless_step(stepper);
    assert_acked(client_ask(stepper, "'type':'overview'")); // which passes it once it is long
    assert_acked(client_ask(owner, "'type':'fill','x':0,'y':0,'w':400,'h':400"));
    end_site(rig, config);
}

TEST(the_boards_of_one_address_get_a_quarter_of_the_sites_memory) {
    RigConfig config = site_defaults();
    config.site.boards.quotas.board_memory_bytes = MIB;
    config.site.boards.quotas.site_memory_bytes = 8 * MIB;
    Rig *rig = rig_create(config);
    Client *hog = rig_guest(rig);
    Client *first, *second, *other;
    int64_t full = explode(hog, "first", &first);
    client_disconnect(first);
    rig_run(rig, DAY_NS);
    assert_int_equal(explode(hog, "second", &second), full);
    assert_true(explode(hog, "third", &other) < full);
    assert_int_equal(explode(rig_guest(rig), "strangers", &other), full);

    // Nor can it pass that by waking them, and only its own give way.
    client_disconnect(other);
    assert_int_equal(visit(rig, "first", NULL)->close_code, 1013);
    client_disconnect(second);
    assert_acked(client_ask(visit(rig, "first", NULL), "'type':'sync'"));
    assert_true(is_true(look_up(hog, "strangers"), "loaded"));
    end_site(rig, config);
}

TEST(the_boards_of_one_address_get_a_quarter_of_the_sites_disk) {
    RigConfig config = site_defaults();
    config.limits = (LimiterConfig){0};
    config.site.boards.quotas.site_disk_bytes = 6 * MIB;
    Rig *rig = rig_create(config);
    Client *hog = rig_guest(rig);
    Client *owner = visit(rig, "hoard", make_board(hog, "hoard", ""));
    assert_non_null(strstr(json_text(save_until_refused(owner), "message"), "site's disk space"));
    assert_outcome(client_ask(hog, "'type':'create_board'"), "too_large");
    assert_true(has_heard(hog, "address has made"));
    Client *stranger = visit(rig, "other", make_board(rig_guest(rig), "other", ""));
    assert_acked(client_ask(stranger, "'type':'toggle','x':0,'y':0"));
    end_site(rig, config);
}

TEST(that_checkpoint_is_made_whatever_stage_a_task_was_cancelled_at) {
    RigConfig config = site_defaults();
    config.limits = (LimiterConfig){0};
    Rig *rig = rig_create(config);
    make_board(rig_guest(rig), "club", "");
    for (int turns = 1; turns <= 4; turns++) {
        Client *admin = visit(rig, "club", RIG_TOKEN);
        for (int i = 0; i < 5000; i++)
            client_send(admin, "'type':'toggle','x':%d,'y':%d", i, turns);
        int64_t seq = json_integer(client_ask(admin, "'type':'sync'"), "seq");
        client_send(admin, "'type':'save','name':'s%d'", turns);
        for (int i = 0; i < turns; i++)
            site_run_boards(rig->site);
        rig_destroy(rig);
        assert_int_equal(checkpointed_seq(config, "club"), seq);
        rig = rig_create(config);
    }
    end_site(rig, config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_copy_has_the_present_and_nothing_else),
        cmocka_unit_test(a_request_that_is_refused_leaves_no_board),
        cmocka_unit_test(creating_has_a_rate_a_limit_for_each_address_and_one_for_the_site),
        cmocka_unit_test(a_board_runs_on_for_a_while_then_sleeps_and_carries_on_when_someone_comes),
        cmocka_unit_test(an_idle_board_gives_way_when_no_more_can_be_awake),
        cmocka_unit_test(deleting_closes_everyone_and_frees_the_name_at_once),
        cmocka_unit_test(only_boards_with_no_cells_of_their_own_expire_by_default),
        cmocka_unit_test(a_board_that_outgrows_its_memory_or_the_sites_stops_alone),
        cmocka_unit_test(saves_count_against_a_boards_disk_and_deleting_them_frees_it),
        cmocka_unit_test(
            when_the_sites_disk_is_full_only_large_boards_are_held_and_none_is_created),
        cmocka_unit_test(a_list_is_sorted_paged_and_charged),
        cmocka_unit_test(a_board_with_much_to_replay_makes_a_checkpoint_as_it_goes_to_sleep),
        cmocka_unit_test(long_steps_claim_no_more_memory_than_their_worlds_take),
        cmocka_unit_test(the_boards_of_one_address_get_a_quarter_of_the_sites_memory),
        cmocka_unit_test(the_boards_of_one_address_get_a_quarter_of_the_sites_disk),
        cmocka_unit_test(that_checkpoint_is_made_whatever_stage_a_task_was_cancelled_at),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
