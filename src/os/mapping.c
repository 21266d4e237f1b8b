#include "config.h"

#include "os/mapping.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static _Thread_local sigjmp_buf *volatile escape;

/* The kernels hold no lock and allocate nothing, so it is safe to jump out of one. */
static void on_bus_error(int number)
{
    if (escape)
        siglongjmp(*escape, 1);
    signal(number, SIG_DFL);
    raise(number);
}

static void install_handler(void)
{
    const struct sigaction action = {.sa_handler = on_bus_error, .sa_flags = SA_NODEFER};
    sigaction(SIGBUS, &action, NULL);
}

static bool add_guarded(struct stretch *stretch, const struct job *job, const uint8_t *data,
                        size_t size)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    /* A mask is inherited, and a fault that is blocked kills. */
    sigset_t bus_error;
    sigemptyset(&bus_error);
    sigaddset(&bus_error, SIGBUS);
    pthread_sigmask(SIG_UNBLOCK, &bus_error, NULL);

    sigjmp_buf here;
    if (sigsetjmp(here, 1) != 0) {
        escape = NULL;
        return false;
    }
    escape = &here;
    struct stretch longer = *stretch;
    stretch_add(&longer, job, data, size);
    escape = NULL;
    *stretch = longer;
    return true;
}

bool mapping_add(struct stretch *stretch, const struct job *job, int fd, uint64_t offset,
                 size_t size)
{
    const size_t lead = (size_t)(offset % (uint64_t)sysconf(_SC_PAGESIZE));
    uint8_t *window = mmap(NULL, lead + size, PROT_READ, MAP_SHARED, fd, (off_t)(offset - lead));
    if (window == MAP_FAILED)
        return false;
    const bool added = add_guarded(stretch, job, window + lead, size);
    munmap(window, lead + size);
    return added;
}
