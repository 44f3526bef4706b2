#include "model/text.h"
#include "model/units.h"
#include "unit.h"

static double number(const char *text, enum comma comma)
{
    const char *rest;
    struct error err;
    double value;
    return units_read_number(text, comma, &value, &rest, &err) && !*rest ? value : NAN;
}

TEST(numbers_read_as_people_write_them)
{
    static const char *const same[] = { "1305.6",   "1,305.6",   "1.305,6",      "1305,6",
                                        "1 305,6",  "1'305.6",   "1\u202f305,6", " +1305.60 ",
                                        "1.3056e3", "1,3056E+03" };
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++)
        assert_near(number(same[i], COMMA_UNKNOWN), 1305.6, 1e-15);
    assert_near(number("0,083", COMMA_UNKNOWN), 0.083, 1e-15);
    assert_near(number("1,305,600", COMMA_UNKNOWN), 1305600, 0);
    assert_near(number("1.305.600", COMMA_UNKNOWN), 1305600, 0);
    assert_near(number("1.305", COMMA_UNKNOWN), 1.305, 0);
}

TEST(an_ambiguous_comma_needs_context)
{
    struct error err;
    double value;
    assert_false(units_parse_positive("1,305", "", &value, &err));
    assert_contains(err.message, "thousands or decimals");
    assert_near(number("1,305", COMMA_GROUPS), 1305, 0);
    assert_near(number("1,305", COMMA_DECIMAL), 1.305, 0);
    assert_near(number("1.305", COMMA_DECIMAL), 1305, 0);
}

TEST(nonsense_is_no_number)
{
    static const char *const bad[] = { "",      ".",       "nan", "inf",   "0x10", "1.2.3",
                                       "1,2,3", "12,34.5", "1e",  "1e999", "--1",  "1,000.5,2" };
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_true(isnan(number(bad[i], COMMA_UNKNOWN)));
}

TEST(any_printed_number_reads_back_in_either_convention)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 2000; i++) {
        const int thousands = g_rand_int_range(random, 1, 1000),
                  ones = g_rand_int_range(random, 0, 1000),
                  cents = g_rand_int_range(random, 0, 100);
        const double value = 1000.0 * thousands + ones + cents / 100.0;
        assert_near(number(text_format("%d,%03d.%02d", thousands, ones, cents), COMMA_UNKNOWN),
                    value, 1e-14);
        assert_near(number(text_format("%d.%03d,%02d", thousands, ones, cents), COMMA_UNKNOWN),
                    value, 1e-14);
        assert_near(number(text_format("%.17g", value * 1e-9), COMMA_UNKNOWN), value * 1e-9, 0);
    }
}

TEST(random_text_gives_a_finite_number_or_a_message)
{
    static const char alphabet[] = "0123456789.,.,eE+- 'x\xc2\xa0\xff";
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 20000; i++) {
        char text[10] = {};
        struct error err = {};
        double value;
        for (int at = g_rand_int_range(random, 0, 9); at >= 0; at--)
            text[at] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];
        assert_true(units_parse_positive(text, "x", &value, &err) ? isfinite(value) && value > 0
                                                                  : err.message[0] != '\0');
    }
}

TEST(text_becomes_one_line_of_valid_utf8)
{
    assert_string_equal(text_of("a\nb\033[0m\xff é"), "a b [0m\ufffd é");
    assert_string_equal(text_cpus(&(int_list){ (int[]){ 0, 1, 2, 5, 7, 8 }, 6 }), "0-2,5,7-8");
}

TEST(a_figure_that_rounds_up_to_one_keeps_its_digits)
{
    assert_string_equal(units_figure(0.9999999), "1.00");
    assert_string_equal(units_figure(0.999), "0.999");
}

RUN_TESTS(CASE(a_figure_that_rounds_up_to_one_keeps_its_digits),
          CASE(numbers_read_as_people_write_them), CASE(an_ambiguous_comma_needs_context),
          CASE(nonsense_is_no_number), CASE(any_printed_number_reads_back_in_either_convention),
          CASE(random_text_gives_a_finite_number_or_a_message),
          CASE(text_becomes_one_line_of_valid_utf8))
