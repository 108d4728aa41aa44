// Edits, sightings and acks, and the replay that they are checked against.
#include "audit.h"

#include "room_test.h"

enum {
    ERASED_SIDE = 300,
    MAX_EDITS = 1000, // which is as many as the journal lists
    MAX_VIEWERS = 1000,
};

static const Point R_PENTOMINO[] = {{1, 0}, {2, 0}, {0, 1}, {1, 1}, {1, 2}};

// A point in the board's history.
typedef struct Time {
    int64_t epoch, generation, seq;
} Time;

// What a client held after one frame.
typedef struct Sighting {
    Rect view;
    int level;
    uint64_t hash;
    Time time; // its seq is the latest at which the model looks the same, or ABSENT
} Sighting;

typedef struct Viewer {
    Client *client;
    Sighting *last;        // or NULL
    int64_t viewing_since; // the id of the pan from which on it has had a view, or ABSENT
} Viewer;

// An edit or a sync.
typedef struct Sent {
    Viewer *viewer;
    int64_t id;
    bool is_edit, is_made;
    Point at;
    int color;
    Time time;            // of an edit, as the journal has it
    const cJSON *ack;     // or NULL
    bool had_view;        // from before it was sent until its ack
    const Sighting *seen; // by then, or NULL
} Sent;

struct Audit {
    uint64_t seed;
    Viewer viewers[MAX_VIEWERS];
    Sent sent[MAX_EDITS];
    Sent *made[MAX_EDITS]; // in the order of the journals
    Sighting **sightings;
    size_t viewer_count, sent_count, made_count, sighting_count, sighting_capacity;
};

#define demand(audit, condition, what)                                                             \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_msg("seed %" PRIu64 ": %s", (audit)->seed, what);                                 \
    } while (0)

Audit *audit_create(uint64_t seed) {
    Audit *audit = memory_alloc(sizeof *audit);
    audit->seed = seed;
    return audit;
}

void audit_destroy(Audit *audit) {
    for (size_t i = 0; i < audit->sighting_count; i++)
        free(audit->sightings[i]);
    free(audit->sightings);
    free(audit);
}

// Taking notes

static Viewer *find_viewer(Audit *audit, const Client *client) {
    Viewer *viewer = audit->viewers;
    while (viewer->client != client)
        viewer++;
    return viewer;
}

static int64_t epoch_of(const Client *client) {
    return json_integer(client_find_last(client, "status"), "epoch");
}

static void note_frame(Audit *audit, Viewer *viewer) {
    const Screen *screen = &viewer->client->screen;
    Sighting sighting = {screen->view,
                         screen->level,
                         screen_hash(screen),
                         {epoch_of(viewer->client), screen->generation, ABSENT}};
    audit->sightings = memory_reserve(audit->sightings, &audit->sighting_capacity,
                                      audit->sighting_count + 1, sizeof(Sighting *));
    audit->sightings[audit->sighting_count++] = viewer->last =
        memory_copy(&sighting, sizeof sighting);
}

static void note_ack(Audit *audit, const Viewer *viewer, const cJSON *ack) {
    int64_t id = json_integer(ack, "id");
    for (Sent *sent = audit->sent; sent < audit->sent + audit->sent_count; sent++) {
        if (sent->viewer != viewer || sent->id != id)
            continue;
        demand(audit, !sent->ack, "a request was acked twice");
        sent->ack = ack;
        sent->had_view = viewer->viewing_since != ABSENT && viewer->viewing_since < id;
        sent->seen = viewer->last;
    }
}

static void observe(void *audit, Client *client, const cJSON *message) {
    const char *type = json_text(message, "type");
    demand((Audit *)audit, strcmp(type, "error") != 0, json_text(message, "message"));
    if (message == client->last_frame)
        note_frame(audit, find_viewer(audit, client));
    else if (strcmp(type, "ack") == 0)
        note_ack(audit, find_viewer(audit, client), message);
}

void audit_follow(Audit *audit, Client *client) {
    assert_true(audit->viewer_count < MAX_VIEWERS);
    audit->viewers[audit->viewer_count++] = (Viewer){client, .viewing_since = ABSENT};
    client->observe = observe;
    client->observer = audit;
}

void audit_note_pan(Audit *audit, const Client *client, Rect view) {
    Viewer *viewer = find_viewer(audit, client);
    if (rect_is_empty(view))
        viewer->viewing_since = ABSENT;
    else if (viewer->viewing_since == ABSENT)
        viewer->viewing_since = client->last_id;
}

// For the request that the client sends next.
static Sent *add_sent(Audit *audit, const Client *client) {
    assert_true(audit->sent_count < MAX_EDITS);
    Sent *sent = &audit->sent[audit->sent_count++];
    *sent = (Sent){.viewer = find_viewer(audit, client), .id = client->last_id + 1};
    return sent;
}

void audit_edit(Audit *audit, Client *client, Point at, int color) {
    Sent *sent = add_sent(audit, client);
    sent->is_edit = true;
    sent->at = at;
    sent->color = color;
    client_post(client,
                "'type':'%s','pattern':'b2o$2o$bo!','x':%" PRId64 ",'y':%" PRId64 ",'w':%d,'h':%d",
                color == CELL_DEAD ? "erase" : "paste", at.x, at.y, ERASED_SIDE, ERASED_SIDE);
}

void audit_sync(Audit *audit, Client *client) {
    Sent *sent = add_sent(audit, client);
    const cJSON *ack = client_ask(client, "'type':'sync'");
    if (ack)
        sent->time =
            (Time){epoch_of(client), json_integer(ack, "generation"), json_integer(ack, "seq")};
}

// The journal

// A connection's edits are made in the order sent, and none is passed over.
static Sent *next_edit_of(Audit *audit, int64_t player) {
    for (Sent *sent = audit->sent; sent < audit->sent + audit->sent_count; sent++)
        if (sent->is_edit && !sent->is_made && sent->viewer->client->player == player)
            return sent;
    return NULL;
}

void audit_end_game(Audit *audit, Client *admin) {
    assert_acked(client_ask(admin, "'type':'sync'"));
    const cJSON *edits = field_of(client_ask(admin, "'type':'edits','limit':1000"), "edits");
    for (int i = cJSON_GetArraySize(edits); i-- > 0;) {
        const cJSON *entry = cJSON_GetArrayItem(edits, i);
        if (json_integer(entry, "player") == admin->player)
            continue;
        Sent *sent = next_edit_of(audit, json_integer(entry, "player"));
        demand(audit, sent, "an edit was made twice");
        sent->is_made = true;
        sent->time =
            (Time){epoch_of(admin), json_integer(entry, "generation"), json_integer(entry, "seq")};
        audit->made[audit->made_count++] = sent;
    }
}

// The replay

static int compare_times(Time a, Time b) {
    return a.epoch != b.epoch             ? number_compare(a.epoch, b.epoch)
           : a.generation != b.generation ? number_compare(a.generation, b.generation)
                                          : number_compare(a.seq, b.seq);
}

static int compare_sightings(const void *a, const void *b) {
    return compare_times((*(Sighting *const *)a)->time, (*(Sighting *const *)b)->time);
}

typedef struct Replay {
    World *world;
    int64_t epoch;
    Sent *const *next, *const *end;
} Replay;

static void make_edit(World *world, const Sent *edit) {
    Point at = edit->at;
    if (edit->color == CELL_DEAD)
        world_erase(world, (Rect){at.x, at.y, ERASED_SIDE, ERASED_SIDE});
    for (size_t i = 0; edit->color != CELL_DEAD && i < ARRAY_LENGTH(R_PENTOMINO); i++)
        world_set(world, (Point){at.x + R_PENTOMINO[i].x, at.y + R_PENTOMINO[i].y}, edit->color);
}

// Returns false if no edit is left before that time.
static bool make_next_edit(Replay *replay, Time before) {
    if (replay->next == replay->end || compare_times((*replay->next)->time, before) >= 0)
        return false;
    const Sent *edit = *replay->next++;
    if (edit->time.epoch == replay->epoch) {
        world_step(replay->world, edit->time.generation - world_generation(replay->world));
        make_edit(replay->world, edit);
    }
    return true;
}

// To the start of that generation.
static void advance(Replay *replay, Time time) {
    if (!replay->world || time.epoch != replay->epoch) {
        Rule life = rule_life();
        world_destroy(replay->world);
        replay->world = world_create(&(WorldConfig){0}, &life, 0);
        replay->epoch = time.epoch;
    }
    while (make_next_edit(replay, time))
        continue;
    world_step(replay->world, time.generation - world_generation(replay->world));
}

// They are all of one generation, within which each edit makes another state.
static void date_sightings(Replay *replay, Sighting *const *first, Sighting *const *end) {
    Time start = (*first)->time, finish = {start.epoch, start.generation, INT64_MAX};
    advance(replay, start);
    do {
        bool is_last =
            replay->next == replay->end || compare_times((*replay->next)->time, finish) > 0;
        int64_t seq = is_last ? INT64_MAX : (*replay->next)->time.seq - 1;
        for (Sighting *const *each = first; each < end; each++)
            if ((*each)->hash == screen_hash_world((*each)->view, (*each)->level, replay->world))
                (*each)->time.seq = seq;
    } while (make_next_edit(replay, finish));
}

static void replay_sightings(Audit *audit) {
    Sighting **end = audit->sightings + audit->sighting_count;
    qsort(audit->sightings, audit->sighting_count, sizeof(Sighting *), compare_sightings);
    Replay replay = {.next = audit->made, .end = audit->made + audit->made_count};
    for (Sighting **first = audit->sightings, **next = first; first < end; first = next) {
        while (next < end && compare_sightings(first, next) == 0)
            next++;
        date_sightings(&replay, first, next);
    }
    world_destroy(replay.world);
    for (Sighting **each = audit->sightings; each < end; each++)
        demand(audit, (*each)->time.seq != ABSENT, "a view showed what the board never had");
}

static void check_ack(const Audit *audit, const Sent *sent) {
    demand(audit, sent->is_made || !sent->is_edit, "an acked edit was lost");
    demand(audit,
           json_integer(sent->ack, "seq") == sent->time.seq &&
               json_integer(sent->ack, "generation") == sent->time.generation,
           "an ack differs from the journal");
    // A close ends the view, and then sends the acks that were waiting for it.
    bool came_with_close = sent->viewer->client->close_code && sent->seen == sent->viewer->last;
    if (sent->had_view && !came_with_close)
        demand(audit, sent->seen && compare_times(sent->seen->time, sent->time) >= 0,
               "an ack came before the frame that shows it");
}

size_t audit_check(Audit *audit) {
    replay_sightings(audit);
    size_t unanswered = 0;
    for (const Sent *sent = audit->sent; sent < audit->sent + audit->sent_count; sent++) {
        if (sent->ack)
            check_ack(audit, sent);
        else
            demand(audit, sent->viewer->client->close_code, "a request was never answered");
        unanswered += !sent->ack;
    }
    return unanswered;
}
