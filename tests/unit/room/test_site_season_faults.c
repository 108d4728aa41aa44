// A season ends exactly once, whichever write fails and whichever one a kill comes before.
#include "season_test.h"

#include "disk.h"

typedef struct Scene {
    RigConfig config;
    const char *board; // NULL for the main one
    Rig *rig;
    Client *player;
    int64_t first_edit; // the id of the first that is sent around the end
    int edits;
    const Disk *disk;
    int writes_per_kill;
} Scene;

// Season 1 has one block of its own, and each season begins with another. It is about to end.
static Scene set_scene(const char *board) {
    Scene scene = {.config = site_defaults(), .board = board};
    scene.rig = rig_create(scene.config);
    if (board)
        make_board(rig_guest(scene.rig), board, "");
    Client *admin = scene.player = visit(scene.rig, board, RIG_TOKEN);
    add_block(admin, 0);
    assert_acked(client_ask(admin, "'type':'save','name':'start'"));
    assert_acked(client_ask(admin, "'type':'configure','season_save':'start','season_ms':600000"));
    add_block(admin, 1);
    rig_run(scene.rig, 10 * MINUTE_NS - 2 * MILLISECOND_NS);
    scene.first_edit = admin->last_id + 1;
    return scene;
}

// Each edit is one cell, at y = 9.
static void play_through_end(Scene *scene) {
    while (scene->edits < 3) {
        client_post(scene->player, "'type':'toggle','x':%d,'y':9", scene->edits++);
        rig_run(scene->rig, 2 * MILLISECOND_NS);
    }
    rig_run(scene->rig, SECOND_NS);
}

// A bit for each edit.
static unsigned find_acked(const Scene *scene) {
    unsigned acked = 0;
    for (int i = 0; i < scene->edits; i++)
        if (strcmp(outcome_of(client_find_reply(scene->player, scene->first_edit + i)), "ack") == 0)
            acked |= 1U << i;
    return acked;
}

// Returns the edits that the board has.
static unsigned check_cells(Client *viewer, int blocks) {
    assert_acked(client_ask(viewer, PAN_CELLS));
    unsigned edits = 0;
    for (int x = 0; x < 8; x++)
        edits |= (unsigned)(screen_get(&viewer->screen, (Point){x, 9}) != CELL_DEAD) << x;
    assert_int_equal(viewer->screen.population, 4 * blocks + __builtin_popcount(edits));
    return edits;
}

static size_t count_folders(const char *data) {
    Buffer path = {0};
    buffer_printf(&path, "%s/boards", data);
    DIR *boards = opendir(path.data);
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(boards));)
        count += entry->d_type == DT_DIR;
    closedir(boards);
    buffer_free(&path);
    return count - 2;
}

// Returns the edits that are in either season.
static unsigned check_ended_once(Rig *rig, RigConfig config, const char *board) {
    Client *viewer = visit(rig, board, NULL);
    rig_run(rig, 3 * MINUTE_NS);
    assert_int_equal(season_number_of(viewer), 2);
    const cJSON *seasons = seasons_of(viewer);
    assert_int_equal(cJSON_GetArraySize(seasons), 1);
    assert_int_equal(count_folders(config.board.folder), board ? 2 : 1);
    Client *at_archive = visit(rig, json_text(seasons->child, "board"), NULL);
    unsigned archived = check_cells(at_archive, 2);
    assert_int_equal(json_integer(seasons->child, "population"), at_archive->screen.population);
    unsigned present = check_cells(viewer, 1);
    assert_int_equal(archived & present, 0);
    return archived | present;
}

// Kills

static void restart_from_here(void *context) {
    const Scene *scene = context;
    if (scene->disk->writes % scene->writes_per_kill)
        return;
    RigConfig config = site_defaults();
    config.start_ns = scene->rig->now_ns;
    copy_tree(scene->config.board.folder, config.board.folder);
    Rig *rig = rig_create(config);
    assert_int_equal(find_acked(scene) & ~check_ended_once(rig, config, scene->board), 0);
    end_site(rig, config);
}

static void kill_before_writes(const char *board, int writes_per_kill) {
    Disk *disk = disk_install();
    Scene scene = set_scene(board);
    scene.disk = disk;
    scene.writes_per_kill = writes_per_kill;
    *disk = (Disk){.before_write = restart_from_here, .context = &scene};
    play_through_end(&scene);
    disk->before_write = NULL;
    assert_true(disk->writes > 50);
    assert_int_equal(check_ended_once(scene.rig, scene.config, board), 7);
    assert_in_range(json_integer(seasons_of(scene.player)->child, "population"), 9, 10);
    end_site(scene.rig, scene.config);
}

TEST(the_main_board_is_killed_before_each_write) {
    kill_before_writes(NULL, 1);
}

// It makes the same writes, but is asleep after the restart.
TEST(another_board_is_killed_before_every_fourth_write) {
    kill_before_writes("club", 4);
}

TEST(the_server_is_stopped_at_each_turn) {
    disk_install();
    for (int turns = 0, archives = 0; archives == 0; turns++) {
        assert_true(turns < 100);
        Scene scene = set_scene(NULL);
        scene.rig->now_ns += 2 * MILLISECOND_NS;
        for (int i = 0; i < turns; i++) {
            site_run_boards(scene.rig->site);
            site_work(scene.rig->site);
        }
        archives = (int)count_boards(scene.rig);
        scene.rig = restart_after(scene.rig, scene.config, 0);
        check_ended_once(scene.rig, scene.config, NULL);
        end_site(scene.rig, scene.config);
    }
}

// Failed writes

// Every other failure lasts, as on a full disk, for longer than it takes to try again.
TEST(each_write_fails_in_turn) {
    bool has_failed = true;
    for (int64_t write = 1; has_failed; write++) {
        Disk *disk = disk_install();
        Scene scene = set_scene(NULL);
        *disk = (Disk){.first_failure = write, .last_failure = write % 2 ? write : INT64_MAX};
        play_through_end(&scene);
        has_failed = disk->writes >= write;
        if (write % 2 == 0)
            rig_run(scene.rig, MINUTE_NS + SECOND_NS);
        disk_make_room(disk);
        assert_int_equal(check_ended_once(scene.rig, scene.config, NULL), find_acked(&scene));
        end_site(scene.rig, scene.config);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_main_board_is_killed_before_each_write),
        cmocka_unit_test(another_board_is_killed_before_every_fourth_write),
        cmocka_unit_test(the_server_is_stopped_at_each_turn),
        cmocka_unit_test(each_write_fails_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
