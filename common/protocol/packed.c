// The packed encoding of a chunk.
//
// A set of pixels is the Rice-coded gaps between them. That one code is near the entropy whether
// few pixels are set or, listing the others, nearly all; and with k = 0 it is a plain bitmap.
#include "protocol/packed.h"

#include <endian.h>
#include <string.h>

enum {
    CHUNK_PIXELS = CHUNK_SIDE * CHUNK_SIDE,
    DIGIT_BITS = 6,
    RICE_K_BITS = 4,
    COUNT_BITS = 13,
    LONGEST_PUT = 32,
    GAPS_AT_A_TIME = 8,
    PLANE_COUNT_BITS = 3,
    // Every set, each no longer than a bitmap, and a changed colour for every pixel, with headers.
    MAX_BITS = (2 + AGE_BITS) * (CHUNK_PIXELS + 32) + (1 + COLOR_BITS) * CHUNK_PIXELS,
};

// Bits go into bytes, high bit first, and become digits at the end.
typedef struct BitWriter {
    uint8_t *next;    // the byte being filled, with room for a whole word from there
    uint64_t pending; // ends with that byte's bits so far
    int pending_count;
} BitWriter;

// It stores a word every time, since a branch on whether one is full would often be mispredicted.
static inline void put_bits(BitWriter *writer, uint32_t bits, int count) {
    writer->pending_count += count;
    writer->pending = writer->pending << count | bits;
    uint64_t word = htobe64(writer->pending << (64 - writer->pending_count));
    memcpy(writer->next, &word, sizeof word);
    writer->next += writer->pending_count >> 3;
    writer->pending_count &= 7;
}

// Reads up to a word past the bits, which must be zeros as far as the last digit reaches.
static void append_digits(Buffer *out, const uint8_t *bytes, size_t bit_count) {
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    size_t length = (bit_count + DIGIT_BITS - 1) / DIGIT_BITS, end = out->length + length;
    char *digits = buffer_extend(out, length + 3);
    for (size_t i = 0; i < length; i += 4, bytes += 3) {
        uint32_t group = (uint32_t)(bytes[0] << 16 | bytes[1] << 8 | bytes[2]);
        digits[i] = alphabet[group >> 18];
        digits[i + 1] = alphabet[group >> 12 & 63];
        digits[i + 2] = alphabet[group >> 6 & 63];
        digits[i + 3] = alphabet[group & 63];
    }
    buffer_truncate(out, end);
}

// Sets

// The gaps between the pixels whose bit differs from `background`, followed by GAPS_AT_A_TIME
// zeros. Returns how many.
static int find_gaps(const Bitmap *set, uint64_t background, uint16_t *gaps) {
    int count = 0;
    int next = 0;
    for (int y = 0; y < CHUNK_SIDE; y++) {
        for (uint64_t row = set->rows[y] ^ background; row; row &= row - 1) {
            int pixel = y * CHUNK_SIDE + __builtin_ctzll(row);
            gaps[count++] = (uint16_t)(pixel - next);
            next = pixel + 1;
        }
    }
    memset(&gaps[count], 0, GAPS_AT_A_TIME * sizeof *gaps);
    return count;
}

static int rice_bits(const uint16_t *gaps, int count, int k) {
    typedef uint16_t Gaps __attribute__((vector_size(GAPS_AT_A_TIME * sizeof *gaps)));
    Gaps sums = {0};
    for (int i = 0; i < count; i += GAPS_AT_A_TIME) {
        Gaps some;
        memcpy(&some, &gaps[i], sizeof some);
        sums += some >> k;
    }
    int bits = count * (k + 1);
    for (int lane = 0; lane < GAPS_AT_A_TIME; lane++)
        bits += sums[lane];
    return bits;
}

// The length has one minimum in k, at or below the k that suits pixels spread evenly.
static int choose_k(const uint16_t *gaps, int count) {
    int k = count ? 31 - __builtin_clz((unsigned)(CHUNK_PIXELS / count)) : 0;
    for (int bits = rice_bits(gaps, count, k); k > 0; k--) {
        int with_less = rice_bits(gaps, count, k - 1);
        if (with_less > bits)
            break;
        bits = with_less;
    }
    return k;
}

static void put_set(BitWriter *writer, const Bitmap *set) {
    bool is_empty = bitmap_is_empty(set);
    put_bits(writer, !is_empty, 1);
    if (is_empty)
        return;

    uint16_t gaps[CHUNK_PIXELS + GAPS_AT_A_TIME];
    int count = find_gaps(set, 0, gaps);
    bool inverted = count > CHUNK_PIXELS / 2;
    if (inverted)
        count = find_gaps(set, UINT64_MAX, gaps);
    int k = choose_k(gaps, count);
    put_bits(writer, inverted, 1);
    put_bits(writer, (uint32_t)k, RICE_K_BITS);
    put_bits(writer, (uint32_t)count, COUNT_BITS);
    BitWriter near = *writer; // stays in registers, which the stores of bytes might otherwise alias
    for (int i = 0; i < count; i++) {
        int zeros = gaps[i] >> k;
        for (; zeros > LONGEST_PUT; zeros -= LONGEST_PUT)
            put_bits(&near, 0, LONGEST_PUT);
        put_bits(&near, 1U << k | (gaps[i] & ((1U << k) - 1)), zeros + 1 + k);
    }
    *writer = near;
}

// Colours

static int list_colors(const Chunk *chunk, const Bitmap *pixels, uint8_t *colors) {
    int count = 0;
    for (int y = 0; y < CHUNK_SIDE; y++)
        for (uint64_t row = pixels->rows[y]; row; row &= row - 1)
            colors[count++] = (uint8_t)chunk_get(chunk, __builtin_ctzll(row), y);
    return count;
}

static void put_colors(BitWriter *writer, const Chunk *chunk, const Bitmap *lit,
                       const Bitmap *recolored) {
    uint8_t colors[CHUNK_PIXELS];
    int count = 0;
    if (chunk->mixed) {
        count = list_colors(chunk, lit, colors);
        count += list_colors(chunk, recolored, colors + count);
    } else if (!bitmap_is_empty(lit) || !bitmap_is_empty(recolored)) {
        colors[count++] = chunk->color;
    }
    if (count == 0)
        return;

    bool varied = false;
    for (int i = 1; i < count; i++)
        varied |= colors[i] != colors[0];
    put_bits(writer, colors[0], COLOR_BITS);
    put_bits(writer, varied, 1);
    for (int i = 1; varied && i < count; i++) {
        if (colors[i] == colors[i - 1])
            put_bits(writer, 0, 1);
        else
            put_bits(writer, 1U << COLOR_BITS | colors[i], 1 + COLOR_BITS);
    }
}

// Ages

// Puts nothing if no age has changed, so two-state chunks end with their colours.
static void put_ages(BitWriter *writer, const Chunk *before, const Chunk *after) {
    Bitmap flipped[AGE_BITS];
    int count = 0;
    for (int bit = 0; bit < after->age_bits || (before && bit < before->age_bits); bit++) {
        for (int y = 0; y < CHUNK_SIDE; y++) {
            uint64_t held = before ? chunk_age_row(before, bit, y) & after->alive.rows[y] : 0;
            flipped[bit].rows[y] = held ^ chunk_age_row(after, bit, y);
        }
        if (!bitmap_is_empty(&flipped[bit]))
            count = bit + 1;
    }
    if (count > 0)
        put_bits(writer, 1U << PLANE_COUNT_BITS | (uint32_t)(count - 1), 1 + PLANE_COUNT_BITS);
    for (int bit = 0; bit < count; bit++)
        put_set(writer, &flipped[bit]);
}

// Chunks

void packed_write_chunk(Buffer *out, Point position, const Chunk *before, const Chunk *after) {
    bool replace = !before || bitmap_is_empty(&after->alive);
    Bitmap flipped = after->alive;
    Bitmap lit = after->alive;
    Bitmap recolored = {0};
    if (!replace) {
        for (int y = 0; y < CHUNK_SIDE; y++) {
            flipped.rows[y] ^= before->alive.rows[y];
            lit.rows[y] &= ~before->alive.rows[y];
        }
        chunk_find_recolored(before, after, &recolored);
    }

    uint8_t bytes[MAX_BITS / 8 + 2 * sizeof(uint64_t)];
    BitWriter writer = {.next = bytes};
    put_bits(&writer, replace, 1);
    put_set(&writer, &flipped);
    put_set(&writer, &recolored);
    put_colors(&writer, after, &lit, &recolored);
    put_ages(&writer, replace ? NULL : before, after);

    buffer_append_char(out, ',');
    buffer_append_integer(out, position.x);
    buffer_append_char(out, ',');
    buffer_append_integer(out, position.y);
    buffer_append_text(out, ",\"");
    append_digits(out, bytes, (size_t)(writer.next - bytes) * 8 + (size_t)writer.pending_count);
    buffer_append_char(out, '"');
}

void packed_write_live_cells(Buffer *out, Point position, const Chunk *before, const Chunk *after) {
    Chunk spares[2];
    packed_write_chunk(out, position, before ? chunk_without_states(before, 2, &spares[0]) : NULL,
                       chunk_without_states(after, 2, &spares[1]));
}
