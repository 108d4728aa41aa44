// A file that holds disk space.
#include "store/reserve.h"

#include "base/memory.h"
#include "base/number.h"
#include "store/store.h"
#include "system/file.h"
#include "system/limits.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

// It grows by steps, since an allocation that fails may keep nothing.
#define STEP_BYTES ((int64_t)(64 * KIB))

struct Reserve {
    Buffer path;
    int file;
    int64_t bytes; // known to be allocated: the file of an earlier run may be sparse
};

Reserve *reserve_create(const char *folder) {
    Reserve *reserve = memory_alloc(sizeof *reserve);
    reserve->file = -1;
    if (folder)
        buffer_printf(&reserve->path, "%s/" STORE_FILE_NAME "-reserve", folder);
    return reserve;
}

void reserve_destroy(Reserve *reserve) {
    if (reserve->file >= 0)
        close(reserve->file);
    buffer_free(&reserve->path);
    free(reserve);
}

bool reserve_hold(Reserve *reserve, int64_t bytes) {
    if (!reserve->path.data)
        return true;
    if (reserve->file < 0)
        reserve->file = open(reserve->path.data, O_RDWR | O_CREAT | O_CLOEXEC, FILE_MODE_PRIVATE);
    if (reserve->file < 0)
        return false;

    bytes = (bytes + STEP_BYTES - 1) / STEP_BYTES * STEP_BYTES;
    if (lseek(reserve->file, 0, SEEK_END) > bytes && ftruncate(reserve->file, bytes) == 0)
        reserve->bytes = number_min(reserve->bytes, bytes);
    while (reserve->bytes < bytes &&
           posix_fallocate(reserve->file, reserve->bytes, STEP_BYTES) == 0)
        reserve->bytes += STEP_BYTES;
    return reserve->bytes >= bytes;
}
