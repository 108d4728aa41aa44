// Drives the request parser alone, which runs hundreds of times as often as with a room behind it.
//
// Whatever comes in, a refusal must be one line that names a cause, and must go back as valid JSON
// with the request's id. What is accepted must be fit for the log.
#include "base/memory.h"
#include "base/text.h"
#include "protocol/notice.h"
#include "protocol/request.h"

#include <assert.h>
#include <cjson/cJSON.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_refusal(const Request *request, const Error *error) {
    assert(error->code != ERROR_NONE && error->message[0] && text_is_plain(error->message));
    Buffer text = notice_error(request->id, error);
    cJSON *reply = cJSON_ParseWithOpts(text.data, NULL, true);
    assert(reply && text_is_valid(text.data, text.length));
    assert(!cJSON_GetObjectItemCaseSensitive(reply, "id") == !request->id);
    cJSON_Delete(reply);
    buffer_free(&text);
}

static void check_accepted(const Request *request) {
    Buffer line = {0};
    request_describe(request, &line);
    assert(text_is_plain(line.data));
    buffer_free(&line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = memory_copy(data, size);
    Request request;
    Error error;
    if (request_parse(text, size, ROLE_ADMIN, false, &request, &error))
        check_accepted(&request);
    else
        check_refusal(&request, &error);
    request_free(&request);
    free(text);
    return 0;
}
