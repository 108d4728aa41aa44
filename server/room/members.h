// The members of a room.
#pragma once

#include "room/member.h"

typedef struct Members Members;

Members *members_create(void);
// It is empty by now.
void members_destroy(Members *members);

// A connection's number that nothing in this room has had.
int64_t members_take_id(Members *members);
void members_add(Members *members, Member *member);
void members_remove(Members *members, Member *member);
// NULL if it has gone.
Member *members_find(const Members *members, int64_t id);

// Walks them, oldest first: `for (size_t at = 0; (member = members_next(members, &at));)`. None may
// be added or removed meanwhile.
Member *members_next(const Members *members, size_t *at);
