/* For the library that the tests preload into crcsum. */
#ifndef TESTS_PRELOAD_H
#define TESTS_PRELOAD_H

#include <dlfcn.h>

/* The name that crcsum's call has in the library: pread64 for pread, and so on. */
#if __GLIBC__ && _FILE_OFFSET_BITS == 64
#define WIDE "64"
#else
#define WIDE ""
#endif

#define REAL(function, suffix) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function suffix))

#endif
