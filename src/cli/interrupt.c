/* Turns SIGHUP, SIGINT and SIGTERM into a flag. */
#include "config.h"

#include "cli/interrupt.h"

#include "base/clock.h"
#include "cli/output/output.h"
#include "cli/output/progress.h"

#include <signal.h>

enum {
    /* timeout(1) signals the process and then its group. That is one request, not two. */
    SAME_REQUEST_NANOSECONDS = NANOSECONDS_PER_SECOND / 10
};

/* The handler may run on two threads at once. */
static atomic_bool is_cancelled;
static atomic_int caught_signal;
static _Atomic uint64_t first_signal_time;

static void die_of(int signal_number)
{
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

/* A terminal that closes may send SIGHUP twice, so that never counts as a second request. */
static void take_signal(int signal_number)
{
    const uint64_t now = clock_nanoseconds();
    uint64_t first = 0;
    if (atomic_compare_exchange_strong(&first_signal_time, &first, now)) {
        caught_signal = signal_number;
        is_cancelled = true;
    } else if (signal_number != SIGHUP && now > first + SAME_REQUEST_NANOSECONDS) {
        die_of(signal_number);
    }
}

/* One that is ignored stays so. */
static void catch_signal(int signal_number)
{
    struct sigaction action;
    if (sigaction(signal_number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){.sa_handler = take_signal, .sa_flags = SA_RESTART};
    sigaction(signal_number, &action, NULL);
}

const atomic_bool *interrupt_catch(void)
{
    catch_signal(SIGHUP);
    catch_signal(SIGINT);
    catch_signal(SIGTERM);
    return &is_cancelled;
}

void interrupt_obey(void)
{
    if (caught_signal == 0)
        return;
    output_flush();
    progress_suspend();
    die_of(caught_signal);
}
