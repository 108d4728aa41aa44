// The members are an array in the order of their ids. One who leaves is a gap until there are many.
#include "room/members.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct MemberSlot {
    int64_t id;
    Member *member; // NULL in a gap
} MemberSlot;

struct Members {
    MemberSlot *slots;
    size_t count, capacity;
    size_t gaps;
    int64_t last_id;
};

Members *members_create(void) {
    return memory_alloc(sizeof(Members));
}

void members_destroy(Members *members) {
    free(members->slots);
    free(members);
}

int64_t members_take_id(Members *members) {
    return ++members->last_id;
}

void members_add(Members *members, Member *member) {
    members->slots =
        memory_reserve(members->slots, &members->capacity, members->count + 1, sizeof(MemberSlot));
    members->slots[members->count++] = (MemberSlot){member_id(member), member};
}

static int compare_ids(const void *id, const void *slot) {
    return number_compare(*(const int64_t *)id, ((const MemberSlot *)slot)->id);
}

static MemberSlot *find_slot(const Members *members, int64_t id) {
    return members->count
               ? bsearch(&id, members->slots, members->count, sizeof(MemberSlot), compare_ids)
               : NULL;
}

Member *members_find(const Members *members, int64_t id) {
    const MemberSlot *slot = find_slot(members, id);
    return slot ? slot->member : NULL;
}

static void close_gaps(Members *members) {
    size_t kept = 0;
    for (size_t i = 0; i < members->count; i++)
        if (members->slots[i].member)
            members->slots[kept++] = members->slots[i];
    members->count = kept;
    members->gaps = 0;
}

void members_remove(Members *members, Member *member) {
    find_slot(members, member_id(member))->member = NULL;
    if (++members->gaps > members->count / 4)
        close_gaps(members);
}

Member *members_next(const Members *members, size_t *at) {
    Member *member = NULL;
    while (!member && *at < members->count)
        member = members->slots[(*at)++].member;
    return member;
}
