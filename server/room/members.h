// The members of a room, and the rounds in which they are woken.
//
// News goes round them a few at a time, so that requests are read and answered in between, and each
// is still in the cache when it is written to.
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

// Every member will be woken once more. Those who come later cannot draw the round out.
void members_begin_round(Members *members);
bool members_in_round(const Members *members);
// Wakes the next few.
void members_continue_round(Members *members);
