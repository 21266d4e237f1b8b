#include "list/format.h"
#include "list/parse.h"
#include "oracle.h"
#include "suites.h"

/* Mostly the bytes that mean something in a list. */
static void random_name(char *name, size_t room)
{
    static const char awkward[] = " \t\r\n\\*()=#;\"nx0";
    const size_t length = 1 + random_below(room - 1);
    for (size_t i = 0; i < length; i++)
        name[i] = (char)(random_below(4) ? awkward[random_below(sizeof awkward - 1)]
                                         : (char)(1 + random_below(255)));
    name[length] = '\0';
}

START_TEST(parsing_undoes_formatting)
{
    struct buffer line = {0};
    for (int i = 0; i < 20000; i++) {
        const struct format format = {
            .layout = random_below(2) ? FORMAT_TAGGED : FORMAT_DIGEST_FIRST,
            .model = &crc_catalogue[random_below(crc_catalogue_size)],
            .binary_mark = random_below(2),
            .escaping = (enum escaping)random_below(3),
        };
        const uint64_t crc = random_bits(format.model->width);
        char name[12];
        random_name(name, sizeof name);
        line.size = 0;
        format_line(&line, &format, crc, name);

        struct entry entry;
        ck_assert(parse_line(line.data, format.model, &entry));
        ck_assert_str_eq(entry.name, name);
        ck_assert_uint_eq(entry.crc, crc);
        ck_assert_ptr_eq(entry.model, format.model);
    }
    buffer_free(&line);
}
END_TEST

void add_line_tests(Suite *suite)
{
    tcase_add_test(add_case(suite, "lines"), parsing_undoes_formatting);
}
