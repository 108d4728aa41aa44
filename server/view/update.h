// An update: the message that brings a client from what it holds to what the mirror has.
#pragma once

#include "view/message.h"
#include "view/mirror.h"
#include "view/pacer.h"
#include "view/presence.h"

// A view, and the manner in which a client asked for it.
typedef struct Pan {
    int64_t serial;
    View view;
    Encoding encoding;
    bool paced;
    bool presence;
    bool states;
} Pan;

// A client holds exactly what the mirror had in that pan's view at that moment.
typedef struct Holding {
    Pan pan;
    Moment moment;
    int64_t presence_version;
} Holding;

// Whether the client lacks anything of its own view. If the newer frames change nothing for it,
// this moves it past them.
bool update_is_needed(Holding *holding, const Mirror *mirror, const Presence *presence);

// Builds the update to `pan` into an empty message, and makes `holding` what the client then has.
// The pacer has just begun this frame.
void update_build(Holding *holding, const Pan *pan, const Pacer *pacer, const Mirror *mirror,
                  const Presence *presence, Message *message);
