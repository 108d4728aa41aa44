// What the protocol speaks of besides cells: roles, players, moderation, the board's status and
// its history. Plain values, shared by the room, the board and the store.
#pragma once

#include "base/buffer.h"
#include "cells/chunk.h"
#include "rule/rule.h"

#define REQUEST_COORDINATE_LIMIT INT64_C(1000000000000)
// JSON numbers hold whole numbers exactly up to here.
#define LARGEST_WHOLE_NUMBER ((INT64_C(1) << 53) - 1)
#define MAX_GENERATIONS_PER_TICK (INT64_C(1) << 40)

enum {
    NAME_MAX_CHARACTERS = 64, // also of keys, ids, labels and the names of saves
    NAME_SIZE = 4 * NAME_MAX_CHARACTERS + 1,
    KIND_SIZE = 16, // of the name of a request that the history keeps
    CHAT_MAX_CHARACTERS = 500,
    MAX_RECENT_CHAT = 100, // lines
    MAX_LOCKS = 64,
    MAX_LISTED_EDITS = 1000,
    MAX_RETRACTED_EDITS = 1024, // by one request
    MAX_LISTED_AUTHORS = 10,
    ADDRESS_TEXT_SIZE = 46,
    BOARD_NAME_MAX_CHARACTERS = 40,
    BOARD_NAME_SIZE = BOARD_NAME_MAX_CHARACTERS + 1,
    MAX_LISTED_BOARDS = 1000,
    MAX_LISTED_SEASONS = 1000, // and kept
    TOKEN_CHARACTERS = 32,     // of those that we make
    TOKEN_SIZE = TOKEN_CHARACTERS + 1,
};

typedef struct IdList {
    int64_t *items;
    size_t count;
} IdList;

typedef enum Role {
    ROLE_NONE,
    ROLE_VIEWER,
    ROLE_EDITOR,
    ROLE_OPERATOR,
    ROLE_OWNER,
    ROLE_ADMIN,
    ROLE_COUNT,
} Role;

// By role, and then NULL.
extern const char *const ROLE_NAMES[ROLE_COUNT + 1];

const char *role_name(Role role);
bool role_from_name(const char *name, Role *role);

// What a role on a board gives on its archives, which owners may delete and nobody may change.
static inline Role role_on_archive(Role role) {
    return role == ROLE_EDITOR || role == ROLE_OPERATOR ? ROLE_VIEWER : role;
}

// Whether it is 1 to 40 of a-z, 0-9 and -, and so is safe in a path.
bool board_name_is_valid(const char *name);

// An IPv6 address, or an IPv4 one mapped into IPv6 (::ffff:a.b.c.d). All zeros is unknown.
typedef struct Address {
    uint8_t bytes[16];
} Address;

// What limits and bans count as one address: an IPv4 address, or an IPv6 /64.
Address address_group(Address address);
bool address_same_group(Address a, Address b);
void address_format(Address address, char text[ADDRESS_TEXT_SIZE]);

// The SHA-256 of a secret. Keys and invite tokens are kept only in this form.
typedef struct Digest {
    uint8_t bytes[32];
} Digest;

typedef struct Player {
    int64_t id; // from 1; 0 is nobody
    char name[NAME_SIZE];
    int color;
    bool has_key;
    Digest key;
    Address address; // where they last came from
    bool is_admin;   // as they last edited, or left
} Player;

typedef struct OnlinePlayer {
    Player player;
    Role role;
    bool is_moderator;
} OnlinePlayer;

typedef struct ChatLine {
    int64_t line; // higher than that of any earlier one
    int64_t player;
    char name[NAME_SIZE];
    int color;
    int64_t time_ms;
    char text[4 * CHAT_MAX_CHARACTERS + 1];
} ChatLine;

typedef struct Ban {
    Player player;
    bool by_address;
    int64_t time_ms; // like every time_ms, since the Unix epoch
} Ban;

typedef struct Invite {
    int64_t id;
    Role role;
    bool is_moderator;
    char label[NAME_SIZE];
    Digest token;
    int64_t time_ms;
    bool suspended; // it came from a backup, and no admin has confirmed it since
} Invite;

// A rectangle that only owners and admins may edit.
typedef struct Lock {
    int64_t id;
    Rect area;
    bool is_wall; // nothing crosses its edge
} Lock;

// What an owner can `configure`. In each number but the time to refill, 0 is off.
typedef struct BoardSettings {
    int64_t budget_cells, budget_refill_ms;
    bool protect_colors;
    int64_t max_edit_cells;
    int64_t recent_chat;
    Role timelapse_role;
    int64_t season_ms;
    char season_save[NAME_SIZE]; // or empty, for an empty board
} BoardSettings;

#define DEFAULT_SETTINGS                                                                           \
    ((BoardSettings){.budget_refill_ms = 60000, .timelapse_role = ROLE_OPERATOR})

// The season that is being played.
typedef struct Season {
    int64_t number; // from 1, or 0 on a board that has had none
    int64_t started_ms;
    int64_t ends_ms; // 0 without a schedule
} Season;

// A season that has ended.
typedef struct SeasonInfo {
    int64_t number;
    char board[BOARD_NAME_SIZE]; // its archive, or empty if that has gone
    int64_t started_ms, ended_ms;
    int64_t generation, population;
    int64_t standings[COLOR_COUNT];
} SeasonInfo;

// As a stored status has it, after an edit that was stored before it was applied.
#define POPULATION_UNKNOWN (-1)

typedef struct Status {
    char board[BOARD_NAME_SIZE]; // its name; empty for the main board
    char title[NAME_SIZE];
    bool listed, is_template;
    bool is_copy; // of a template
    bool is_sandbox;
    bool running;
    int64_t generation;
    int64_t population;
    int64_t interval_ms;
    int64_t generations_per_tick;
    Rule rule;
    Role guests;
    bool chat;
    int64_t epoch;
    int64_t reserved_player_id; // no player has had a higher one
    Lock locks[MAX_LOCKS];
    size_t lock_count;
    Rect home, arena; // each is empty if there is none
    BoardSettings settings;
    Season season;
    bool is_archive;
    SeasonInfo archive;      // the season that it holds; `board` is the one where that was played
    char reason[200];        // why the server stopped the board itself, or empty
    char storage_error[200]; // why writes are failing, or empty
} Status;

typedef struct SaveInfo {
    char name[NAME_SIZE];
    bool automatic;
    int64_t generation;
    int64_t population;
    char rule[RULE_TEXT_SIZE];
    int64_t time_ms;
    char kind[KIND_SIZE]; // the request that made it
    int64_t player;       // who sent that
    char player_name[NAME_SIZE];
    int64_t dropped;    // the edits that were set aside with it
    bool has_history;   // so that restoring it resumes a game
    bool is_same_game;  // as the present
    bool is_reversible; // by its player, as an operator
} SaveInfo;

typedef struct EditInfo {
    int64_t seq;
    int64_t generation;
    int64_t time_ms;
    char kind[KIND_SIZE]; // the request that made it
    int64_t player;
    char name[NAME_SIZE];
    int color;
    Rect bounds;
    int64_t cells;
    bool is_repair; // as a conflict of a revert, which brings back cells where it was made
} EditInfo;

// A run of edits on the timeline, which is known by its last.
typedef struct EditMark {
    EditInfo last;
    int64_t edits;
    int64_t first_generation;
} EditMark;

// One player's share of some edits.
typedef struct EditorInfo {
    int64_t player;
    char name[NAME_SIZE];
    int64_t edits;
    int64_t first_seq;
} EditorInfo;

// The edits that the present loses when it is replaced.
typedef struct Dropped {
    int64_t count;
    EditorInfo authors[MAX_LISTED_AUTHORS]; // those who made the most
    size_t author_count;
} Dropped;

// Who replaced the present, and how.
typedef struct Replaced {
    char kind[KIND_SIZE];
    Player by;
    int64_t generation;
    Dropped dropped;
} Replaced;

typedef struct HistoryInfo {
    int64_t oldest_generation;
    int64_t oldest_seq;
    int64_t last_edit_seq; // 0 if this game has had none
    int64_t last_edit_generation;
} HistoryInfo;

// A rectangle of chunks at one level of summary. Empty positions mean no view.
typedef struct View {
    int level;
    Rect positions;
} View;

// A part of a world at one moment, made small.
typedef struct Picture {
    int64_t generation;
    int64_t population; // of the whole world
    View view;
    Buffer chunks; // owned; as packed_write_chunk() writes them
} Picture;

// With cells of its own.
Picture picture_copy(const Picture *picture);

// What a paste would lead to.
typedef struct Aim {
    int64_t at_generation;
    int64_t period, meets; // each may be ABSENT
    Picture path, gained, lost;
} Aim;

// A board as it is listed.
typedef struct BoardInfo {
    char name[BOARD_NAME_SIZE];
    char title[NAME_SIZE];
    int64_t population, generation, online;
    bool running, listed, is_template, is_loaded;
    Role guests;
    Picture picture;

    // The details.
    int64_t bytes, created_ms, used_ms;
    bool is_edited, is_damaged;
    char maker[NAME_SIZE];
    char token[TOKEN_SIZE]; // or empty
} BoardInfo;

// One page of a longer list. It owns the items and their pictures.
typedef struct BoardList {
    BoardInfo *items;
    size_t count, total;
    bool has_details, has_pictures;
} BoardList;

// The whole world at a glance.
typedef struct Overview {
    int64_t colors[COLOR_COUNT];
    Rect bounds;
    Point busiest; // unless the population is 0
    Picture map;
} Overview;
