// What this process may use and does use, from Linux's /proc and control groups (v1 and v2).
#include "system/machine.h"

#include "system/file.h"
#include "system/limits.h"

#include <dirent.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MAX_KERNEL_FILE_BYTES (16 * KIB)

// The number at `index` among the words of a small file; 0 for "max", -1 or no file.
static double read_number(const char *folder, const char *name, int index) {
    Buffer path = {0};
    Buffer text = {0};
    Error ignored;
    double number = 0;
    buffer_printf(&path, "%s/%s", folder, name);
    if (file_read(path.data, MAX_KERNEL_FILE_BYTES, &text, &ignored)) {
        char *at = text.data;
        for (int i = 0; i <= index; i++)
            number = strtod(at, &at);
    }
    buffer_free(&path);
    buffer_free(&text);
    return number > 0 ? number : 0;
}

static void tighten(double *limit, double amount, double unit) {
    if (amount > 0 && unit > 0 && (*limit == 0 || amount / unit < *limit))
        *limit = amount / unit;
}

// A group is bound by every group above it. In a container only the top one may be there.
static void read_group(const char *root, const char *controllers, const char *group, Quota *quota) {
    Buffer folder = {0};
    buffer_printf(&folder, "%s/%s", root, controllers);
    size_t top = folder.length;
    buffer_append_text(&folder, group);
    for (;;) {
        const char *at = folder.data;
        tighten(&quota->cores, read_number(at, "cpu.max", 0), read_number(at, "cpu.max", 1));
        tighten(&quota->cores, read_number(at, "cpu.cfs_quota_us", 0),
                read_number(at, "cpu.cfs_period_us", 0));
        tighten(&quota->memory_bytes, read_number(at, "memory.max", 0), 1);
        tighten(&quota->memory_bytes, read_number(at, "memory.limit_in_bytes", 0), 1);
        const char *slash = strrchr(at + top, '/');
        if (!slash)
            break;
        buffer_truncate(&folder, (size_t)(slash - at));
    }
    buffer_free(&folder);
}

Quota machine_read_quota(const char *membership, const char *root) {
    Quota quota = {0};
    Buffer text = {0};
    Error ignored;
    if (!file_read(membership, MAX_KERNEL_FILE_BYTES, &text, &ignored))
        return quota;
    // Each line is ID:CONTROLLERS:GROUP, with no controllers in version 2.
    for (char *rest = text.data; rest;) {
        char *group = strsep(&rest, "\n");
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (group)
            read_group(root, controllers, group, &quota);
    }
    buffer_free(&text);
    return quota;
}

static Quota own_quota(void) {
    return machine_read_quota("/proc/self/cgroup", "/sys/fs/cgroup");
}

int machine_cores(void) {
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                    ? CPU_COUNT(&allowed)
                    : (int)sysconf(_SC_NPROCESSORS_ONLN);
    double quota = own_quota().cores;
    // Rounded down: a thread that is throttled halfway holds up all the others.
    if (quota > 0 && quota < cores)
        cores = (int)quota;
    return cores > 1 ? cores : 1;
}

size_t machine_memory_bytes(void) {
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    tighten(&bytes, own_quota().memory_bytes, 1);
    return bytes < (double)(SIZE_MAX / 2) ? (size_t)bytes : SIZE_MAX / 2;
}

size_t machine_default_world_bytes(void) {
    size_t half = machine_memory_bytes() / 2;
    return half < 4 * GIB ? half : 4 * GIB;
}

size_t machine_set_descriptor_limit(size_t wanted) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur;
}

static size_t count_descriptors(void) {
    // Since Linux 6.2 the folder's size is the count, which saves listing thousands.
    struct stat status;
    if (stat("/proc/self/fd", &status) == 0 && status.st_size > 0)
        return (size_t)status.st_size;
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return 0;
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count - 1; // the listing's own
}

ProcessUsage machine_process_usage(void) {
    struct timespec cpu = {0};
    struct rlimit limit = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    getrlimit(RLIMIT_NOFILE, &limit);
    return (ProcessUsage){
        .cpu_seconds = (double)cpu.tv_sec + (double)cpu.tv_nsec / SECOND_NS,
        .resident_bytes = (size_t)read_number("/proc/self", "statm", 1) * (size_t)getpagesize(),
        .open_descriptors = count_descriptors(),
        .max_descriptors = limit.rlim_cur,
    };
}
