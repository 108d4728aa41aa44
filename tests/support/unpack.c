// A decoder of the packed encoding.
#include "support/unpack.h"

#include <string.h>

typedef struct Reader {
    const char *text;
    size_t bit_count;
    size_t at;
    bool failed;
} Reader;

static int read_bits(Reader *reader, int count) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    int value = 0;
    for (int i = 0; i < count; i++, reader->at++) {
        const char *digit =
            reader->at < reader->bit_count ? strchr(digits, reader->text[reader->at / 6]) : NULL;
        reader->failed |= !digit;
        value = value << 1 | (digit ? (int)((digit - digits) >> (5 - reader->at % 6) & 1) : 0);
    }
    return value;
}

static void read_set(Reader *reader, bool *set) {
    memset(set, false, PICTURE_PIXELS);
    if (!read_bits(reader, 1))
        return;
    bool inverted = read_bits(reader, 1);
    int k = read_bits(reader, 4);
    int count = read_bits(reader, 13);
    memset(set, inverted, PICTURE_PIXELS);
    for (int i = 0, pixel = 0; i < count && !reader->failed; i++, pixel++) {
        while (!read_bits(reader, 1) && !reader->failed)
            pixel += 1 << k;
        pixel += read_bits(reader, k);
        reader->failed |= pixel >= PICTURE_PIXELS;
        if (!reader->failed)
            set[pixel] = !inverted;
    }
}

static void read_colors(Reader *reader, const int *pixels, int count, Picture *picture) {
    if (count == 0)
        return;
    int color = read_bits(reader, 4);
    bool varied = read_bits(reader, 1);
    for (int i = 0; i < count; i++) {
        if (i > 0 && varied && read_bits(reader, 1))
            color = read_bits(reader, 4);
        picture->pixels[pixels[i]] = (uint8_t)(color + 1);
    }
}

static void read_ages(Reader *reader, Picture *picture) {
    if (reader->at == reader->bit_count)
        return;
    if (!read_bits(reader, 1)) {
        reader->at--;
        return;
    }
    int count = read_bits(reader, 3) + 1;
    for (int bit = 0; bit < count; bit++) {
        bool flipped[PICTURE_PIXELS];
        read_set(reader, flipped);
        for (int pixel = 0; pixel < PICTURE_PIXELS; pixel++)
            picture->ages[pixel] ^= (uint8_t)(flipped[pixel] << bit);
    }
}

bool unpack_chunk(const char *text, Picture *picture) {
    Reader reader = {.text = text, .bit_count = 6 * strlen(text)};
    if (read_bits(&reader, 1))
        *picture = (Picture){0};
    bool flipped[PICTURE_PIXELS];
    bool recolored[PICTURE_PIXELS];
    read_set(&reader, flipped);
    read_set(&reader, recolored);

    int painted[2 * PICTURE_PIXELS];
    int count = 0;
    for (int pixel = 0; pixel < PICTURE_PIXELS; pixel++) {
        if (flipped[pixel] && picture->pixels[pixel])
            picture->pixels[pixel] = picture->ages[pixel] = 0;
        else if (flipped[pixel])
            painted[count++] = pixel;
    }
    for (int pixel = 0; pixel < PICTURE_PIXELS; pixel++) {
        if (recolored[pixel])
            painted[count++] = pixel;
        reader.failed |= recolored[pixel] && !picture->pixels[pixel];
    }
    read_colors(&reader, painted, count, picture);
    read_ages(&reader, picture);
    return !reader.failed && reader.bit_count - reader.at < 6;
}
