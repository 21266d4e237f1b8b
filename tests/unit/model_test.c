/* Tests of the catalogue, of finding a model by name, and of the notation for custom models. */
#include "oracle.h"
#include "suites.h"

#include <stdio.h>

START_TEST(the_oracle_gives_the_published_check_values)
{
    ck_assert_uint_eq(crc_catalogue_size, 112);
    for (size_t i = 0; i < crc_catalogue_size; i++)
        ck_assert_uint_eq(oracle_crc(&crc_catalogue[i], "123456789", 9), crc_catalogue[i].check);
}
END_TEST

START_TEST(every_name_and_alias_finds_its_own_model)
{
    for (const struct crc_model *model = crc_catalogue; model < crc_catalogue + crc_catalogue_size;
         model++) {
        char name[64];
        snprintf(name, sizeof name, "_%s", model->name);
        ck_assert_ptr_eq(crc_model_find(name), model);
        int used = 0;
        for (const char *rest = model->aliases; sscanf(rest, "%63s%n", name, &used) == 1;
             rest += used)
            ck_assert_ptr_eq(crc_model_find(name), model);
    }
    ck_assert_str_eq(crc_model_find("CRC-32/ISO-HDLC")->name, "crc32");
    ck_assert_str_eq(crc_model_find("CRC-32/ISCSI")->name, "crc32c");
    ck_assert_ptr_null(crc_model_find(""));
    ck_assert_ptr_null(crc_model_find("crc32\xc3\xa7"));
}
END_TEST

static const struct {
    const char *name;
    enum crc_status status;
    const char *first_suggestion;
} refused[] = {
    {"CRC-16", CRC_AMBIGUOUS_NAME, "crc16-xmodem"},
    {"crc64", CRC_AMBIGUOUS_NAME, "crc64-nvme"},
    {"crc-ccitt", CRC_AMBIGUOUS_NAME, "crc16-kermit"},
    {"CRC-16/CCITT", CRC_AMBIGUOUS_NAME, "crc16-kermit"},
    {"cksum", CRC_AMBIGUOUS_NAME, "crc32-cksum"},
    {"crc16-xmodme", CRC_UNKNOWN_NAME, "crc16-xmodem"},
    {"bzip2", CRC_UNKNOWN_NAME, "crc32-bzip2"},
    {"a name that is much longer than any in the catalogue", CRC_UNKNOWN_NAME, NULL},
    {"CRC-82/DARC", CRC_TOO_WIDE, NULL},
};

START_TEST(refused_names_get_suggestions)
{
    const struct crc_model *suggestions[CRC_MAX_SUGGESTIONS + 1];
    ck_assert_ptr_null(crc_model_find(refused[_i].name));
    ck_assert_int_eq(crc_model_suggest(refused[_i].name, suggestions), refused[_i].status);
    ck_assert_pstr_eq(suggestions[0] ? suggestions[0]->name : NULL, refused[_i].first_suggestion);
}
END_TEST

static const struct {
    const char *text;
    enum crc_status status;
    uint64_t check;
} notations[] = {
    {"width=16,poly=0x1021", CRC_OK, 0x31c3},
    {" poly=4129, width=16 refin=TRUE", CRC_OK, 0x2189},
    {"width=12 poly=0x80f refout=true", CRC_OK, 0xdaf},
    {"width=16 poly=0x1021 init=0xffff refin=false refout=false xorout=0x0000 check=0x29b1 "
     "residue=0x0000 name=\"CRC-16/IBM 3740\"",
     CRC_OK, 0x29b1},
    {"width=64 poly=0x42F0E1EBA9EA3693", CRC_OK, 0x6c40df5f0b497347},
    {"width=16 poly=0x1021 check=0x1234", CRC_WRONG_CHECK, 0x31c3},
    {"width=82 poly=0x0308c0111011401440411", CRC_TOO_WIDE, 0},
    {"width=16", CRC_BAD_PARAMETER, 0},
    {"poly=7", CRC_BAD_PARAMETER, 0},
    {"width=0 poly=0", CRC_BAD_PARAMETER, 0},
    {"width=8 poly=0x107", CRC_BAD_PARAMETER, 0},
    {"width=8 poly=7 init=0x100", CRC_BAD_PARAMETER, 0},
    {"width=8 poly=7 poly=9", CRC_BAD_PARAMETER, 0},
    {"width=8 poly=0x", CRC_BAD_PARAMETER, 0},
    {"width=8 poly=7 init=", CRC_BAD_PARAMETER, 0},
    {"width=8 poly=7 init", CRC_BAD_PARAMETER, 0},
    {"width=8 poly=7 refin=maybe", CRC_BAD_PARAMETER, 0},
    {"width=8 poly=7 colour=red", CRC_BAD_PARAMETER, 0},
    {"width=64 poly=-1", CRC_BAD_PARAMETER, 0},
    {"width=64 poly=0x1ffffffffffffffff", CRC_BAD_PARAMETER, 0},
};

START_TEST(custom_notation)
{
    struct crc_model model = {0};
    struct crc_parse_error error;
    ck_assert_int_eq(crc_model_parse(notations[_i].text, &model, &error), notations[_i].status);
    ck_assert_uint_eq(model.check, notations[_i].check);
}
END_TEST

void add_model_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "models");
    tcase_add_test(tests, the_oracle_gives_the_published_check_values);
    tcase_add_test(tests, every_name_and_alias_finds_its_own_model);
    ADD_LOOP_TEST(tests, refused_names_get_suggestions, refused);
    ADD_LOOP_TEST(tests, custom_notation, notations);
}
