#include "store/lengths.h"
#include "store/points.h"
#include "unit.h"

TEST(any_separator_line_end_and_decimal_mark_give_the_same_points)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int trial = 0; trial < 300; trial++) {
        const char separator = ",;\t|"[trial % 4], mark = separator != ',' && trial % 3 ? ',' : '.';
        const char *end = (const char *const[]){ "\n", "\r\n", "\r" }[trial / 4 % 3];
        g_autoptr(GString) text = g_string_new(nullptr);
        AUTO_RESULT result = {};
        int hundredths[5];
        struct error err;

        g_string_append_printf(text, "%s%s GFLOPS %cName%cIntensity%s",
                               trial % 2 ? "Lab 3; group 4, Ann" : "", end, separator, separator,
                               end);
        for (int i = 0; i < 5; i++) {
            hundredths[i] = g_rand_int_range(random, 1, 99999);
            g_string_append_printf(text, "%d%c%02d%c\"a%c\"\"b\"%c0%c125%s%s", hundredths[i] / 100,
                                   mark, hundredths[i] % 100, separator, separator, separator, mark,
                                   end, i == 2 ? end : "");
        }
        assert_true(points_parse(text->str, "f", &result, &err));
        assert_int_equal(result.points.count, 5);
        for (size_t i = 0; i < result.points.count; i++) {
            assert_near(result.points.items[i].flops_per_second, hundredths[i] * 1e7, 1e-12);
            assert_near(result.points.items[i].intensity, 0.125, 0);
            assert_true(g_str_has_suffix(result.points.items[i].name, "\"b"));
        }
    }
}

/* Their sum, or -1 with the message. */
static int total(const char *text, struct error *err)
{
    AUTO_LENGTHS lengths = {};
    int sum = lengths_parse(text, nullptr, &lengths, err) ? 0 : -1;
    EACH (length, lengths.tokens)
        sum += sum >= 0 ? *length : 0;
    return sum;
}

TEST(lengths_read_the_same_however_they_were_saved)
{
    static const char *const same[] = {
        "30\n1024\n",
        "My corpus\r\n\r\n 30 \r\n1024.0",
        "# counted\nid;Tokens\n1;30\n;\n2;1024\n",
        "Tokens\nid,n_tokens\n7,30\n8,\"1,024\"\n",
        "length\n30\n1,024\n",
        "id,len\n1,30\n2,1024\nGrand Total,1054\n",
        "title,tokens,note\n#1 hit,30,\n# a note, and more\nb,1024,x\n",
        "text,tokens\nTotal,30\n\"two\nlines, \"\"quoted\"\"\",1024\n",
        "text,tokens\n5\" disk,30\nsize; length; width,1024\n",
        "\"My\" corpus\nid,length,input_tokens\n1,99,30\n2,9999,1024\n",
        "len,text\n30,\xc2\xa0x\n1024,\xc2\n",
        "id,tokens\n1,30\nTotal,30\ntokens,id\n1024,2\n"
    };
    struct error err;
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++)
        assert_int_equal(total(same[i], &err), 1054);
}

TEST(a_bad_length_is_named_by_its_line)
{
    static const char *const bad[] = { "5\n\nfive\n",
                                       "5\n6\n-1\n",
                                       "5\r6\r-0.5",
                                       "5\n6\n1.5\n",
                                       "5\n6\n1.000\n",
                                       "5\n6\n1,512\n",
                                       "id,len\n1,5\n2,\n",
                                       "5\n6\n99999999999\n",
                                       "5\n6\n#N/A\n",
                                       "\n\nNaN\n5\n",
                                       "\n\n1 128\n",
                                       "\n\n5\ntokens\n6\n",
                                       "len\ttext\n5\ta\n6\t\"open\n7\tb\n",
                                       "text\tlen\na\t5\n\"Hi\" he said\t6\nend\"\t7\n",
                                       "\n\nlength,token_ids\n5,6\n" };
    struct error err;
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        assert_int_equal(total(bad[i], &err), -1);
        assert_contains(err.message, "line 3");
    }
}

RUN_TESTS(CASE(any_separator_line_end_and_decimal_mark_give_the_same_points),
          CASE(lengths_read_the_same_however_they_were_saved),
          CASE(a_bad_length_is_named_by_its_line))
