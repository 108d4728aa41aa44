// The log of what operators and admins do. It never holds a token.
#include "hub/state.h"

#include <inttypes.h>

static bool is_an_act(RequestType type) {
    bool only_lists = type == REQUEST_EDITS || type == REQUEST_SAVES;
    return request_role(type) >= ROLE_OPERATOR && !only_lists;
}

void audit_log(const Hub *hub, const Player *by, const Request *request) {
    if (!is_an_act(request->type))
        return;
    char address[ADDRESS_TEXT_SIZE];
    address_format(by->address, address);
    Buffer act = {0};
    request_describe(request, &act);
    // The name comes last, since it is the one part that its owner can make look like anything.
    log_write(&hub->config.log, LOG_LEVEL_INFO, "act: %s, by player %" PRId64 " at %s, named %s",
              act.data, by->id, address, by->name);
    buffer_free(&act);
}

void audit_log_wrong_token(const Hub *hub, Address from) {
    char address[ADDRESS_TEXT_SIZE];
    address_format(from, address);
    log_write(&hub->config.log, LOG_LEVEL_WARNING, "a wrong token came from %s", address);
}
