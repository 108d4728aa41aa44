// The recent chat.
#include "room/transcript.h"

#include "base/memory.h"
#include "base/number.h"
#include "protocol/notice.h"

#include <stdlib.h>
#include <string.h>

struct Transcript {
    ChatLine *lines; // oldest first
    size_t count, capacity, limit;
    int64_t last_line;
    SharedText *text; // or NULL
};

Transcript *transcript_create(const ChatLine *lines, size_t count) {
    Transcript *transcript = memory_alloc(sizeof *transcript);
    transcript->limit = count;
    for (size_t i = 0; i < count; i++)
        transcript_add(transcript, &lines[i]);
    transcript->last_line = count ? lines[count - 1].line : 0;
    return transcript;
}

static void forget_text(Transcript *transcript) {
    shared_text_release(transcript->text);
    transcript->text = NULL;
}

void transcript_destroy(Transcript *transcript) {
    forget_text(transcript);
    free(transcript->lines);
    free(transcript);
}

static void remove_at(Transcript *transcript, size_t index) {
    ChatLine *line = &transcript->lines[index];
    memmove(line, line + 1, (--transcript->count - index) * sizeof *line);
    forget_text(transcript);
}

void transcript_set_limit(Transcript *transcript, size_t limit) {
    if (limit == 0)
        forget_text(transcript);
    transcript->limit = limit;
    while (transcript->count > limit)
        remove_at(transcript, 0);
}

int64_t transcript_number_line(Transcript *transcript, int64_t time_ms) {
    transcript->last_line = number_max(transcript->last_line + 1, time_ms);
    return transcript->last_line;
}

void transcript_add(Transcript *transcript, const ChatLine *line) {
    if (transcript->limit == 0)
        return;
    if (transcript->count == transcript->limit)
        remove_at(transcript, 0);
    transcript->lines = memory_reserve(transcript->lines, &transcript->capacity,
                                       transcript->count + 1, sizeof *line);
    transcript->lines[transcript->count++] = *line;
    forget_text(transcript);
}

void transcript_remove(Transcript *transcript, int64_t line, int64_t player) {
    for (size_t i = transcript->count; i-- > 0;)
        if (transcript->lines[i].line == line || transcript->lines[i].player == player)
            remove_at(transcript, i);
}

SharedText *transcript_text(Transcript *transcript) {
    if (!transcript->text && transcript->limit)
        transcript->text =
            shared_text_create(notice_recent_chat(transcript->lines, transcript->count));
    return transcript->text;
}
