#include "store/file.h"
#include "store/folder.h"
#include "store/json.h"
#include "store/load.h"
#include "tree.h"

static const char DOCUMENT[] = "{\"format\": 1, \"later\": [], \"compute\": [{\"op\": \"fma\", "
                               "\"isa\": \"avx2\", \"precision\": \"fp32\","
                               "\"flops_per_second\": 100, \"threads\": 2.0, \"cpus\": [0, 4], "
                               "\"quality\": \"disturbed\", \"reason\": \"é\"}]}";

TEST(a_result_survives_saving_and_loading)
{
    AUTO_RESULT first = {};
    AUTO_RESULT second = {};
    struct error err;

    assert_true(load_text(DOCUMENT, &first, &err));
    g_autofree char *text = json_from_result(&first);
    assert_null(strstr(text, "clock_hz"));
    assert_true(load_text(text, &second, &err));
    assert_near(second.compute.items[0].flops_per_second, 100, 0);
    assert_int_equal(second.compute.items[0].run.cpus.items[1], 4);
    assert_string_equal(second.compute.items[0].run.reason, "é");
}

TEST(skimming_keeps_only_the_rows_that_can_be_roofs)
{
    char text[] = "{\"machine\": {\"caches\": [{}]}, \"rows\": ["
                  "{\"threads\": 2, \"cpus\": [0], \"a\": \"]}\", \"level\": \"L1\"}, "
                  "{\"threads\": 1, \"op\": \"fma\", \"scope\": \"core\"}, "
                  "{\"threads\": 2, \"op\": \"fma\", \"scope\": \"all\"}]}";
    load_skim(text);
    assert_string_equal(text, "{\"machine\": {\"caches\": [{}]}, \"rows\": [null, null, "
                              "{\"threads\": 2, \"op\": \"fma\", \"scope\": \"all\"}]}");
}

TEST(a_damaged_result_loads_or_is_refused_with_a_cause)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int trial = 0; trial < 3000; trial++) {
        g_autofree char *text = g_strdup(DOCUMENT);
        AUTO_RESULT result = {};
        struct error err = {};
        text[g_rand_int_range(random, 0, sizeof DOCUMENT - 1)] =
            "0-9\"[{x,"[g_rand_int_range(random, 0, 9)];
        if (!load_text(text, &result, &err))
            assert_true(err.status == STATUS_BAD_INPUT && err.message[0] &&
                        result.compute.count == 0);
        EACH (row, result.compute)
            assert_true(row->flops_per_second > 0);
    }
}

TEST(a_file_that_appeared_meanwhile_is_not_replaced)
{
    TREE(root);
    g_autofree char *path = g_build_filename(root, "result.json", nullptr);
    g_autofree char *text = nullptr;
    struct error err;

    tree_put(root, "result.json", "theirs");
    assert_false(file_write(path, "ours", 4, false, &err));
    assert_true(file_read_text(path, 100, &text, &err));
    assert_string_equal(text, "theirs");
}

TEST(two_runs_never_share_a_folder)
{
    TREE(root);
    g_autofree char *path = g_build_filename(root, "a", "b", nullptr);
    struct folder first, second;
    struct error err;

    assert_true(folder_open(path, &(text_list){}, true, &first, &err));
    assert_true(folder_open(path, &(text_list){}, true, &second, &err));
    assert_true(g_str_has_suffix(second.path, "/a/b-2"));
    folder_close(&second);
    folder_close(&first);
    assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

RUN_TESTS(CASE(a_result_survives_saving_and_loading),
          CASE(skimming_keeps_only_the_rows_that_can_be_roofs),
          CASE(a_damaged_result_loads_or_is_refused_with_a_cause),
          CASE(a_file_that_appeared_meanwhile_is_not_replaced), CASE(two_runs_never_share_a_folder))
