// A public board is left alone for a month of fake time, with players, vandals, breeders, a
// moderator, restarts and kills. LIFEBOARD_FULL_MONTH=1 runs it at the usual tick, with a crowd.
#include "season_test.h"

#include "base/random.h"
#include "disk.h"

#include <malloc.h>
#include <sqlite3.h>

enum {
    DAYS = 31,
    WEEKS = DAYS / 7,
    REGULARS = 100,
    FIRST_VANDAL = 100000,
    MAX_CROWD = 8,
};

#define WEEK_NS (7 * DAY_NS)
#define GARDEN "'x':0,'y':0,'w':64,'h':64"
#define WORK_NS (20 * MILLISECOND_NS / 1000)

static const char GUN[] = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$"
                          "2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!";
// A glider, a spaceship, an acorn and a block.
static const char *const TOYS[] = {"bo$2bo$3o!", "bo2bo$o$o3bo$4o!", "bo$3bo$2o2b3o!", "2o$2o!",
                                   GUN};
// A switch engine, and Max, which fills the plane.
static const char *const BREEDERS[] = {
    "6bo$4bob2o$4bobo$4bo$2bo$obo!",
    "18bo$17b3o$12b3o4b2o$11bo2b3o2bob2o$10bo3bobo2bobo$10bo4bobobobob2o$12bo4bobo3b2o$4o5bob"
    "o4bo3bob3o$o3b2obob3ob2o9b2o$o5b2o5bo$bo2b2obo2bo2bob2o$7bobobobobobo5b4o$bo2b2obo2bo2bo"
    "2b2obob2o3bo$o5b2o3bobobo3b2o5bo$o3b2obob2o2bo2bo2bob2o2bo$4o5bobobobobobo$10b2obo2bo2bo"
    "b2o2bo$13bo5b2o5bo$b2o9b2ob3obob2o3bo$2b3obo3bo4bobo5b4o$2b2o3bobo4bo$2b2obobobobo4bo$5b"
    "obo2bobo3bo$4b2obo2b3o2bo$6b2o4b3o$7b3o$8bo!"};

typedef struct Size {
    int interval_ms;
    int64_t round_ns; // from one crowd to the next
    int crowd;
} Size;

// The most of each, over a week.
typedef struct Peaks {
    int64_t world_bytes, cache_bytes, heap_bytes; // the last is all but SQLite's
    int64_t store_bytes, folder_bytes;            // and this is with the WAL and the reserve
    int64_t population;
} Peaks;

typedef struct Month {
    Size size;
    RigConfig config;
    Rig *rig;
    Random random;
    char moderator[TOKEN_SIZE];
    int strangers, vandals;

    int64_t began_ns;
    int64_t counted_ns, counted_ticks; // when the ticks were last counted, and how many
    int64_t up_ns, ticks;
    int64_t marked_season;
    int edits, refusals, breeders, reverts, restarts;
    Peaks peaks[WEEKS + 1];
} Month;

static int pick(Month *month, int count) {
    return (int)random_between(&month->random, 0, count - 1);
}

static RoomStats stats_of(const Month *month) {
    return room_stats(month->rig->room);
}

static Client *sign_in(Month *month, const char *token) {
    Client *client = rig_connect(month->rig, rig_address(1));
    assert_acked(client_ask(client, "'type':'auth','token':'%s'", token));
    return client;
}

static Client *come(Month *month, int person, int address) {
    Client *client = rig_connect(month->rig, rig_address(1000 + address));
    assert_acked(client_ask(client, "'type':'hello','key':'key %d'", person));
    return client;
}

// A guest may be refused for the rules of the board, but never because it is in trouble.
static void count_outcome(Month *month, const cJSON *reply) {
    const char *outcome = outcome_of(reply);
    if (!strstr("ack rate_limited too_large forbidden out_of_range", outcome) ||
        (strcmp(outcome, "too_large") == 0 && strstr(json_text(reply, "message"), "memory")))
        fail_msg("%s", cJSON_PrintUnformatted(reply));
    month->edits += strcmp(outcome, "ack") == 0;
    month->refusals += strcmp(outcome, "ack") != 0;
}

static void paste(Month *month, Client *client, const char *pattern) {
    int x = pick(month, 1000) - 500;
    int y = pick(month, 1000) - 500;
    count_outcome(month,
                  client_ask(client, "'type':'paste','x':%d,'y':%d,'pattern':'%s'", x, y, pattern));
}

// People

// Each new player and ban takes memory until its limit, which would hide a leak or pass for one. So
// from the third season on, only those come who have been here before.
static bool has_newcomers(const Month *month) {
    return stats_of(month).status->season.number < 3;
}

static int pick_stranger(Month *month) {
    return REGULARS +
           (has_newcomers(month) ? month->strangers++ : pick(month, month->strangers + 1));
}

static void play(Month *month) {
    Client *crowd[MAX_CROWD];
    for (int i = 0; i < month->size.crowd; i++) {
        int person = pick(month, 20) ? pick(month, REGULARS) : pick_stranger(month);
        crowd[i] = come(month, person, person);
        assert_acked(client_ask(crowd[i], PAN_PACKED));
    }
    for (int turn = 0; turn < 3; turn++) {
        for (int i = 0; i < month->size.crowd; i++)
            paste(month, crowd[i], TOYS[pick(month, ARRAY_LENGTH(TOYS))]);
        rig_run(month->rig, 3 * SECOND_NS);
    }
    assert_acked(client_ask(crowd[0], "'type':'chat','text':'look at that'"));
    assert_acked(client_ask(crowd[0], "'type':'overview'"));
    for (int i = 0; i < month->size.crowd; i++)
        client_destroy(crowd[i]);
}

static void breed(Month *month) {
    int person = pick(month, REGULARS);
    Client *breeder = come(month, person, person);
    int edits = month->edits;
    paste(month, breeder, BREEDERS[pick(month, ARRAY_LENGTH(BREEDERS))]);
    month->breeders += month->edits - edits;
    client_destroy(breeder);
}

static void vandalize(Month *month) {
    int person = FIRST_VANDAL + month->vandals;
    Client *vandal = come(month, person, person);
    int edits = month->edits;
    assert_outcome(client_ask(vandal, "'type':'erase'," GARDEN), "forbidden");
    count_outcome(month, client_ask(vandal, "'type':'erase','x':-500,'y':-500,'w':1000,'h':490"));
    for (int i = 0; i < 8; i++)
        count_outcome(month, client_ask(vandal, "'type':'fill','x':%d,'y':100,'w':30,'h':30",
                                        pick(month, 900) - 450));
    assert_acked(client_ask(vandal, "'type':'chat','text':'something vile'"));
    rig_run(month->rig, MINUTE_NS);

    Client *moderator = sign_in(month, month->moderator);
    assert_acked(client_ask(moderator, "'type':'remove_chat','player':%" PRId64, vandal->player));
    assert_acked(client_ask(
        moderator, "'type':'ban','address':true,'revert':true,'player':%" PRId64, vandal->player));
    assert_int_equal(vandal->close_code, CLOSE_BANNED);
    month->reverts += month->edits > edits;
    if (has_newcomers(month))
        month->vandals++;
    else
        assert_acked(client_ask(moderator, "'type':'unban','player':%" PRId64, vandal->player));
    client_destroy(moderator);
    client_destroy(vandal);
}

// The garden of season n has n blocks, besides the one that every season begins with.
static void mark_season(Month *month) {
    int64_t season = stats_of(month).status->season.number;
    if (season == month->marked_season)
        return;
    Client *admin = sign_in(month, RIG_TOKEN);
    for (int i = 1; i <= season; i++)
        add_block(admin, i);
    month->marked_season = season;
    client_destroy(admin);
}

// Measures

static void raise_to(int64_t *peak, int64_t value) {
    *peak = number_max(*peak, value);
}

// A new season starts the tick afresh, which may cost it one.
static void check_tick(Month *month) {
    Client *viewer = rig_connect(month->rig, rig_address(2));
    assert_acked(client_ask(viewer, "'type':'sync'"));
    client_destroy(viewer);
    RoomStats stats = stats_of(month);
    assert_true(stats.status->running);
    assert_string_equal(stats.status->storage_error, "");
    int64_t passed_ns = month->rig->now_ns - month->counted_ns;
    int64_t ticks = stats.board.ticks - month->counted_ticks;
    assert_true(ticks >= passed_ns / (month->size.interval_ms * MILLISECOND_NS) - 1);
    month->up_ns += passed_ns;
    month->ticks += ticks;
    month->counted_ns = month->rig->now_ns;
    month->counted_ticks = stats.board.ticks;
}

static void measure(Month *month) {
    RoomStats stats = stats_of(month);
    Peaks *peaks = &month->peaks[stats.status->season.number - 1];
    rewind(month->rig->log); // which is in memory here
    struct mallinfo2 heap = mallinfo2();
    raise_to(&peaks->world_bytes, (int64_t)stats.board.world_bytes);
    raise_to(&peaks->cache_bytes, sqlite3_memory_used());
    raise_to(&peaks->heap_bytes, (int64_t)(heap.uordblks + heap.hblkhd) - sqlite3_memory_used());
    Path folder;
    struct stat file;
    snprintf(folder.text, sizeof folder.text, "%s", month->config.board.folder);
    assert_int_equal(stat(folder_store(&folder).text, &file), 0);
    raise_to(&peaks->store_bytes, file.st_size);
    raise_to(&peaks->folder_bytes, folder_bytes(month->config.board.folder));
    raise_to(&peaks->population, stats.status->population);
}

// The server

static void restart(Month *month, bool is_killed, int64_t downtime_ns) {
    check_tick(month);
    if (is_killed) {
        RigConfig killed = month->config;
        month->config.board.folder = site_defaults().board.folder;
        month->config.start_ns = month->rig->now_ns + downtime_ns;
        copy_tree(killed.board.folder, month->config.board.folder);
        end_site(month->rig, killed);
        month->rig = rig_create(month->config);
    } else {
        month->rig = restart_after(month->rig, month->config, downtime_ns);
    }
    month->counted_ns = month->rig->now_ns;
    month->counted_ticks = stats_of(month).board.ticks;
    month->restarts++;
}

static void kill_as_season_ends(Month *month) {
    int64_t season = stats_of(month).status->season.number;
    rig_run(month->rig, month->began_ns + season * WEEK_NS - SECOND_NS - month->rig->now_ns);
    while (stats_of(month).status->season.number == season)
        rig_run(month->rig, 0);
    restart(month, true, SECOND_NS);
}

// The last two weeks and more are one life, so that a leak would show.
static void consider_restart(Month *month, int64_t since_ns) {
    int64_t round_ns = month->size.round_ns;
    if (since_ns == WEEK_NS - round_ns)
        restart(month, false, 2 * round_ns);
    else if (since_ns == 2 * WEEK_NS - round_ns)
        kill_as_season_ends(month);
    else if (since_ns < 2 * WEEK_NS && since_ns % DAY_NS == DAY_NS / 2)
        restart(month, pick(month, 2), SECOND_NS);
}

static void open_to_the_public(Month *month) {
    month->config = site_defaults();
    month->config.board.preset = PRESET_PUBLIC;
    month->config.board.interval_ms = month->size.interval_ms;
    month->config.board.start = true;
    month->config.work_ns = WORK_NS; // or nothing would be worth a checkpoint
    month->rig = rig_create(month->config);
    month->began_ns = month->counted_ns = month->rig->now_ns;
    Client *admin = sign_in(month, RIG_TOKEN);
    assert_acked(client_ask(admin, "'type':'lock','wall':true," GARDEN));
    add_block(admin, 0);
    assert_acked(client_ask(admin, "'type':'save','name':'opening'"));
    assert_acked(client_ask(admin, "'type':'configure','season_save':'opening'"));
    const cJSON *invite = client_ask(admin, "'type':'invite','role':'viewer','moderator':true");
    snprintf(month->moderator, sizeof month->moderator, "%s", json_text(invite, "token"));
    client_destroy(admin);
}

// The verdict

static void check_archives(Month *month) {
    const cJSON *seasons = seasons_of(rig_guest(month->rig));
    assert_int_equal(cJSON_GetArraySize(seasons), WEEKS);
    assert_int_equal(count_boards(month->rig), WEEKS);
    int64_t number = WEEKS;
    for (const cJSON *each = seasons->child; each; each = each->next, number--) {
        assert_int_equal(json_integer(each, "number"), number);
        Client *viewer = visit(month->rig, json_text(each, "board"), NULL);
        const cJSON *overview = client_ask(viewer, "'type':'overview'");
        assert_true(cJSON_Compare(field_of(overview, "colors"), field_of(each, "standings"), true));
        assert_true(json_integer(each, "generation") * month->size.interval_ms >
                    WEEK_NS / MILLISECOND_NS * 9 / 10);
        assert_int_equal(json_integer(client_ask(viewer, "'type':'census'," GARDEN), "population"),
                         4 * (number + 1));
    }
}

static void report(const Month *month) {
    print_message("%" PRId64 " ticks of %" PRId64 " due; %d edits, %d refused; %d breeders; "
                  "%d vandals reverted; %d restarts; %zu KiB of archives\n",
                  month->ticks, month->up_ns / MILLISECOND_NS / month->size.interval_ms,
                  month->edits, month->refusals, month->breeders, month->reverts, month->restarts,
                  site_stats(month->rig->site).boards.store_bytes / KIB);
    for (const Peaks *week = month->peaks; week <= month->peaks + WEEKS; week++)
        print_message("season %td, at most: %" PRId64 " cells; in KiB: world %" PRId64
                      ", SQLite %" PRId64 ", other heap %" PRId64 ", store %" PRId64
                      ", folder %" PRId64 "\n",
                      week - month->peaks + 1, week->population, week->world_bytes >> 10,
                      week->cache_bytes >> 10, week->heap_bytes >> 10, week->store_bytes >> 10,
                      week->folder_bytes >> 10);
}

// The store has two seasons' history from the second on, and the server is one life from the third.
static void check_levels(const Month *month) {
    const Peaks *second = &month->peaks[1];
    const Peaks *third = &month->peaks[2];
    for (const Peaks *later = third; later <= month->peaks + WEEKS; later++) {
        assert_true(later->store_bytes <= second->store_bytes * 5 / 4);
        assert_true(later->heap_bytes <= third->heap_bytes * 5 / 4);
        assert_true(later->world_bytes <= second->world_bytes * 5 / 4);
    }
}

TEST(the_tick_never_stops_memory_and_disk_level_off_and_every_season_is_archived) {
    Month month = {.size = getenv("LIFEBOARD_FULL_MONTH") ? (Size){250, 10 * MINUTE_NS, MAX_CROWD}
                                                          : (Size){60000, 3 * HOUR_NS, 2}};
    disk_install();
    open_to_the_public(&month);
    int64_t round_ns = month.size.round_ns;
    for (int64_t round = 1; round * round_ns <= DAYS * DAY_NS; round++) {
        int64_t wait_ns = month.began_ns + round * round_ns + SECOND_NS - month.rig->now_ns;
        if (wait_ns < 0) // the server was down
            continue;
        rig_run(month.rig, wait_ns);
        mark_season(&month);
        play(&month);
        if (round % 8 == 1)
            breed(&month);
        if (round % 8 == 5)
            vandalize(&month);
        check_tick(&month);
        measure(&month);
        consider_restart(&month, round * round_ns);
    }
    report(&month);
    assert_true(month.breeders > DAYS / 2 && month.reverts > DAYS / 2);
    check_archives(&month);
    check_levels(&month);
    end_site(month.rig, month.config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            the_tick_never_stops_memory_and_disk_level_off_and_every_season_is_archived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
