// Finding damage in SQLite's write-ahead log. https://sqlite.org/walformat.html has the formats.
//
// A bad frame alone is no damage: a crash tears the last write, and earlier cycles and failed
// transactions leave frames behind. It is damage only with proof that a commit beyond it was
// synced:
//
// - the index (the -shm file) counts that commit, which SQLite lets it do only after the sync; or
// - another frame carries on from that commit's checksum, which happens only after the sync too.
#include "store/wal.h"

#include "base/map.h"
#include "store/sql.h"
#include "store/store.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define WAL_NAME STORE_FILE_NAME "-wal"
#define INDEX_NAME STORE_FILE_NAME "-shm"
#define ACCEPTANCE_NAME "accept-loss"

#define MAGIC 0x377F0682 // plus 1 if checksums read words as big-endian
// Where the database's header says that it uses a rollback journal (1) or a WAL (2).
#define JOURNAL_MODE_OFFSET 18

typedef struct Checksum {
    uint32_t first, second;
} Checksum;

// The numbers in these two are big-endian. The salt differs for each cycle of the WAL.
typedef struct WalHeader {
    uint32_t magic, version, page_bytes, cycle;
    uint64_t salt;
    Checksum checksum;
} WalHeader;

typedef struct WalFrame {
    uint32_t page_number;
    uint32_t commit; // not 0 in the last frame of a transaction
    uint64_t salt;
    Checksum checksum; // carried on from that of the frame before
    uint8_t page[PAGE_BYTES];
} WalFrame;

// In the machine's byte order.
typedef struct IndexHeader {
    uint32_t unused[4];
    uint32_t committed_frames;
    uint32_t unused_too[3];
    uint64_t salt;
    Checksum checksum;
    uint8_t second_copy[48];
    uint32_t checkpointed_frames;
} IndexHeader;

typedef struct Finding {
    const char *damage;  // or NULL
    int64_t good_frames; // up to the last commit that SQLite would keep
    uint64_t salt;
} Finding;

typedef struct Path {
    char text[PATH_MAX];
} Path;

static Path path_in(const char *folder, const char *name) {
    Path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

static bool read_at(int file, void *bytes, size_t length, int64_t offset) {
    return pread(file, bytes, length, offset) == (ssize_t)length;
}

static int64_t frame_offset(int64_t index) {
    return (int64_t)sizeof(WalHeader) + index * (int64_t)sizeof(WalFrame);
}

static Checksum add_words(Checksum sum, const void *bytes, size_t length, bool big_endian) {
    for (size_t at = 0; at < length; at += 8) {
        uint32_t words[2];
        memcpy(words, (const char *)bytes + at, sizeof words);
        sum.first += (big_endian ? be32toh(words[0]) : le32toh(words[0])) + sum.second;
        sum.second += (big_endian ? be32toh(words[1]) : le32toh(words[1])) + sum.first;
    }
    return sum;
}

static Checksum from_big_endian(Checksum stored) {
    return (Checksum){be32toh(stored.first), be32toh(stored.second)};
}

static bool checksum_equal(Checksum a, Checksum b) {
    return a.first == b.first && a.second == b.second;
}

static bool header_is_good(const WalHeader *header) {
    uint32_t magic = be32toh(header->magic);
    return (magic & ~1U) == MAGIC &&
           checksum_equal(
               add_words((Checksum){0}, header, offsetof(WalHeader, checksum), magic & 1),
               from_big_endian(header->checksum));
}

static bool frame_follows(const WalFrame *frame, Checksum before, bool big_endian) {
    Checksum sum = add_words(from_big_endian(before), frame, offsetof(WalFrame, salt), big_endian);
    sum = add_words(sum, frame->page, PAGE_BYTES, big_endian);
    return frame->page_number && checksum_equal(sum, from_big_endian(frame->checksum));
}

// All zeros, unless it is there and whole.
static IndexHeader read_index(const char *folder) {
    IndexHeader index;
    int file = open(path_in(folder, INDEX_NAME).text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return (IndexHeader){0};
    bool is_good = read_at(file, &index, sizeof index, 0) &&
                   checksum_equal(add_words((Checksum){0}, &index, offsetof(IndexHeader, checksum),
                                            BYTE_ORDER == BIG_ENDIAN),
                                  index.checksum);
    close(file);
    return is_good ? index : (IndexHeader){0};
}

static Finding examine_frames(int wal, const WalHeader *header) {
    Finding finding = {.salt = header->salt};
    Checksum before = header->checksum;
    bool is_unbroken = true;
    bool follows_dropped_commit = false;
    WalFrame frame;
    for (int64_t i = 0; read_at(wal, &frame, sizeof frame, frame_offset(i)); i++) {
        bool is_good =
            frame.salt == header->salt && frame_follows(&frame, before, be32toh(header->magic) & 1);
        if (is_good && follows_dropped_commit)
            finding.damage = "is damaged";
        is_unbroken = is_unbroken && is_good;
        if (is_unbroken && frame.commit)
            finding.good_frames = i + 1;
        follows_dropped_commit = !is_unbroken && is_good && frame.commit;
        before = frame.checksum;
    }
    return finding;
}

// A header is torn only as a cycle begins, and by then the database has all of the last cycle. So
// a bad header is damage if the first run of good frames has commits that the database lacks.
static bool has_commits_to_lose(int wal, int database, Checksum before) {
    Map differing = map_make(sizeof(uint64_t)); // page numbers, as a set
    bool has_begun = false;
    bool has_commits = false;
    WalFrame frame;
    for (int64_t i = 0; read_at(wal, &frame, sizeof frame, frame_offset(i)); i++) {
        bool is_good = frame_follows(&frame, before, BYTE_ORDER == BIG_ENDIAN);
        before = frame.checksum;
        if (!is_good && has_begun)
            break;
        if (!is_good)
            continue;
        has_begun = true;
        uint8_t page[PAGE_BYTES];
        uint64_t number = be32toh(frame.page_number);
        // A page past the end was cut off by that cycle, or else page 1 differs too.
        if (read_at(database, page, PAGE_BYTES, (int64_t)(number - 1) * PAGE_BYTES) &&
            memcmp(page, frame.page, PAGE_BYTES) != 0)
            map_put(&differing, &number, &differing);
        else
            map_remove(&differing, &number);
        if (frame.commit)
            has_commits = differing.count > 0;
    }
    map_free(&differing);
    return has_commits;
}

static Finding examine_files(int wal, int database, const IndexHeader *index) {
    WalHeader header = {0};
    bool has_header = read_at(wal, &header, sizeof header, 0) && header_is_good(&header);
    uint8_t mode[2];
    if (read_at(database, mode, sizeof mode, JOURNAL_MODE_OFFSET) && mode[0] == 1 && mode[1] == 1)
        return (Finding){.damage = has_header ? "belongs to another copy of the board" : NULL};

    if (!has_header) {
        bool is_loss = index->committed_frames > index->checkpointed_frames ||
                       has_commits_to_lose(wal, database, header.checksum);
        return (Finding){.damage = !is_loss ? NULL : wal < 0 ? "is missing" : "is damaged"};
    }
    Finding finding = examine_frames(wal, &header);
    if (index->salt == header.salt && index->committed_frames > finding.good_frames)
        finding.damage = "is damaged";
    return finding;
}

static Finding examine(const char *folder) {
    IndexHeader index = read_index(folder); // first, so that it is never ahead of the WAL
    int wal = open(path_in(folder, WAL_NAME).text, O_RDONLY | O_CLOEXEC);
    if (wal < 0 && errno != ENOENT)
        return (Finding){0}; // SQLite will fail to open it too, and say why
    int database = open(path_in(folder, STORE_FILE_NAME).text, O_RDONLY | O_CLOEXEC);
    Finding finding = examine_files(wal, database, &index);
    if (wal >= 0)
        close(wal);
    if (database >= 0)
        close(database);
    return finding;
}

bool wal_check(const char *folder, Error *error) {
    Finding first = examine(folder);
    if (!first.damage)
        return true;
    // A running server may have been writing a frame as we read it. Real damage stays where it is.
    Finding second = examine(folder);
    if (!second.damage || second.salt != first.salt || second.good_frames != first.good_frames)
        return true;
    return error_set(error, ERROR_STORAGE,
                     WAL_NAME " %s, so changes that were acked are lost. Restore a backup, or to "
                              "carry on without them, make an empty file called " ACCEPTANCE_NAME
                              " in that folder",
                     first.damage);
}

bool wal_cut(const char *folder, Error *error) {
    Finding finding = examine(folder);
    if (!finding.damage)
        return true;
    int64_t length = finding.good_frames ? frame_offset(finding.good_frames) : 0;
    if ((truncate(path_in(folder, WAL_NAME).text, length) != 0 && errno != ENOENT) ||
        (unlink(path_in(folder, INDEX_NAME).text) != 0 && errno != ENOENT))
        return error_set(error, ERROR_STORAGE, "cannot cut " WAL_NAME " short: %s",
                         strerror(errno));
    return true;
}

void wal_turn_on(char *database) {
    memset(database + JOURNAL_MODE_OFFSET, 2, 2);
}

void wal_remove(const char *folder) {
    unlink(path_in(folder, INDEX_NAME).text);
    unlink(path_in(folder, WAL_NAME).text);
}

bool wal_loss_is_accepted(const char *folder) {
    return access(path_in(folder, ACCEPTANCE_NAME).text, F_OK) == 0;
}

void wal_end_acceptance(const char *folder) {
    unlink(path_in(folder, ACCEPTANCE_NAME).text);
}
