#include "config.h"

#include "cli/output/hints.h"

#include "cli/output/output.h"
#include "cli/output/quote.h"

void hint_other_base(const struct settings *settings, const char *list_name, bool is_sfv)
{
    struct buffer command = {0};
    buffer_add(&command, settings->reading_options.data, settings->reading_options.size);
    buffer_add_string(&command, settings->format.line_end == '\0' ? " -z" : "");

    /* The list as the user's shell finds it, which has not followed -C. */
    struct buffer path = {0};
    for (size_t i = 0; i < settings->directories.count; i++)
        path_append(&path, settings->directories.each[i]);
    if (is_sfv && path.size > 0)
        buffer_printf(&command, " -C %s", quoted(output_string(&path)));
    path_append(&path, list_name);
    char *list = output_string(&path);

    if (is_sfv) {
        buffer_printf(&command, " -c < %s", quoted(list));
    } else {
        const size_t size = path_directory_size(list);
        list[size - 1] = '\0';
        buffer_printf(&command, " -C %s -c %s%s", quoted(size > 1 ? list : "/"),
                      list[size] == '-' ? "./" : "", quoted(list + size));
    }
    warning("%s: missing files lie %s; to check those: crcsum%s", quoted(list_name),
            is_sfv ? "in the working directory, not beside the SFV"
                   : "beside the list, not in the working directory",
            output_string(&command));
    buffer_free(&command);
    buffer_free(&path);
}
