/* Tests that CPU quotas are read correctly from a made-up cgroup tree. */
#include "config.h"

#include "os/resources.h"
#include "suites.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *membership;
    const char *files[3][2];
    size_t cpus;
} cgroups[] = {
    {"0::/a\n", {{"a/cpu.max", "150000 100000\n"}}, 2},
    {"0::/a\n", {{"a/cpu.max", "max 100000\n"}}, SIZE_MAX},
    {"0::/a\n", {{"a/cpu.max", "800000 100000\n"}, {"cpu.max", "300000 100000\n"}}, 3},
    {"0::/not/mounted/here\n", {{"cpu.max", "50000 100000\n"}}, 1},
    {"4:cpuset:/a\n2:cpu,cpuacct:/\n",
     {{"cpu,cpuacct/cpu.cfs_quota_us", "400000\n"}, {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"}},
     4},
    {"2:cpu,cpuacct:/\n",
     {{"cpu,cpuacct/cpu.cfs_quota_us", "-1\n"}, {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"}},
     SIZE_MAX},
    {"nonsense", {{NULL}}, SIZE_MAX},
};

static void write_file(const char *name, const char *text)
{
    FILE *file = fopen(name, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    fclose(file);
}

START_TEST(cgroup_quotas)
{
    char root[] = "/tmp/crcsum-cgroup-XXXXXX";
    ck_assert(mkdtemp(root) && chdir(root) == 0);
    ck_assert(mkdir("a", 0700) == 0 && mkdir("cpu,cpuacct", 0700) == 0);
    write_file("membership", cgroups[_i].membership);
    for (size_t i = 0; cgroups[_i].files[i][0]; i++)
        write_file(cgroups[_i].files[i][0], cgroups[_i].files[i][1]);

    const size_t cpus = resources_cgroup_cpus("membership", root);

    for (size_t i = 0; cgroups[_i].files[i][0]; i++)
        remove(cgroups[_i].files[i][0]);
    ck_assert(!remove("membership") && !remove("a") && !remove("cpu,cpuacct") && !remove(root));
    ck_assert_uint_eq(cpus, cgroups[_i].cpus);
}
END_TEST

void add_resources_tests(Suite *suite)
{
    tcase_add_loop_test(add_case(suite, "resources"), cgroup_quotas, 0,
                        sizeof cgroups / sizeof *cgroups);
}
