#include "model/product_names.h"
#include "model/products.h"
#include "model/text.h"
#include "unit.h"

/* This is what catches a mistyped line in products.csv. */
TEST(every_line_of_the_table_describes_a_possible_processor)
{
    size_t count = 0;
    for (; products_names()[count]; count++) {
        const struct product product = products_at(count);
        const int cores = products_all_cores(&product);
        const double base = product.base_ghz.value, boost = product.boost_ghz.value;
        struct chip chip;
        struct error err;

        if (!products_chip(&product, &chip, &err))
            fail_msg("%s", err.message);
        const bool clocks = base + boost > 0.5 && base < 6 && boost < 7 &&
                            (boost == 0 || base <= boost) && product.all_core_ghz.value <= boost &&
                            product.e_boost_ghz.value <= boost;
        const bool counts = product.cores.value > 0 && product.threads.value >= cores &&
                            product.threads.value <= 2 * cores &&
                            !product.e_core_type == (product.e_cores.value == 0);
        const bool units = product.fma512_units.value == 0 || chip.parts[0].vector_bits == 512;
        if (!clocks || !counts || !units || product.max_sockets.value > 8)
            fail_msg("the line of %s is impossible", product.name);
        for (size_t earlier = 0; earlier < count; earlier++)
            assert_ptr_not_equal(products_names()[earlier], product.name);
    }
    assert_true(count > 1400);
}

TEST(a_full_name_finds_its_own_line)
{
    for (size_t i = 0; products_names()[i]; i += 7) {
        struct product product;
        struct error err;
        if (!products_find(products_names()[i], &product, &err))
            fail_msg("%s", err.message);
        assert_string_equal(product.name, products_names()[i]);
    }
}

TEST(a_brand_string_matches_exactly_or_not_at_all)
{
    static const char *const brands[][2] = {
        { "AMD EPYC 9654P 96-Core Processor   ", "AMD EPYC 9654P" },
        { "AMD RYZEN AI MAX+ 395 w/ Radeon 8060S", "AMD Ryzen AI Max+ 395" },
        { "AMD Ryzen 7 5800H with Radeon Graphics", "AMD Ryzen 7 5800H" },
        { "AMD Ryzen Threadripper 1950X Sixteen-Core Processor", "AMD Ryzen Threadripper 1950X" },
        { "AMD Ryzen Threadripper PRO 7995WX 96-Cores", "AMD Ryzen Threadripper PRO 7995WX" },
        { "11th Gen Intel(R) Core(TM) i7-1165G7 @ 2.80GHz", "Intel Core i7-1165G7" },
        { "Intel(R) Xeon(R) CPU Max 9480", "Intel Xeon CPU Max 9480" },
        { "Intel(R) Xeon(R) Platinum 8480C", nullptr },
        { "Intel(R) Xeon(R) CPU @ 2.20GHz", nullptr },
        { "AMD EPYC", nullptr },
        { "EPYC 9755", nullptr },
        { "", nullptr },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(brands); i++) {
        struct product product = {};
        assert_int_equal(products_identify(brands[i][0], &product), brands[i][1] != nullptr);
        assert_true(text_equal(product.name, brands[i][1]));
    }
}

TEST(a_name_that_fits_two_products_lists_both)
{
    static const char *const names[] = { "AMD Ryzen 7 7700", "Intel Core i7-7700", nullptr };
    struct error err;
    size_t index;

    assert_false(product_names_find(names, "7700", &index, &err));
    assert_contains(err.message, "'AMD Ryzen 7 7700' or 'Intel Core i7-7700'");
    assert_true(product_names_find(names, "i7 7700", &index, &err));
    assert_int_equal(index, 1);
}

TEST(random_text_is_found_or_refused_with_a_message)
{
    static const char alphabet[] = "0123456789 -+()RxXcC@\xc3\xff";
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 100; i++) {
        char text[80] = {};
        struct error err = {};
        struct product product = {};
        for (int at = g_rand_int_range(random, 0, i % 2 ? 8 : 79); at >= 0; at--)
            text[at] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        assert_true(products_find(text, &product, &err) ? product.cores.value > 0
                                                        : err.message[0] != '\0');
    }
}

RUN_TESTS(CASE(every_line_of_the_table_describes_a_possible_processor),
          CASE(a_full_name_finds_its_own_line), CASE(a_brand_string_matches_exactly_or_not_at_all),
          CASE(a_name_that_fits_two_products_lists_both),
          CASE(random_text_is_found_or_refused_with_a_message))
