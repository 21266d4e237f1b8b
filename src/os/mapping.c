/* Maps part of a file, and recovers from SIGBUS while it is read. */
#include "config.h"

#include "os/mapping.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static _Thread_local sigjmp_buf *volatile recovery_point;

/* Setting a flag would not do: on return, the faulting instruction runs again. */
static void on_bus_error(int number)
{
    if (recovery_point)
        siglongjmp(*recovery_point, 1);
    signal(number, SIG_DFL);
    raise(number);
}

static void install_handler(void)
{
    const struct sigaction action = {.sa_handler = on_bus_error, .sa_flags = SA_NODEFER};
    sigaction(SIGBUS, &action, NULL);
}

static bool use_guarded(struct span bytes, mapping_fn *use, void *context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    /* Our parent may have left SIGBUS blocked, and a blocked fault kills the process. */
    sigset_t bus_error;
    sigemptyset(&bus_error);
    sigaddset(&bus_error, SIGBUS);
    pthread_sigmask(SIG_UNBLOCK, &bus_error, NULL);

    sigjmp_buf here;
    if (sigsetjmp(here, 1) != 0) {
        recovery_point = NULL;
        return false;
    }
    recovery_point = &here;
    use(context, bytes);
    recovery_point = NULL;
    return true;
}

bool mapping_use(int fd, uint64_t offset, size_t size, mapping_fn *use, void *context)
{
    const size_t lead = (size_t)(offset % (uint64_t)sysconf(_SC_PAGESIZE));
    char *pages = mmap(NULL, lead + size, PROT_READ, MAP_SHARED, fd, (off_t)(offset - lead));
    if (pages == MAP_FAILED)
        return false;
    const bool used = use_guarded(span_at(pages + lead, size), use, context);
    munmap(pages, lead + size);
    return used;
}
