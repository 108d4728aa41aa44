// What this process may use of the machine or its container, and what it does use.
#pragma once

#include <stddef.h>

// Each is the least that the hardware, the affinity mask and the control groups allow.
int machine_cores(void);
size_t machine_memory_bytes(void);

// What a world may take unless told otherwise: half of that memory, and at most 4 GiB.
size_t machine_default_world_bytes(void);

// What the control groups allow; 0 for no limit.
typedef struct Quota {
    double cores;
    double memory_bytes;
} Quota;

// `membership` is a file like /proc/self/cgroup, and `root` a folder like /sys/fs/cgroup.
Quota machine_read_quota(const char *membership, const char *root);

// Raises the limit on open descriptors to `wanted`, or as near as is allowed, and returns it.
// A higher limit is lowered.
size_t machine_set_descriptor_limit(size_t wanted);

typedef struct ProcessUsage {
    double cpu_seconds;
    size_t resident_bytes;
    size_t open_descriptors;
    size_t max_descriptors;
} ProcessUsage;

ProcessUsage machine_process_usage(void);
