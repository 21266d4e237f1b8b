/* The messages for crcsum's own error codes. */
#include "base/error.h"

#include <string.h>

const char *error_text(int error)
{
    static const char *const texts[] = {
        [-ERROR_SHRANK] = "the file shrank while it was read",
        [-ERROR_CHANGED] = "the file changed while it was read",
        [-ERROR_LOCKED] = "another update of this list is running",
        [-ERROR_NOT_REGULAR] = "not a regular file",
        [-ERROR_UNLISTABLE] = "this kind of list cannot hold such a name",
        [-ERROR_LOOP] = "file system loop",
        [-ERROR_AMBIGUOUS] = "no file has exactly this name, and more than one fits it",
        [-ERROR_PAST_END] = "the range runs past the end of the input",
        [-ERROR_IS_OUTPUT] = "the input is also the output",
        [-ERROR_STOPPED] = "reading was stopped",
        [-ERROR_NO_TRAILER] = "the input is shorter than its trailer",
        [-ERROR_PARTIAL_WORD] = "the data ends within a word",
        [-ERROR_STRANDED] = "the list is gone or empty",
        [-ERROR_GREW] = "the file grew while it was read, so it is left for the next update",
        [-ERROR_SUPERSEDED] = "another update or program has changed it meanwhile",
        [-ERROR_OUTSIDE_DIRECTORY] =
            "an absolute name, a .. or the place of the SFV leads outside the directory of -C",
        [-ERROR_OUTSIDE_RECORD] = "it lies outside the paths that the list records",
        [-ERROR_LEFT_OVER] = "an earlier update has left a lock that cannot be removed",
        [-ERROR_EXTRA_COLUMN] =
            "a file has this name but for its first or last word, which may be a column to cut out",
        [-ERROR_WOULD_LOSE] = "it would lose a CRC, which is a bug in crcsum",
        [-ERROR_BUSY] = "it is busy; if the list is a mount point, mount its folder instead",
    };
    return error < 0 ? texts[-error] : strerror(error);
}
