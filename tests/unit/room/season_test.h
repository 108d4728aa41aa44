// What the tests of seasons have in common.
#pragma once

#include "site_test.h"

#include "system/file.h"

#include <dirent.h>
#include <sys/stat.h>

#define MINUTE_NS (60 * SECOND_NS)
#define HOUR_NS (60 * MINUTE_NS)
#define HOUR_MS (HOUR_NS / MILLISECOND_NS)

// Stops the server, and starts it again that much later.
static inline Rig *restart_after(Rig *rig, RigConfig config, int64_t downtime_ns) {
    config.start_ns = rig->now_ns + downtime_ns;
    rig_destroy(rig);
    return rig_create(config);
}

// Copies what a kill at this moment would leave of a data folder.
static inline void copy_tree(const char *from, const char *to) {
    DIR *folder = opendir(from);
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || strstr(name, "-shm") ||
            strstr(name, "-reserve"))
            continue;
        Buffer source = {0};
        Buffer target = {0};
        Buffer bytes = {0};
        buffer_printf(&source, "%s/%s", from, name);
        buffer_printf(&target, "%s/%s", to, name);
        if (entry->d_type == DT_DIR) {
            assert_int_equal(mkdir(target.data, S_IRWXU), 0);
            copy_tree(source.data, target.data);
        } else {
            assert_true(file_read(source.data, GIB, &bytes, &(Error){0}));
            FILE *file = fopen(target.data, "wb");
            assert_true(bytes.length == 0 || fwrite(bytes.data, bytes.length, 1, file) == 1);
            fclose(file);
        }
        buffer_free(&source);
        buffer_free(&target);
        buffer_free(&bytes);
    }
    closedir(folder);
}

// Each number has a place of its own.
static inline void add_block(Client *client, int number) {
    assert_acked(client_ask(client, "'type':'paste','pattern':'2o$2o!','x':%d,'y':0", number * 4));
}

static inline int64_t population_of(Client *client) {
    assert_acked(client_ask(client, "'type':'sync'"));
    return json_integer(client_ask(client, "'type':'overview'"), "population");
}

static inline const cJSON *season_of(const Client *client) {
    return field_of(status_of(client), "season");
}

static inline int64_t season_number_of(const Client *client) {
    return json_integer(season_of(client), "number");
}

// Newest first.
static inline const cJSON *seasons_of(Client *client) {
    const cJSON *ack = client_ask(client, "'type':'seasons','limit':1000");
    assert_acked(ack);
    return field_of(ack, "seasons");
}

// Returns the archive's name.
static inline const char *end_season_of(Client *owner) {
    const cJSON *ack = client_ask(owner, "'type':'end_season'");
    assert_acked(ack);
    return json_text(ack, "board");
}

static inline int64_t count_boards(Rig *rig) {
    return (int64_t)site_stats(rig->site).boards.boards;
}
