// Making an empty store in memory, and writing it out.
#include "store/site/blank.h"

#include "base/memory.h"
#include "store/opening.h"
#include "store/store.h"
#include "store/wal.h"
#include "system/file.h"

#include <pthread.h>
#include <sqlite3.h>
#include <stdlib.h>

struct Blank {
    pthread_mutex_t mutex;
    Buffer bytes;
};

Blank *blank_create(void) {
    Blank *blank = memory_alloc(sizeof *blank);
    pthread_mutex_init(&blank->mutex, NULL);
    return blank;
}

void blank_destroy(Blank *blank) {
    pthread_mutex_destroy(&blank->mutex);
    buffer_free(&blank->bytes);
    free(blank);
}

static bool make_bytes(Buffer *bytes, Error *error) {
    Sql *sql = sql_create();
    Opening opening = {0};
    bool ok = opening_begin(&opening, sql, NULL, error);
    if (ok) {
        sqlite3_int64 length;
        void *image = memory_check(sqlite3_serialize(sql_handle(sql), "main", &length, 0));
        buffer_append(bytes, image, (size_t)length);
        sqlite3_free(image);
        wal_turn_on(bytes->data); // or it would be taken for a backup
    }
    sql_destroy(sql);
    opening_end(&opening);
    return ok;
}

bool blank_write(Blank *blank, const char *folder, Error *error) {
    pthread_mutex_lock(&blank->mutex);
    bool ok = blank->bytes.data || make_bytes(&blank->bytes, error);
    pthread_mutex_unlock(&blank->mutex);
    Buffer path = {0};
    buffer_printf(&path, "%s/" STORE_FILE_NAME, folder);
    ok = ok && file_write_private_bytes(path.data, &blank->bytes, error);
    buffer_free(&path);
    return ok;
}
