// The backend of a server: its own site.
#pragma once

#include "gateway/backend.h"
#include "gateway/queries.h"
#include "gateway/session.h"

typedef struct Direct Direct;

// The site and the limiter outlive it.
Direct *direct_create(Site *site, Limiter *limiter, Clock clock);
// Takes NULL too.
void direct_destroy(Direct *direct);
// Its work includes the site's.
Backend direct_backend(Direct *direct);

// For connections and queries that come through relays.
Receivers *direct_receivers(const Direct *direct);
Queries *direct_queries(const Direct *direct);
// As that of its Backend.
void direct_charge(void *direct, Address address, size_t owed_bytes);
