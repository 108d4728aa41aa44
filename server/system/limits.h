// The server's fixed limits. Those that a flag sets are in the option table of `serve`, and those
// on a request's own fields are in protocol/. docs/limits.md says what happens past each.
#pragma once

#include "base/bucket.h"
#include "base/duration.h"

#include <stddef.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

// Rates. A new identity is free, so each also holds for a whole address, at a multiple.
#define ADDRESS_RATE_FACTOR 5
// Where colours are protected: those in which an address's guests may remove cells in a day.
#define MAX_COLORS_PER_ADDRESS 3
#define EDIT_BURST_SECONDS 10
#define EDIT_COST_PER_CHUNK 64
#define DEFAULT_CELL_RATE 20000 // above which the two shares below come back faster, in step
#define BUSY_RETRY_NS SECOND_NS // what to advise when there is no telling how long a wait is

// An address's shares of what all have in common. Each comes back in a day.
#define ADDRESS_HISTORY_PART 0.25
#define MIN_JOURNAL_PER_SECOND (8.0 * KIB) // which is some 50 short strokes
#define MIN_JOURNAL_BURST (1.0 * MIB)
#define ADDRESS_MEMORY_PART (1.0 / 16)
#define UNCONTESTED_MEMORY_PART 0.25 // while the world takes less, nobody is held to their share
#define GUEST_MEMORY_PART 0.5        // above which only admins add cells
#define GUEST_PEAK_MEMORY_PART 0.75  // that one edit of a guest's may bring it to

// The board.
#define FRAME_INTERVAL_NS (SECOND_NS / 30)
#define MAX_STORED_PLAYERS 100000
#define MAX_PARSED_CELLS 200000
#define MAX_CUT_CELLS 1000000         // which are written as text on the board's thread
#define SLICE_NS (4 * MILLISECOND_NS) // of long work, between looks at the commands
#define MAX_EDIT_CHUNKS 65536         // but an admin may erase any number
#define MAX_UNDOABLE_CHUNKS 16384     // in one edit
#define MAX_UNDO_EDITS 65536          // of all players together
#define MAX_UNDO_BYTES (64 * MIB)
#define MAX_LISTED_EDITORS 1000
#define MAX_PARSES_AT_ONCE 4
#define MAX_PARSE_STEPPING 250000 // chunks times generations
#define MAX_METERED_ACCOUNTS 100000

// Its history.
#define MAX_NAMED_SAVES 1000
#define MAX_AUTOMATIC_SAVES 256
#define MAX_SMALL_REWIND_EDITS 100 // the line that such a rewind sets aside is the first to go
#define MAX_CHECKPOINTS 256        // besides those that a line begins or ends with
#define MAX_RETRACT_AGE_MS (10 * 60 * 1000)
#define MAX_RETRACT_ENTRIES 100000
#define MAX_RETRACT_REPLAY_NS (2 * SECOND_NS)
#define MAX_PEEK_REPLAY_NS (5 * SECOND_NS)
#define MAX_CONFLICTS 100000
#define MAX_MARKS 512             // which is even
#define MAX_MARKED_ENTRIES 100000 // the newest, among which `causes` looks too
#define MAX_CAUSES_TRIED 64
#define MAX_CAUSES_REPLAY_NS (3 * SECOND_NS)
#define MAX_CAUSES_CHUNKS 4096

// What the board reads for those who are not admins. A unit of reading is about a microsecond.
#define READING_PER_SECOND 50000
#define READING_BURST 1000000
#define READING_PER_REQUEST 100
#define READING_PER_CHUNK 2
#define NODES_PER_CHUNK 8                 // of a tree, which take as long to copy
#define MAX_GUEST_PATTERN_BYTES (8 * MIB) // after gunzip
#define MAX_GUEST_PATTERN_CHUNKS 8192
#define MAX_EXPORT_BYTES (32 * MIB)
#define MAX_EXPORT_CHUNKS 65536
#define FEW_COPIED_CHUNKS 256 // which hold up the tick too little to count against the next
#define EXPORTED_CHUNKS_PER_SECOND 25000    // by all of them together
#define STUDY_RATE ((Rate){50000, 3000000}) // in units of reading
#define MAX_STUDIES_PER_BOARD 4             // of one kind
#define MAX_STUDIES_PER_ADDRESS 16          // on all boards
#define MAX_STUDIES 48

// Timelapses. Admins are held only to the bytes, and to a time of their own.
#define TIMELAPSE_RATE ((Rate){200000, 60000000}) // for an address, in microseconds of work
#define MAX_TIMELAPSES_PER_ADDRESS 2              // that wait or are being made, on all boards
#define MAX_TIMELAPSES 8
#define MAX_TIMELAPSE_BYTES (16 * MIB)
#define MAX_TIMELAPSE_NS (30 * SECOND_NS)
#define MAX_ADMIN_TIMELAPSE_NS (600 * SECOND_NS)

// Boards other than the main one.
#define CREATION_RATE ((Rate){0.1, 60}) // for an address, which may be a whole class
#define SANDBOX_RATE ((Rate){5, 200})
#define READING_PER_WAKING 10000
#define READING_PER_LISTED_BOARD 20
#define MAX_LISTED_PICTURES 64
#define MAX_COPIED_CHUNKS 16384
#define ADDRESS_SITE_PART 0.25      // of all their memory, and of all their disk
#define BOARD_HISTORY_PART 0.25     // of its disk
#define STATUS_SYNCS_PER_SECOND 50  // of all that run, beyond which each is synced less often
#define DESCRIPTORS_PER_BOARD 3     // while it is loaded
#define MAX_EARLY_BYTES (256 * KIB) // that a connection may send while its board is woken

// The network.
#define FRAGMENT_BYTES (64 * KIB)
#define SOCKET_READ_BYTES KIB          // at a time; each WebSocket has a buffer of this size
#define KERNEL_UNSENT_BYTES (32 * KIB) // a socket with more waiting is not writable
#define MAX_HEADER_BYTES (32 * KIB)    // other sites' cookies on localhost can be large
#define MAX_TOKEN_BYTES 256
#define MAX_HTTP_SOCKETS 2048
#define HTTP_SOCKETS_PER_CLIENT 2 // times --max-per-address, for one address
#define MIN_HTTP_SOCKETS_PER_ADDRESS 32
#define RESERVED_DESCRIPTORS 48 // for the store and the loop
#define MAX_UNANSWERED_PINGS 4
#define MAX_DOWNLOAD_BYTES (256 * MIB) // of all the responses under way
#define STALLED_RESPONSE_TIMEOUTS 3    // times --http-timeout-ms, for each fragment to be taken
#define EXPORT_TIMEOUT_NS (300 * SECOND_NS)
#define LINK_SILENCE_NS (5 * SECOND_NS)    // after which a relay and its server give each other up
#define MAX_LINK_BACKLOG_BYTES (512 * MIB) // that one of them may hold for the other
#define DRAIN_NS (5 * SECOND_NS) // for a stopping relay to pass on the replies that it awaits
#define GOODBYE_NS (500 * MILLISECOND_NS) // for clients to take their close, at shutdown

// What comes in.
#define MAX_MESSAGE_BYTES MIB
#define MAX_ADMIN_MESSAGE_BYTES (32 * MIB)
#define MAX_REASSEMBLY_BYTES (64 * MIB)
#define MESSAGE_GRACE_NS (10 * SECOND_NS) // to finish a message, plus its bytes at the slowest rate
#define SLOWEST_BYTES_PER_SECOND (8 * KIB)
#define REQUEST_BURST_SECONDS 2
#define LISTED_ITEMS_PER_REQUEST 50 // in an ack
#define DEFAULT_REQUEST_RATE 100    // above which the byte rate rises in step
#define BYTE_RATE ((Rate){256 * KIB, 2 * MIB})
#define ALWAYS_PARSED_BYTES KIB          // so that the refusal of a small request has its id
#define REFUSAL_RATE ((Rate){20, 1000})  // past it, the connection is closed
#define BYTES_PER_REFUSAL (16 * KIB)     // a large refused message counts as many
#define CHAT_RATE ((Rate){1, 5})         // per player
#define BOARD_CHAT_RATE ((Rate){10, 10}) // chat and summons, which go to everyone
#define WRONG_TOKEN_RATE ((Rate){10.0 / 60, 10})
#define MAX_BACKLOG 1024            // a connection's unanswered requests, before reading pauses
#define MAX_QUEUED_BYTES (64 * MIB) // of requests that wait for the board
#define MAX_QUEUED_BYTES_PER_ADDRESS (8 * MIB)
#define MODEST_QUEUED_BYTES (64 * KIB)  // a connection with less is read however busy the board is
#define BANNED_GRACE_NS (2 * SECOND_NS) // for an admin behind a banned address to sign in
#define SWEEP_INTERVAL_NS SECOND_NS     // how closely the time limits are kept
#define LOGGED_CLOSE_RATE ((Rate){1, 100})

// What goes out.
#define MAX_CELLS_VIEW_AREA (INT64_C(1088) * 1088)
#define MAX_PACKED_VIEW_PIXELS (INT64_C(1) << 24)
#define MAX_WATCHED_CHUNKS 200000 // past it, only small views are granted
#define SMALL_VIEW_CHUNKS 64
#define MAX_WATCHED_ZONES 131072 // live or not; past it, too, only small views are granted
#define THIN_VIEW_ZONES 128      // more than any screen touches: only a long, thin view does
#define MAX_THIN_VIEWS 8
#define MAX_THIN_VIEWS_PER_ADDRESS 2
#define WATCHED_ZONES_PER_ADDRESS 1024 // in large views, once half of the chunks above are taken
#define MAX_GONE_CHUNKS 50000          // kept so that clients who are behind can have a diff
#define MAX_CACHED_TEXT_BYTES (64 * MIB)
#define MAX_DIFF_AGE_NS (10 * SECOND_NS) // a client further behind gets a snapshot
#define MAX_UNSENT_BYTES (256 * MIB)
#define MAX_UNSENT_MESSAGES 4096 // per connection
#define MAX_STALL_NS (60 * SECOND_NS)
#define CLOSE_GRACE_NS (5 * SECOND_NS)             // to take what was ready, and then the close
#define MAX_ENCODED_PER_FRAGMENT SMALL_VIEW_CHUNKS // so that no one write holds the others up
#define BYTES_PER_MESSAGE 1000.0                   // so that 50 MB a second is also 50,000 messages
// Work, in bytes of bandwidth.
#define COST_PER_ENCODED_CHUNK 500
#define COST_PER_WATCHED_ZONE 1000
#define LONG_MESSAGE_COST (32 * KIB) // from which a client's frames give way to the others'
#define OWED_BYTES_PER_REQUEST 4000  // charged to its address, for what a client owes as it leaves
#define PRESENCE_BANDWIDTH_PART 0.1

// Whom a room remembers.
#define MAX_REMEMBERED_VISITORS 10000 // who have left without editing
#define MAX_LISTED_PLAYERS 1000
#define MAX_BANS 10000
#define MAX_INVITES 1000
#define SEAT_COUNT 64
#define SEAT_IDLE_NS (10 * SECOND_NS)
