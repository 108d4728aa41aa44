// For LD_PRELOAD: makes each sync take 10 ms longer, like that of a slow disk.
#include <dlfcn.h>
#include <time.h>
#include <unistd.h>

static int sync_slowly(const char *name, int descriptor) {
    int (*real)(int);
    *(void **)&real = dlsym(RTLD_NEXT, name);
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    return real(descriptor);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int fsync(int descriptor) {
    return sync_slowly("fsync", descriptor);
}

int fdatasync(int descriptor) {
    return sync_slowly("fdatasync", descriptor);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
