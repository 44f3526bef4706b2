#include "model/product_names.h"

#include "model/nearest.h"
#include "model/text.h"

#include <string.h>

/* The longest real name has 7 words, of at most 12 letters. */
enum { MOST_WORDS = 12, WORD_BYTES = 48, LONGEST_TYPED = 200, MOST_SUGGESTED = 5, MOST_LISTED = 8 };

/* A name in lower case, without its punctuation. */
struct words {
    char word[MOST_WORDS][WORD_BYTES];
    int count;
};

/* False if the text is too long to be a name. */
static bool split(const char *text, struct words *words)
{
    size_t length = 0;
    *words = (struct words){};
    for (; *text; text++) {
        if (!g_ascii_isalnum(*text) && *text != '+') {
            length = 0;
            continue;
        }
        if (length == 0 && words->count++ == MOST_WORDS)
            return false;
        if (length == WORD_BYTES - 1)
            return false;
        words->word[words->count - 1][length++] = g_ascii_tolower(*text);
    }
    return true;
}

/* Splits a name after removing what brand strings, shops and the TOP500 list add to it. */
static bool split_typed(const char *typed, struct words *words)
{
    static const char extras[] = "\\((r|tm)\\)"
                                 "|(\\bwith\\b|\\bw/).*"
                                 "|\\b\\d+(st|nd|rd|th)[ -]gen(eration)?\\b"
                                 "|\\b\\d{1,3}(-cores?|c(/\\d+t)?)\\b"
                                 "|\\b\\d{1,3} cores?\\b(?= *(processor|cpu|[,)]|$))"
                                 "|\\b(dual|quad|six|eight|twelve|sixteen)-core\\b"
                                 "|\\b\\d([.,]\\d+)? ?ghz\\b"
                                 "|\\b6(?= +6\\d{3})" /* the generation in "Xeon 6 6980P" */
                                 "|\\br[3579]\\b"     /* short for Ryzen 9, and so on */
                                 "|\\b(processors?|cpu|scalable)\\b";
    if (strlen(typed) > LONGEST_TYPED)
        return false;
    g_autoptr(GRegex) regex = g_regex_new(extras, G_REGEX_CASELESS, 0, nullptr);
    g_autofree char *bare = g_regex_replace_literal(regex, text_of(typed), -1, 0, " ", 0, nullptr);
    return split(bare, words);
}

static int count_digits(const char *word)
{
    int digits = 0;
    for (; *word; word++)
        digits += g_ascii_isdigit(*word);
    return digits;
}

/* Where the model number starts: at "14900k" in "intel core i9 14900k", at "m4" in "apple m4 max",
 * and at the last word of a name without digits. */
static int model_word(const struct words *words)
{
    int model = words->count - 1;
    for (int w = 0; w < words->count; w++) {
        if (count_digits(words->word[w]) >= 2)
            return w;
        if (count_digits(words->word[w]))
            model = w;
    }
    return model;
}

/* A Ryzen PRO is another product than the Ryzen of the same number. A Threadripper PRO has no such
 * twin. "CPU" is removed from what is typed. */
static bool may_be_left_out(const struct words *name, int w, bool whole)
{
    if (strcmp(name->word[w], "cpu") == 0)
        return true;
    if (whole || w >= model_word(name))
        return false;
    return strcmp(name->word[w], "pro") != 0 ||
           (w > 0 && strcmp(name->word[w - 1], "threadripper") == 0);
}

/* The words run together, with a space only between two digits. So "EPYC9755" equals "EPYC 9755",
 * but "Ryzen 5 220" has nothing to do with the Xeon 5220. */
static const char *joined(const struct words *words)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    for (int w = 0; w < words->count; w++) {
        if (w > 0 && g_ascii_isdigit(text->str[text->len - 1]) && g_ascii_isdigit(*words->word[w]))
            g_string_append_c(text, ' ');
        g_string_append(text, words->word[w]);
    }
    return text_of(text->str);
}

/* Whether `typed` is the name's words from `w` on, less some that may be left out. */
static bool matches(const struct words *name, int w, const char *typed, bool whole)
{
    if (w == name->count)
        return *typed == '\0';
    const size_t length = strlen(name->word[w]);
    if (strncmp(typed, name->word[w], length) == 0) {
        const char *rest = typed + length;
        const bool splits_number = g_ascii_isdigit(rest[-1]) && g_ascii_isdigit(*rest);
        if (!splits_number && matches(name, w + 1, rest + (*rest == ' '), whole))
            return true;
    }
    return may_be_left_out(name, w, whole) && matches(name, w + 1, typed, whole);
}

/* Adds each name that matches to `found`, and gives the index of the last. */
static size_t search(const char *const *names, const struct words *typed, bool whole,
                     candidate_list *found)
{
    const char *key = joined(typed);
    size_t last = 0;
    for (size_t i = 0; names[i]; i++) {
        struct words name;
        if (split(names[i], &name) && matches(&name, 0, key, whole)) {
            *LIST_ADD(*found) = (struct candidate){ names[i], 0 };
            last = i;
        }
    }
    return last;
}

/* A wrong character in the model number weighs as much as two other words that the name lacks. A
 * number that differs only in its last characters is nearer than one that starts differently. */
static int distance(const struct words *typed, const struct words *name)
{
    const int model = model_word(typed);
    const char *wanted = typed->word[model], *number = name->word[model_word(name)];
    const bool has_number = count_digits(wanted) >= 2; /* "Ryzen 9" has none. */
    int total = 0;

    if (has_number)
        total = 8 * nearest_distance(wanted, number) + 3 * (strncmp(wanted, number, 3) != 0) +
                (strncmp(wanted, number, 4) != 0) + (strncmp(wanted, number, 2) != 0);
    for (int t = 0; t < typed->count; t++) {
        bool present = has_number && t == model;
        for (int w = 0; w < name->count; w++)
            present = present || strcmp(typed->word[t], name->word[w]) == 0;
        total += present ? 0 : 6;
    }
    return total;
}

static bool refuse_unknown(const char *const *names, const char *typed, const struct words *words,
                           struct error *err)
{
    candidate_list all = {};
    for (; *names; names++) {
        struct words name;
        if (split(*names, &name))
            *LIST_ADD(all) = (struct candidate){ *names, distance(words, &name) };
    }
    error_fill(err, STATUS_BAD_INPUT,
               "'%s' is not in the table of processors. The nearest names are %s. "
               "'roofline peak --list WORD' searches the table, and --cores, --uarch and --ghz "
               "describe one that it lacks, such as any from before 2017",
               text_of(typed), nearest_names(&all, MOST_SUGGESTED));
    g_free(all.items);
    return false;
}

bool product_names_find(const char *const *names, const char *typed, size_t *index,
                        struct error *err)
{
    candidate_list found = {};
    struct words words;

    if (!split_typed(typed, &words) || words.count == 0)
        return BAD_INPUT(err, "'%s' is not a processor's name, such as 'EPYC 9755'",
                         text_shorten(text_of(typed), 60));
    const size_t last = search(names, &words, false, &found);
    if (found.count == 0)
        return refuse_unknown(names, typed, &words, err);
    if (found.count == 1)
        *index = last;
    else
        error_fill(err, STATUS_BAD_INPUT, "'%s' is ambiguous: it could be %s%s", text_of(typed),
                   nearest_names(&found, MOST_LISTED),
                   found.count > MOST_LISTED ? ", among others" : "");
    g_free(found.items);
    return found.count == 1;
}

bool product_names_identify(const char *const *names, const char *brand, size_t *index)
{
    candidate_list found = {};
    struct words words;

    if (!split_typed(brand, &words))
        return false;
    *index = search(names, &words, true, &found);
    g_free(found.items);
    return found.count == 1;
}

bool product_names_contain(const char *name, const char *typed)
{
    struct words words;
    g_autofree char *lower = g_ascii_strdown(name, -1);
    bool all = split(typed, &words);
    for (int w = 0; all && w < words.count; w++)
        all = strstr(lower, words.word[w]) != nullptr;
    return all;
}
