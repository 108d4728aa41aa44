// Making and deleting boards, and what ties a copy to its template.
#pragma once

#include "site/handler.h"

SiteHandler create_board, take_copy, delete_board;

// Whether the sender, who is at `from`, may create boards or templates.
bool creation_check_role(const SiteParts *site, const Hosted *from, const Command *command,
                         Error *error);
// Whether the site and that address, which is zeros for an admin, have room for one more board.
bool creation_check_room(const SiteParts *site, Address maker, bool replaces_one, Error *error);
// Both of those.
bool creation_check(const SiteParts *site, const Hosted *from, const Command *command,
                    Error *error);

// `secret` is the digest of that on the template's card.
bool creation_is_copy_of(const Hosted *board, const Digest *secret);
// The copy of that name, or else NULL and ERROR_NOT_FOUND.
Hosted *creation_find_copy(const SiteParts *site, const Hosted *template, const char *name,
                           Error *error);
