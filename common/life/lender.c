// Lends threads by starting them.
#include "life/lender.h"

#include "base/memory.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

typedef struct Call {
    LentTask *task;
    void *argument;
} Call;

static void *make_call(void *argument) {
    Call call = *(Call *)argument;
    free(argument);
    call.task(call.argument);
    return NULL;
}

static bool start_thread(void *context, LentTask *task, void *argument) {
    (void)context;
    Call *call = memory_copy(&(Call){task, argument}, sizeof *call);
    // Signals are for the program's own threads.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    bool started = pthread_create(&thread, NULL, make_call, call) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    else
        free(call);
    return started;
}

ThreadLender lender_of_new_threads(void) {
    return (ThreadLender){.lend = start_thread};
}
