// Choosing a hosted board's chores, and keeping what is known of it.
#include "site/hosted.h"

#include "base/memory.h"
#include "site/agenda.h"
#include "site/chores.h"
#include "site/profile.h"
#include "site/steward.h"
#include "system/limits.h"

#include <stdlib.h>

#define VACANCY_RETRY_NS (20 * MILLISECOND_NS)

struct Hosted {
    const Hosting *hosting;
    AgendaItem item;
    HostedState state;
    Profile profile;
    Bucket processor_time;
    Error failure;

    Chore *chore; // under way, on the worker
    Worker *worker;
    bool wants_read, wants_deletion, wants_sleep;
    Buffer draft; // where its files are, once it is deleted

    // While it is awake.
    Room *room;
    Channel *channel;
    Board *board;
    Steward steward;
    bool awaits_source;
    Visit at_source; // with no board unless it has begun

    TAILQ_HEAD(, Visit) waiting;
    int64_t wake_ns; // it is not to be woken before
    size_t holds;    // visits included
    int64_t idle_since_ns;
};

static bool is_main(const Hosted *self) {
    return !self->profile.info.name[0];
}

bool hosted_is_sandbox(const Hosted *self) {
    return !self->hosting->folder && !is_main(self);
}

static int64_t now_ns(const Hosted *self) {
    return clock_now_ns(&self->hosting->room.clock);
}

static BoardConfig configure(Hosted *self) {
    BoardConfig config = *self->hosting->board;
    config.name = config.log.board = is_main(self) ? NULL : self->profile.info.name;
    config.processor_time = &self->processor_time;
    config.seed = random_next(self->hosting->seeds);
    config.sources_address = hosted_payers_card(self)->maker.address;
    return config;
}

// What is known of it

static void note_damage(Hosted *self, const Chore *chore) {
    if (!self->profile.info.is_damaged)
        log_write(&chore->config.log, LOG_LEVEL_ERROR, "%s", chore->error.message);
    self->profile.info.is_damaged = true;
}

static void take_summary(Hosted *self, const Chore *chore) {
    self->state = HOSTED_KNOWN;
    self->profile.info.bytes = chore->usage.bytes;
    self->profile.info.used_ms = chore->kind == CHORE_READ
                                     ? chore->usage.written_ms
                                     : clock_wall_ms(&self->hosting->room.clock);
    if (chore->error.code)
        note_damage(self, chore);
    else
        profile_take_summary(&self->profile, &chore->summary);
}

const BoardInfo *hosted_info(Hosted *self) {
    self->profile.info.is_loaded = self->room;
    if (self->room) {
        profile_take_room(&self->profile, self->room);
        self->profile.info.used_ms = clock_wall_ms(&self->hosting->room.clock);
    }
    const Hosted *source = hosted_source(self);
    if (source)
        self->profile.info.guests = role_on_archive(
            source->room ? room_stats(source->room).status->guests : source->profile.info.guests);
    return &self->profile.info;
}

// It may be another board that has come to have the name.
static Hosted *find_named_source(const Hosted *self) {
    const Card *card = &self->profile.card;
    return card_is_of_archive(card) ? self->hosting->find(self->hosting->context, card->origin.name)
                                    : NULL;
}

Hosted *hosted_source(const Hosted *self) {
    Hosted *source = find_named_source(self);
    return source && source->profile.card.created_ms == self->profile.card.origin.created_ms
               ? source
               : NULL;
}

const Card *hosted_payers_card(const Hosted *self) {
    const Hosted *source = hosted_source(self);
    return hosted_card(source ? source : self);
}

Steward *hosted_steward(Hosted *self) {
    return &self->steward;
}

const Card *hosted_card(const Hosted *self) {
    return &self->profile.card;
}

Room *hosted_room(const Hosted *self) {
    return self->room;
}

HostedState hosted_state(const Hosted *self) {
    return self->state;
}

bool hosted_is_busy(const Hosted *self) {
    return self->chore || self->wants_read || self->wants_deletion ||
           (self->wants_sleep && self->room);
}

bool hosted_is_loaded(const Hosted *self) {
    return self->room ||
           (self->chore && (self->chore->kind == CHORE_OPEN || self->chore->kind == CHORE_CLOSE));
}

bool hosted_is_doomed(const Hosted *self) {
    return self->wants_deletion || self->state >= HOSTED_DELETED;
}

int64_t hosted_idle_since_ns(const Hosted *self) {
    return self->room && self->holds == 0 && !hosted_is_doomed(self) ? self->idle_since_ns
                                                                     : NEVER_NS;
}

const Error *hosted_failure(const Hosted *self) {
    return &self->failure;
}

// Its room

static bool admit(void *context, Command *command) {
    const Hosting *hosting = ((Hosted *)context)->hosting;
    return hosting->admit(hosting->context, context, command);
}

static void take(void *context, Command *command) {
    const Hosting *hosting = ((Hosted *)context)->hosting;
    hosting->take(hosting->context, context, command);
}

static void hear(void *context, const Event *event) {
    Hosted *self = context;
    profile_take_event(&self->profile, event);
    steward_take_event(&self->steward, event);
}

static void leave_source(Hosted *self) {
    if (self->at_source.board)
        hosted_end_visit(&self->at_source);
    self->at_source.board = NULL;
}

static void open_room(Hosted *self, const Chore *chore) {
    self->board = chore->board;
    self->channel = chore->channel;
    self->state = HOSTED_KNOWN;
    self->profile.info.is_damaged = false;
    self->idle_since_ns = now_ns(self);
    RoomConfig config = self->hosting->room;
    config.log = chore->config.log;
    config.channel = self->channel;
    config.host = (Host){self, admit, take, hear};
    config.is_main = is_main(self);
    self->room = room_create(&config);
    self->awaits_source = card_is_of_archive(&self->profile.card);
    // An end that is overdue comes before anything that visitors ask for.
    steward_start(&self->steward, self->room, config.clock, config.log);
    channel_notify_room(self->channel, agenda_item_notify(&self->item));
}

static void close_room(Hosted *self, Chore *chore) {
    hosted_info(self);
    channel_notify_room(self->channel, (Notify){0});
    room_destroy(self->room);
    self->room = NULL;
    leave_source(self);
    chore->board = self->board;
    chore->channel = self->channel;
}

// Visits

void hosted_hold(Hosted *self) {
    self->holds++;
    self->wants_sleep = false;
}

void hosted_release(Hosted *self) {
    if (--self->holds == 0 && self->room && hosted_is_sandbox(self))
        room_stop_board(self->room);
    hosted_review(self);
}

void hosted_note_watched(Hosted *self) {
    if (self->profile.info.running)
        self->idle_since_ns = now_ns(self);
}

// With the room, or else the error.
static void end_waiting(Hosted *self, const Error *error) {
    for (Visit *visit; (visit = TAILQ_FIRST(&self->waiting));) {
        TAILQ_REMOVE(&self->waiting, visit, link);
        visit->is_waiting = false;
        visit->arrive(visit->context, error ? NULL : self->room, error);
    }
}

static const Error DELETED = {ERROR_NOT_FOUND, .message = "this board has been deleted"};
static const Error DAMAGED = {
    ERROR_STORAGE,
    .message = "this board cannot be opened, and may be damaged; the host's log says why"};

void hosted_begin_visit(Hosted *self, Visit *visit) {
    visit->board = self;
    hosted_hold(self);
    Error error;
    if (self->state == HOSTED_DELETED) {
        visit->arrive(visit->context, NULL, &DELETED);
    } else if (self->room && !self->awaits_source) {
        visit->arrive(visit->context, self->room, NULL);
    } else if (TAILQ_EMPTY(&self->waiting) &&
               !limiter_take(self->hosting->room.limiter, METER_READING,
                             (Payer){visit->address, NULL}, READING_PER_WAKING, &error)) {
        visit->arrive(visit->context, NULL, &error);
    } else {
        visit->is_waiting = true;
        TAILQ_INSERT_TAIL(&self->waiting, visit, link);
    }
    hosted_review(self);
}

void hosted_end_visit(Visit *visit) {
    if (visit->is_waiting)
        TAILQ_REMOVE(&visit->board->waiting, visit, link);
    visit->board->idle_since_ns = now_ns(visit->board);
    hosted_release(visit->board);
}

// An archive whose source is gone or damaged is left to the admins.
static void arrive_at_source(void *context, Room *room, const Error *error) {
    Hosted *self = context;
    if (room && hosted_source(self) == self->at_source.board)
        room_follow(self->room, room);
    else
        leave_source(self);
    self->awaits_source = error && error->code == ERROR_RATE_LIMITED;
    end_waiting(self, self->awaits_source ? error : NULL);
}

static bool must_visit_source(const Hosted *self) {
    return self->room && self->awaits_source && !self->at_source.board &&
           !TAILQ_EMPTY(&self->waiting);
}

static void visit_source(Hosted *self) {
    Hosted *source = find_named_source(self);
    self->at_source = (Visit){.address = TAILQ_FIRST(&self->waiting)->address,
                              .arrive = arrive_at_source,
                              .context = self};
    if (source && source->state != HOSTED_NEW)
        hosted_begin_visit(source, &self->at_source);
    else
        arrive_at_source(self, NULL, &DELETED);
}

// Chores

typedef struct ChorePlan {
    ChoreKind kind;
    int64_t due_ns;
} ChorePlan;

static ChorePlan plan_chore(const Hosted *self) {
    if (self->state == HOSTED_DELETED)
        return (ChorePlan){CHORE_REMOVE, self->holds ? NEVER_NS : AT_ONCE_NS};
    if (self->wants_deletion)
        return (ChorePlan){CHORE_WITHDRAW, AT_ONCE_NS};
    if (self->wants_read)
        return (ChorePlan){CHORE_READ, AT_ONCE_NS};
    if (!self->room)
        return (ChorePlan){CHORE_OPEN, TAILQ_EMPTY(&self->waiting) ? NEVER_NS : self->wake_ns};
    ChoreKind ending = hosted_is_sandbox(self) ? CHORE_WITHDRAW : CHORE_CLOSE;
    if (self->wants_sleep)
        return (ChorePlan){ending, AT_ONCE_NS};
    bool stays = self->holds || is_main(self);
    return (ChorePlan){ending, stays ? NEVER_NS : self->idle_since_ns + self->hosting->idle_ns};
}

static void begin_chore(Hosted *self, Chore *chore) {
    self->chore = chore;
    self->worker = worker_create(agenda_item_notify(&self->item));
    worker_add(self->worker, &chore->job);
    if (self->hosting->chores)
        worker_start(self->worker, self->hosting->chores, PRIORITY_USUAL);
}

static bool find_vacancy(Hosted *self) {
    Vacancy vacancy = self->hosting->find_vacancy(self->hosting->context, hosted_payers_card(self),
                                                  self->profile.world_bytes);
    Error error;
    if (vacancy == VACANCY_SOON) {
        self->wake_ns = now_ns(self) + VACANCY_RETRY_NS;
    } else if (vacancy == VACANCY_NONE) {
        error_rate_limited(&error, BUSY_RETRY_NS, "the server has no room to wake this board");
        end_waiting(self, &error);
    }
    return vacancy == VACANCY_NOW;
}

static void consider_chore(Hosted *self) {
    ChorePlan plan = plan_chore(self);
    if (plan.due_ns > now_ns(self) || (plan.kind == CHORE_OPEN && !find_vacancy(self)))
        return;
    BoardConfig config = configure(self);
    Chore *chore = chore_create(plan.kind, self->hosting->folder, &config);
    if (self->room && plan.kind != CHORE_WITHDRAW)
        close_room(self, chore);
    chore->draft = self->draft;
    self->draft = (Buffer){0};
    self->wants_read = self->wants_sleep = false;
    begin_chore(self, chore);
}

static void finish_opening(Hosted *self, const Chore *chore) {
    if (chore->error.code) {
        note_damage(self, chore);
        end_waiting(self, &DAMAGED);
        return;
    }
    open_room(self, chore);
    if (self->hosting->chores)
        board_start_threads(self->board);
    if (!self->awaits_source)
        end_waiting(self, NULL);
}

static void finish_chore(Hosted *self, Chore *chore) {
    if (chore->kind == CHORE_CREATE || chore->kind == CHORE_WITHDRAW)
        self->failure = chore->error;
    if (chore->kind == CHORE_OPEN || (chore->kind == CHORE_CREATE && chore->board)) {
        finish_opening(self, chore);
    } else if (chore->kind == CHORE_REMOVE) {
        self->state = HOSTED_ENDED;
    } else if (chore->kind == CHORE_WITHDRAW) {
        self->wants_deletion = false;
        if (chore->error.code)
            return;
        self->state = HOSTED_DELETED;
        self->draft = chore->draft;
        chore->draft = (Buffer){0};
    } else if (chore->kind == CHORE_CREATE && chore->error.code) {
        self->state = HOSTED_DELETED;
    } else {
        take_summary(self, chore);
    }
}

// Returns whether there was one that had finished.
static bool collect_chore(Hosted *self) {
    if (!self->chore)
        return false;
    if (!self->hosting->chores)
        worker_run_one(self->worker);
    if (!worker_take_finished(self->worker))
        return false;
    if (self->hosting->chores)
        worker_stop(self->worker);
    worker_destroy(self->worker);
    Chore *chore = self->chore;
    self->chore = NULL;
    finish_chore(self, chore);
    chore_destroy(chore);
    return true;
}

void hosted_read(Hosted *self) {
    self->wants_read = true;
    hosted_review(self);
}

void hosted_delete(Hosted *self) {
    self->wants_deletion = true;
    hosted_review(self);
}

void hosted_sleep(Hosted *self) {
    self->wants_sleep = self->room && self->holds == 0;
    hosted_review(self);
}

// Work

void hosted_review(Hosted *self) {
    int64_t due_ns = NEVER_NS;
    if (must_visit_source(self))
        due_ns = AT_ONCE_NS;
    else if (self->room)
        due_ns = number_min(room_deadline_ns(self->room), steward_deadline_ns(&self->steward));
    if (!self->chore)
        due_ns = number_min(due_ns, plan_chore(self).due_ns);
    else if (!self->hosting->chores)
        due_ns = AT_ONCE_NS;
    agenda_item_set_deadline(&self->item, due_ns);
}

void hosted_work(void *context) {
    Hosted *self = context;
    if (collect_chore(self)) {
        bool has_ended = self->state == HOSTED_ENDED;
        self->hosting->changed(self->hosting->context, self);
        if (has_ended)
            return;
        // Only now, so that whoever deleted it has had their ack.
        if (self->state == HOSTED_DELETED)
            end_waiting(self, &DELETED);
        if (self->state == HOSTED_DELETED && self->room)
            room_close_all(self->room, CLOSE_DELETED, DELETED.message);
    }
    if (must_visit_source(self))
        visit_source(self);
    if (self->room) {
        room_work(self->room);
        steward_work(&self->steward);
    }
    if (!self->chore)
        consider_chore(self);
    hosted_review(self);
}

int64_t hosted_run_board(Hosted *self) {
    return self->room ? board_work(self->board) : NEVER_NS;
}

// Its beginning and end

Hosted *hosted_find_stored(const Hosting *hosting, const char *name) {
    Hosted *self = memory_alloc(sizeof *self);
    self->hosting = hosting;
    self->item = (AgendaItem){.agenda = hosting->agenda, .owner = self};
    snprintf(self->profile.info.name, sizeof self->profile.info.name, "%s", name);
    TAILQ_INIT(&self->waiting);
    return self;
}

Hosted *hosted_found(const Hosting *hosting, const char *name, const Founding *founding,
                     Role guests) {
    Hosted *self = hosted_find_stored(hosting, name);
    self->state = HOSTED_NEW;
    profile_take_card(&self->profile, &founding->card);
    BoardConfig config = configure(self);
    config.founding = founding;
    config.guests = guests;
    if (card_is_of_archive(&founding->card)) // its cells have fitted once, and never grow
        config.max_memory_bytes = 0;
    Chore *chore = chore_create(CHORE_CREATE, hosting->folder, &config);
    chore->blank = hosting->blank;
    begin_chore(self, chore);
    hosted_review(self);
    return self;
}

Hosted *hosted_open_main(const Hosting *hosting, const BoardConfig *config, bool *was_stored,
                         Error *error) {
    Hosted *self = NULL;
    Chore *chore = chore_create(CHORE_OPEN, hosting->folder, config);
    chore->job.run(&chore->job);
    if (chore->board) {
        self = hosted_find_stored(hosting, "");
        *was_stored = board_was_stored(chore->board);
        open_room(self, chore);
        board_work(self->board); // which stores the room's first player ids, before any is given
        hosted_review(self);
    } else {
        *error = chore->error;
    }
    chore_destroy(chore);
    return self;
}

void hosted_start_main(Hosted *self) {
    board_start_threads(self->board);
}

void hosted_destroy(Hosted *self) {
    agenda_item_remove(&self->item);
    profile_free(&self->profile);
    free(self);
}
