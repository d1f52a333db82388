#include "sw/simulate/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <time.h>
#include <unistd.h>

/* timeout(1) sends its signal twice in a row, which is no sign of impatience. */
enum {
    PATIENCE_SECONDS = 2
};

static atomic_int status;
static atomic_llong first_signal_time;

static void on_signal(int number)
{
    int none = 0;

    if (atomic_compare_exchange_strong(&status, &none, 128 + number)) {
        first_signal_time = time(NULL);
    } else if (number != SIGPIPE && first_signal_time &&
               time(NULL) - first_signal_time > PATIENCE_SECONDS) {
        _exit(status);
    }
}

void interrupt_catch(void)
{
    /* Without SA_RESTART, so that a program that waits for input is woken. */
    const struct sigaction action = {.sa_handler = on_signal};

    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGPIPE, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) {
        sigaction(SIGHUP, &action, NULL);
    }
}

int interrupt_status(void)
{
    return status;
}
