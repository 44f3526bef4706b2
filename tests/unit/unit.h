/* What every unit test includes. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>

#define TEST(name) static void name(void **)

#define RUN_TESTS(...)                                          \
    int main(void)                                              \
    {                                                           \
        const struct CMUnitTest tests[] = { __VA_ARGS__ };      \
        return cmocka_run_group_tests(tests, nullptr, nullptr); \
    }
#define CASE(name) cmocka_unit_test(name)

/* Within a fraction of the expected value. */
#define assert_near(actual, expected, fraction)                              \
    do {                                                                     \
        const double actual_ = (actual), expected_ = (expected);             \
        if (!(fabs(actual_ - expected_) <= fabs(expected_ * (fraction))))    \
            fail_msg("%s is %.10g, not %.10g", #actual, actual_, expected_); \
    } while (0)

#define assert_contains(text, part)                                      \
    do {                                                                 \
        const char *text_ = (text);                                      \
        if (!text_ || !strstr(text_, part))                              \
            fail_msg("'%s' lacks '%s'", text_ ? text_ : "(null)", part); \
    } while (0)

#endif
