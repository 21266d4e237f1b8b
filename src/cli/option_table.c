#include "cli/option_table.h"

#define VERBOSITIES (ONLY(QUIET) | ONLY(STATUS) | ONLY(WARN))

/* clang-format off */
const struct option_spec option_specs[OPTION_COUNT + 1] = {
    [OPTION_ALGORITHM] = {"algorithm", 'a', "NAME",
        .heading = "Choose the CRC",
        .help = "crc32 (the default), crc32c, crc16-xmodem, ..."},
    [OPTION_LIST_ALGORITHMS] = {"list-algorithms",
        .help = "list the names that -a takes, with parameters"},

    [OPTION_BINARY] = {"binary", 'b',
        .heading = "Shape the output",
        .help = "mark names with '*'",
        .overrides = ONLY(TEXT), .excludes = ONLY(CHECK)},
    [OPTION_TEXT] = {"text", 't',
        .help = "mark names with a space (the default)",
        .overrides = ONLY(BINARY), .excludes = ONLY(CHECK) | ONLY(TAG)},
    [OPTION_TAG] = {"tag",
        .help = "print BSD-style lines, which name the algorithm",
        .overrides = ONLY(TEXT), .excludes = ONLY(CHECK)},
    [OPTION_ZERO] = {"zero", 'z',
        .help = "end lines with NUL, and do not escape names",
        .excludes = ONLY(CHECK)},

    [OPTION_CHECK] = {"check", 'c',
        .heading = "Verify",
        .help = "read lists from the FILEs and verify their entries"},
    [OPTION_IGNORE_MISSING] = {"ignore-missing",
        .help = "pass over files that do not exist",
        .needs = ONLY(CHECK)},
    [OPTION_QUIET] = {"quiet",
        .help = "do not print OK for each good file",
        .overrides = VERBOSITIES, .needs = ONLY(CHECK)},
    [OPTION_STATUS] = {"status",
        .help = "print no verdicts; the exit status tells",
        .overrides = VERBOSITIES, .needs = ONLY(CHECK)},
    [OPTION_STRICT] = {"strict",
        .help = "fail if any line of a list is malformed",
        .needs = ONLY(CHECK)},
    [OPTION_WARN] = {"warn", 'w',
        .help = "name each malformed line",
        .overrides = VERBOSITIES, .needs = ONLY(CHECK)},

    [OPTION_KERNEL] = {"kernel", 'k', "NAME",
        .heading = "Tune and inspect",
        .help = "force a kernel (the default is auto)"},
    [OPTION_LIST_KERNELS] = {"list-kernels",
        .help = "list the kernels, and which can run here"},
    [OPTION_BENCHMARK] = {"benchmark",
        .help = "time every kernel on this machine",
        .excludes = ONLY(CHECK) | ONLY(KERNEL)},
    [OPTION_DEBUG] = {"debug",
        .help = "say which kernel is in use"},

    [OPTION_HELP] = {"help",
        .heading = "About",
        .help = "print this summary"},
    [OPTION_VERSION] = {"version",
        .help = "print the version"},
};
/* clang-format on */
