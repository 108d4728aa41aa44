// SIGINT and SIGTERM as a descriptor, which a loop can poll.
#include "net/signals.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

static sigset_t stop_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    return signals;
}

int signals_open(Error *error) {
    sigset_t signals = stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    int descriptor = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC);
    if (descriptor < 0)
        error_format(error, ERROR_STORAGE, "cannot wait for signals: %s", strerror(errno));
    return descriptor;
}

int signals_take(int descriptor) {
    struct signalfd_siginfo caught;
    return read(descriptor, &caught, sizeof caught) > 0 ? (int)caught.ssi_signo : 0;
}

void signals_restore(void) {
    sigset_t signals = stop_signals();
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_DFL);
}
