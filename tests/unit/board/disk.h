// The disk under a test's stores: temporary folders, and an SQLite VFS that counts and spoils
// writes. Its syncs do nothing, which makes tests quick.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct Disk {
    int64_t writes; // so far, counting syncs
    // Those with numbers from the first to the last fail. The first write is number 1.
    int64_t first_failure, last_failure;
    bool log_is_unsynced; // SQLite's write-ahead log has been written to since it was last synced
    // Unless it is NULL, the files in this folder cannot grow past `capacity_bytes` in all.
    const char *small_folder;
    int64_t capacity_bytes;
    void (*before_write)(void *context);
    void *context;
} Disk;

// Puts it under every store that is opened from now on, and resets it.
Disk *disk_install(void);
void disk_fill(Disk *disk);
void disk_make_room(Disk *disk);

typedef struct Path {
    char text[256];
} Path;

Path folder_create(void);
Path folder_file(const Path *folder, const char *name);
// The lengths of its files, in all.
int64_t folder_bytes(const char *folder);
// What a power cut at this moment would leave: the store and its WAL, but not the WAL's index.
Path folder_copy(const Path *folder);
void folder_remove(const Path *folder);
// The path of the store in it.
Path folder_store(const Path *folder);
// Runs SQL on that store, and gives the first number of its answer, or 0.
int64_t folder_query(const Path *folder, const char *sql);
