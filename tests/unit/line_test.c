/* Lines of a list, written and parsed again, and the values in them. */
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

static struct format random_format(struct crc_engine *engine)
{
    struct format format = {.layout = (enum layout)random_below(4), .engine = engine};
    const struct crc_model *model = &crc_catalogue[random_below(crc_catalogue_size)];
    /* What POSIX adds to its CRC has a test of its own. */
    if (format.layout == LAYOUT_SFV || strcmp(model->name, "crc32-cksum") == 0)
        model = crc_model_find("crc32");
    engine->model = *model;
    if (format.layout == LAYOUT_DIGEST_FIRST || format.layout == LAYOUT_TAGGED) {
        format.base64 = random_below(2);
        format.with_size = random_below(2);
        format.binary_mark = random_below(2);
        format.escaping = (enum escaping)random_below(3);
    }
    return format;
}

START_TEST(parsing_undoes_formatting)
{
    static struct crc_engine engine;
    struct buffer line = {0};
    struct parser parser = {.model = &engine.model};
    for (int i = 0; i < 40000; i++) {
        const struct format format = random_format(&engine);
        const uint64_t crc = random_bits(engine.model.width);
        const uint64_t parts = format.base64 ? random_below(3) : 0;
        const uint64_t size = random_bits(1 + (unsigned)random_below(64));
        char name[12];
        random_name(name, sizeof name);
        if (format.layout == LAYOUT_SFV && format_sfv_objection(span_of(name)))
            continue;
        line.size = 0;
        format_line(&line, &format, crc, parts, size, span_of(name));

        struct entry entry;
        ck_assert_msg(parse_line(&parser, format.layout, line.data, &entry), "%s", line.data);
        const bool dotted = format.layout == LAYOUT_SFV && strlen(entry.name) > strlen(name);
        ck_assert(!dotted || strncmp(entry.name, "./", 2) == 0);
        ck_assert_str_eq(entry.name + (dotted ? 2 : 0), name);
        ck_assert_uint_eq(entry.expected.value.crc, crc);
        ck_assert_uint_eq(entry.expected.value.parts, parts);
        ck_assert_uint_eq(entry.expected.value.size,
                          format.with_size || format.layout == LAYOUT_DECIMAL ? size : 0);
        ck_assert_str_eq(entry.expected.model->name, engine.model.name);
    }
    parser_free(&parser);
    buffer_free(&line);
}
END_TEST

/* The base64 is from Python's library. */
static const struct {
    const char *text;
    unsigned given_width;
    enum value_place place;
    struct value value;
} values[] = {
    {"CBF43926", 0, VALUE_EXACT, {.width = 32, .crc = 0xcbf43926}},
    {"0x31c3", 0, VALUE_EXACT, {.width = 16, .crc = 0x31c3}},
    {"rosUhgp5mIg=", 0, VALUE_EXACT, {.width = 64, .crc = 0xae8b14860a799888}},
    {"McM=", 0, VALUE_EXACT, {.width = 16, .crc = 0x31c3}},
    {"Ic8C", 24, VALUE_EXACT, {.width = 24, .crc = 0x21cf02}},
    {"----_w==-12:7", 0, VALUE_EXACT, {.width = 32, .crc = 0xfbefbeff, .parts = 12, .size = 7}},
    {"y/Q5Jg", 0, VALUE_PASTED, {.width = 32, .crc = 0xcbf43926}},
    {"0xa6216d9", 0, VALUE_PASTED, {.width = 32, .crc = 0x0a6216d9}},
    {"0", 0, VALUE_IN_LIST, {.width = 32, .crc = 0}},
    {"1f", 5, VALUE_EXACT, {.width = 5, .crc = 0x1f}},
    {"a6216d9", 0, VALUE_PASTED, {.width = 32, .crc = 0x0a6216d9}},
    {"1c8C", 24, VALUE_IN_LIST, {.width = 24, .crc = 0xd5cf02}},
};

START_TEST(values_are_read)
{
    struct value value;
    const bool read = value_read(span_of(values[_i].text), values[_i].given_width, false,
                                 values[_i].place, &value);
    ck_assert_msg(read, "%s", values[_i].text);
    ck_assert_uint_eq(value.width, values[_i].value.width);
    ck_assert_uint_eq(value.crc, values[_i].value.crc);
    ck_assert_uint_eq(value.parts, values[_i].value.parts);
    ck_assert_uint_eq(value.size, values[_i].value.size);
}
END_TEST

static const struct {
    const char *text;
    unsigned given_width;
    enum value_place place;
} bad_values[] = {
    {"20", 5, VALUE_EXACT},
    {"a6216d9", 0, VALUE_EXACT},
    {"f56a27", 0, VALUE_PASTED},
    {"y/Q5Jg", 0, VALUE_EXACT},
    {"y/Q5Jg=", 0, VALUE_PASTED},
    {"y/Q5Jh==", 0, VALUE_EXACT}, /* bits to spare that are not zero */
    {"y/Q5Jg==", 16, VALUE_EXACT},
    {"y/Q5Jg==-0", 0, VALUE_EXACT},
    {"cbf43926:18446744073709551616", 0, VALUE_EXACT},
    {"cbf43926:", 0, VALUE_EXACT},
    {"0x", 0, VALUE_PASTED},
    {"", 0, VALUE_IN_LIST},
};

START_TEST(bad_values_are_refused)
{
    struct value value;
    const bool read = value_read(span_of(bad_values[_i].text), bad_values[_i].given_width, false,
                                 bad_values[_i].place, &value);
    ck_assert_msg(!read, "%s", bad_values[_i].text);
}
END_TEST

void add_line_tests(Suite *suite)
{
    TCase *lines = add_case(suite, "lines");
    tcase_add_test(lines, parsing_undoes_formatting);
    ADD_LOOP_TEST(lines, values_are_read, values);
    ADD_LOOP_TEST(lines, bad_values_are_refused, bad_values);
}
