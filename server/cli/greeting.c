// What `serve` prints once it is ready: where it is, the admin link, and how to let friends in.
#include "cli/greeting.h"

#include "net/ip.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_ADDRESSES_SHOWN = 8,
};

static void add_admin_link(Buffer *text, const Url *url, const AdminToken *token) {
    // A log may be kept and read by others, so it gets the link only once.
    if (token->source == TOKEN_NEW || (token->source == TOKEN_STORED && isatty(STDOUT_FILENO))) {
        buffer_append_text(text, "Your admin link, to keep to yourself: ");
        url_append_link(text, url, token->text.data);
        buffer_append_char(text, '\n');
    } else {
        buffer_append_text(text, "`lifeboard ctl link` prints the admin link.\n");
    }
}

static void add_invitation(Buffer *text, const Url *url) {
    buffer_append_text(text, "Friends can join at ");
    url_append(text, url);
    buffer_append_char(text, '\n');
}

static void add_own_addresses(Buffer *text, const Listener *listener, bool secure) {
    bool is_private = true;
    for (size_t i = 0; i < listener->count; i++)
        is_private = is_private && ip_is_loopback(listener->addresses[i]);
    if (is_private) {
        buffer_append_text(text, "Only this machine can reach the board. To let friends in, "
                                 "start it with --host 0.0.0.0\n");
        return;
    }
    Address addresses[MAX_ADDRESSES_SHOWN];
    size_t count = listener_outside_addresses(listener, addresses, MAX_ADDRESSES_SHOWN);
    for (size_t i = 0; i < count; i++) {
        char host[ADDRESS_TEXT_SIZE];
        address_format(addresses[i], host);
        Url url = url_make(secure, host, listener->port);
        add_invitation(text, &url);
    }
    buffer_append_text(text, "If they reach it by another name, through a router, proxy or "
                             "container, give that as --public-url.\n");
}

// Programs read this line, so it always has the port.
static void add_address(Buffer *text, const Access *access, const Listener *listener) {
    Url own = url_make(access->tls_cert, access->hosts.items[0], listener->port);
    buffer_printf(
        text, strchr(own.host, ':') ? "listening on %s://[%s]:%d/\n" : "listening on %s://%s:%d/\n",
        own.secure ? "https" : "http", own.host, own.port);
}

// In one write, so that whoever has read the first line has them all.
static void print_and_free(Buffer *text) {
    fputs(text->data, stdout);
    fflush(stdout);
    buffer_free(text);
}

void greeting_print_address(const Access *access, const Listener *listener) {
    Buffer text = {0};
    add_address(&text, access, listener);
    print_and_free(&text);
}

void greeting_print(const Access *access, const Listener *listener, const AdminToken *token) {
    Url local = access_local_url(access);
    Url public;
    Error ignored; // it was checked with the other flags
    access_public_url(access, &local, &public, &ignored);

    Buffer text = {0};
    add_address(&text, access, listener);
    add_admin_link(&text, &public, token);
    if (access->public_url)
        add_invitation(&text, &public);
    else
        add_own_addresses(&text, listener, local.secure);
    print_and_free(&text);
}
