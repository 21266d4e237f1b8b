/* The table of options, and the text of --help that is made from it. */
#include "cli/options/option_table.h"

#include <stdio.h>

#define VERBOSITIES (ONLY(QUIET) | ONLY(STATUS) | ONLY(WARN))
#define CHECKING (ONLY(CHECK) | ONLY(CHECK_EMBEDDED))
#define VERIFYING (CHECKING | ONLY(EXPECT) | ONLY(CHECK_TRAILER) | ONLY(IDENTIFY))
#define WALKING (ONLY(RECURSIVE) | ONLY(AUDIT) | ONLY(UPDATE))
#define FIXED_LAYOUTS (ONLY(SFV) | ONLY(CKSUM))
#define LINEWISE (ONLY(LINES) | ONLY(KEYSLOT))
#define IN_PIECES (ONLY(PART_SIZE) | ONLY(COMBINE))
#define ALL_BUT(set) (~((set) | ONLY(ALGORITHM) | ONLY(DIRECTORY) | ONLY(DEBUG)))

/* clang-format off */
const struct option_spec option_specs[OPTION_COUNT + 1] = {
    [OPTION_ALGORITHM] = {.name = "algorithm", .letter = 'a', .argument = "NAME",
        .heading = "Choose the CRC",
        .help = "crc32 (the default), crc32c, crc16-xmodem, ..."},
    [OPTION_LIST_ALGORITHMS] = {.name = "list-algorithms",
        .help = "list the names that -a takes, with parameters",
        .excludes = ALL_BUT(ONLY(LIST_ALGORITHMS))},

    [OPTION_RECURSIVE] = {.name = "recursive", .letter = 'r',
        .heading = "Choose the input",
        .help = "read whole directories; with -c, check their lists"},
    [OPTION_DEREFERENCE] = {.name = "dereference", .letter = 'L',
        .help = "follow symbolic links inside directories",
        .needs = WALKING},
    [OPTION_EXCLUDE] = {.name = "exclude", .argument = "GLOB",
        .help = "skip the files and folders that match: '*.tmp'",
        .needs = WALKING},
    [OPTION_FILES0_FROM] = {.name = "files0-from", .argument = "FILE",
        .help = "take the names from FILE, each ended by NUL"},
    [OPTION_STRING] = {.name = "string", .argument = "TEXT",
        .help = "read this text in place of a file",
        .excludes = CHECKING | ONLY(RECURSIVE) | ONLY(FILES0_FROM)},
    [OPTION_HEX] = {.name = "hex", .argument = "BYTES",
        .help = "read these bytes in place of a file: '31 0x32,33'",
        .excludes = CHECKING | ONLY(RECURSIVE) | ONLY(FILES0_FROM)},
    [OPTION_HEX_LINES] = {.name = "hex-lines",
        .help = "take each line of the FILEs as a frame in hex",
        .excludes = CHECKING | LINEWISE | IN_PIECES | ONLY(UPDATE) | ONLY(HEX) | ONLY(SFV) | ONLY(TEE)},
    [OPTION_OFFSET] = {.name = "offset", .argument = "SIZE",
        .help = "skip SIZE bytes of each input: 512, 0x200, 8M"},
    [OPTION_LENGTH] = {.name = "length", .argument = "SIZE",
        .help = "read SIZE bytes; -SIZE stops that far from the end"},
    [OPTION_SWAP] = {.name = "swap", .argument = "SIZE",
        .help = "reverse each word of SIZE bytes: 2, 4 or 8",
        .excludes = LINEWISE | IN_PIECES | ONLY(UPDATE)},
    [OPTION_NO_CACHE] = {.name = "no-cache",
        .help = "read from the disk, and not from the page cache",
        .excludes = LITERAL_OPTIONS},
    [OPTION_DIRECTORY] = {.name = "directory", .letter = 'C', .argument = "DIR",
        .help = "change to DIR before anything else"},

    [OPTION_BINARY] = {.name = "binary", .letter = 'b',
        .heading = "Shape the output",
        .help = "mark names with '*'",
        .overrides = ONLY(TEXT), .excludes = VERIFYING},
    [OPTION_TEXT] = {.name = "text", .letter = 't',
        .help = "mark names with a space (the default)",
        .overrides = ONLY(BINARY), .excludes = VERIFYING | ONLY(TAG)},
    [OPTION_TAG] = {.name = "tag",
        .help = "print BSD-style lines, which name the algorithm",
        .overrides = ONLY(TEXT), .excludes = VERIFYING},
    [OPTION_SFV] = {.name = "sfv",
        .help = "print an SFV list (crc32 only)",
        .excludes = VERIFYING | ONLY(TAG) | ONLY(CKSUM) | ONLY(ZERO)},
    [OPTION_CKSUM] = {.name = "cksum",
        .help = "print what POSIX cksum prints",
        .excludes = VERIFYING | ONLY(TAG)},
    [OPTION_BASE64] = {.name = "base64",
        .help = "print base64, as cloud storage shows it",
        .excludes = VERIFYING | FIXED_LAYOUTS},
    [OPTION_RAW] = {.name = "raw",
        .help = "write only the value, as bytes",
        .excludes = VERIFYING | FIXED_LAYOUTS | ONLY(TAG) | ONLY(BASE64)},
    [OPTION_ENDIAN] = {.name = "endian", .argument = "ORDER",
        .help = "print and read values in big or little byte order",
        .excludes = ONLY(CKSUM) | ONLY(KEYSLOT) | ONLY(UPDATE)},
    [OPTION_NO_NAMES] = {.name = "no-names",
        .help = "print the value alone",
        .excludes = VERIFYING | ONLY(TAG) | ONLY(SFV)},
    [OPTION_JSON] = {.name = "json",
        .help = "print a JSON object for each value or verdict",
        .excludes = ONLY(RAW) | ONLY(NO_NAMES)},
    [OPTION_ZERO] = {.name = "zero", .letter = 'z',
        .help = "end lines with NUL, and do not escape names",
        .excludes = ONLY(CHECK_EMBEDDED)},
    [OPTION_TEE] = {.name = "tee",
        .help = "copy the input to stdout, and print on stderr",
        .excludes = ONLY(CHECK) | LINEWISE | ONLY(COMBINE)},

    [OPTION_CHECK] = {.name = "check", .letter = 'c',
        .heading = "Verify",
        .help = "read lists from the FILEs and verify their entries"},
    [OPTION_ONLY] = {.name = "only", .argument = "PATH",
        .help = "with -c, verify just the entries at or below PATH",
        .needs = ONLY(CHECK)},
    [OPTION_SLICE] = {.name = "slice", .argument = "K/N",
        .help = "with -c, verify just the Kth of N shares of a list",
        .excludes = ONLY(AUDIT), .needs = ONLY(CHECK)},
    [OPTION_AUDIT] = {.name = "audit", .argument = "DIR",
        .help = "with -c, also find what is new or has moved in DIR",
        .excludes = ONLY(IGNORE_MISSING), .needs = ONLY(CHECK)},
    [OPTION_EXPECT] = {.name = "expect", .argument = "VALUE",
        .help = "verify each FILE against VALUE",
        .excludes = CHECKING},
    [OPTION_CHECK_TRAILER] = {.name = "check-trailer",
        .help = "verify the CRC that each FILE ends with",
        .excludes = CHECKING | IN_PIECES | ONLY(EXPECT)},
    [OPTION_CHECK_EMBEDDED] = {.name = "check-embedded",
        .help = "verify the CRC in each name, as in 'a [CBF43926]'",
        .excludes = ONLY(CHECK)},
    [OPTION_IDENTIFY] = {.name = "identify",
        .help = "find out which CRC the FILEs end with",
        .excludes = CHECKING | IN_PIECES | ONLY(ALGORITHM) | ONLY(JSON) | ONLY(TEE)},
    [OPTION_IGNORE_MISSING] = {.name = "ignore-missing",
        .help = "pass over files that do not exist",
        .needs = VERIFYING | ONLY(UPDATE)},
    [OPTION_QUIET] = {.name = "quiet", .letter = 'q',
        .help = "print only the failures",
        .overrides = VERBOSITIES, .needs = VERIFYING | ONLY(UPDATE)},
    [OPTION_STATUS] = {.name = "status",
        .help = "print no verdicts; the exit status tells",
        .overrides = VERBOSITIES, .needs = VERIFYING | ONLY(UPDATE)},
    [OPTION_STRICT] = {.name = "strict",
        .help = "fail a list that has a heading or a signature",
        .needs = ONLY(CHECK)},
    [OPTION_WARN] = {.name = "warn", .letter = 'w',
        .help = "name each malformed line",
        .overrides = VERBOSITIES, .needs = ONLY(CHECK)},

    [OPTION_UPDATE] = {.name = "update", .argument = "LIST",
        .heading = "Keep a list",
        .help = "create LIST, or add new files to it",
        .excludes = VERIFYING | LINEWISE | LITERAL_OPTIONS | RANGE_OPTIONS | ONLY(CKSUM) | ONLY(RAW) |
                    ONLY(NO_NAMES) | ONLY(TEE) | IN_PIECES},
    [OPTION_ADD_ONLY] = {.name = "add-only",
        .excludes = ONLY(ACCEPT), .needs = ONLY(UPDATE)},
    [OPTION_ACCEPT] = {.name = "accept",
        .help = "let the update record edits and deletions",
        .needs = ONLY(UPDATE)},
    [OPTION_MAY_CHANGE] = {.name = "may-change", .argument = "GLOB",
        .help = "always record edits and deletions of these files",
        .needs = ONLY(UPDATE)},
    [OPTION_DRY_RUN] = {.name = "dry-run",
        .help = "show what the update would do, and write nothing",
        .needs = ONLY(UPDATE)},

    [OPTION_LINES] = {.name = "lines",
        .heading = "Hash keys",
        .help = "print a CRC for each line of the input",
        .excludes = VERIFYING | ONLY(SFV)},
    [OPTION_KEYSLOT] = {.name = "keyslot",
        .help = "print each line's Valkey or Redis cluster slot",
        .excludes = VERIFYING | FIXED_LAYOUTS | ONLY(TAG) | ONLY(BASE64) | ONLY(RAW)},

    [OPTION_PART_SIZE] = {.name = "part-size", .argument = "SIZE",
        .heading = "Work in pieces",
        .help = "print or verify Amazon S3's composite value",
        .excludes = FIXED_LAYOUTS | LINEWISE | ONLY(RAW) | ONLY(CHECK_EMBEDDED)},
    [OPTION_WITH_SIZE] = {.name = "with-size",
        .help = "print CRC:BYTES, which --combine reads",
        .excludes = VERIFYING | FIXED_LAYOUTS | ONLY(RAW) | ONLY(KEYSLOT)},
    [OPTION_COMBINE] = {.name = "combine",
        .help = "join the CRCs of pieces into that of the whole",
        .excludes = CHECKING | LINEWISE | RANGE_OPTIONS | ONLY(PART_SIZE) | ONLY(IGNORE_MISSING)},

    [OPTION_JOBS] = {.name = "jobs", .letter = 'j', .argument = "N",
        .heading = "Tune and inspect",
        .help = "use up to N threads (default: chosen for you)"},
    [OPTION_PROGRESS] = {.name = "progress",
        .help = "show progress even if stderr is not a terminal",
        .overrides = ONLY(NO_PROGRESS)},
    [OPTION_NO_PROGRESS] = {.name = "no-progress",
        .help = "never show progress",
        .overrides = ONLY(PROGRESS)},
    [OPTION_KERNEL] = {.name = "kernel", .letter = 'k', .argument = "NAME",
        .help = "force the code that computes CRCs (default: auto)"},
    [OPTION_LIST_KERNELS] = {.name = "list-kernels",
        .help = "list the kernels, and which can run here",
        .excludes = ALL_BUT(ONLY(LIST_KERNELS) | ONLY(KERNEL))},
    [OPTION_BENCHMARK] = {.name = "benchmark",
        .help = "time every kernel on this machine",
        .excludes = ALL_BUT(ONLY(BENCHMARK))},
    [OPTION_DEBUG] = {.name = "debug",
        .help = "say which kernel runs, and how each file is read"},

    [OPTION_HELP] = {.name = "help", .letter = 'h',
        .heading = "About",
        .help = "print this summary"},
    [OPTION_VERSION] = {.name = "version",
        .help = "print the version"},
};
/* clang-format on */

void option_table_describe(struct buffer *out)
{
    buffer_add_string(
        out, "Usage: crcsum [OPTION]... [FILE]...\n"
             "Print or check CRCs. With no FILE, or when FILE is -, read standard input.\n");
    for (const struct option_spec *spec = option_specs; spec->name; spec++) {
        const char letter[] = {spec->letter ? '-' : '\0', spec->letter, ',', '\0'};
        char name[32];
        snprintf(name, sizeof name, "--%s%s%s", spec->name, spec->argument ? "=" : "",
                 spec->argument ? spec->argument : "");
        if (spec->heading)
            buffer_printf(out, "\n%s:\n", spec->heading);
        if (spec->help)
            buffer_printf(out, "  %3s %-18s  %s\n", letter, name, spec->help);
    }
    buffer_add_string(
        out, "\nThe exit status is 0 only if everything was read, verified and written.\n"
             "'man crcsum' is the reference, and 'man 7 crcsum' a guide to common tasks.\n"
             "\n"
             "Examples:\n"
             "  crcsum FILE...             print the crc32 of each\n"
             "  crcsum -a crc32c FILE      print another CRC; --list-algorithms names them\n"
             "  crcsum --update=KEPT DIR   make a list of a tree, and later add new files\n"
             "  crcsum -qc KEPT            verify the files of a list, and name what fails\n"
             "  crcsum -r DIR > SUMS       print a plain list of a tree\n"
             "  crcsum --expect=CRC FILE   verify one value\n");
}
