// Versions of chunks.
#include "view/chunk_version.h"

#include "base/memory.h"
#include "system/limits.h"

#include <stdlib.h>

static size_t image_bytes(const Chunk *image) {
    return image ? chunk_size(image) : 0;
}

// The image of a version that is leaving the mirror: its own, unless a message still needs that.
static Chunk *inherit_image(ChunkVersion *old) {
    Chunk *image = old->image;
    if (image && old->holders > 1)
        return memory_copy(image, chunk_size(image));
    old->image = NULL;
    return image;
}

ChunkVersion *version_create(ChunkVersion *old, Chunk *image, Point position, int64_t frame,
                             int64_t now_ns, ViewUsage *usage) {
    ChunkVersion *version = memory_alloc(sizeof *version);
    *version = (ChunkVersion){
        .holders = 1,
        .usage = usage,
        .position = position,
        .image = image,
        .before = old ? inherit_image(old) : NULL,
        .since = frame,
        .before_since = old ? old->since : 0,
        .since_ns = now_ns,
    };
    version->bytes =
        (uint32_t)(sizeof *version + image_bytes(image) + image_bytes(version->before));
    version->has_dying =
        (image && image->age_bits) || (version->before && version->before->age_bits);
    usage->versions++;
    version_release(old);
    return version;
}

ChunkVersion *version_hold(ChunkVersion *version) {
    version->holders++;
    return version;
}

void version_release(ChunkVersion *version) {
    if (!version || --version->holders > 0)
        return;
    for (int form = 0; form < FORM_COUNT; form++) {
        version->usage->text_bytes -= version->texts[form].capacity;
        buffer_free(&version->texts[form]);
    }
    version->usage->versions--;
    free(version->image);
    free(version->before);
    free(version);
}

const Buffer *version_text(ChunkVersion *version, ChunkForm form, Buffer *scratch, int *encoded) {
    Buffer *kept = &version->texts[form];
    if (kept->data)
        return kept;

    buffer_truncate(scratch, 0);
    frame_text_chunk(scratch, form, version->position, version->before, version->image);
    ++*encoded;
    if (version->usage->text_bytes + scratch->length >= MAX_CACHED_TEXT_BYTES)
        return scratch;
    buffer_append(kept, scratch->data, scratch->length);
    version->usage->text_bytes += kept->capacity;
    return kept;
}
