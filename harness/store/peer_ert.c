/* The Empirical Roofline Toolkit's roofline.json. */
#include "model/text.h"
#include "store/peers.h"

#include <math.h>
#include <string.h>

static const json_t *member(const json_t *object, const char *key, const char *inner)
{
    return json_object_get(json_object_get(object, key), inner);
}

/* A count among ERT's metadata; 0 if it is not there. Some versions leave their raw lines, such as
 * "OPENMP_THREADS 64", in a list under an empty key. */
static double count_in(const json_t *metadata, const char *key)
{
    const json_t *value = json_object_get(metadata, key), *line;
    size_t i;

    json_array_foreach (json_object_get(metadata, ""), i, line) {
        const char *text = json_string_value(line);
        if (!value && text && g_str_has_prefix(text, key) && g_ascii_isspace(text[strlen(key)]))
            return g_ascii_strtod(text + strlen(key), nullptr);
    }
    value = json_array_size(value) == 1 ? json_array_get(value, 0) : value;
    return json_is_string(value) ? g_ascii_strtod(json_string_value(value), nullptr)
                                 : json_number_value(value);
}

/* A roof has its own count if the two roofs differ. */
static double count_of(const json_t *empirical, const char *roof, const char *key)
{
    const double own = count_in(member(empirical, roof, "metadata"), key);
    return own >= 1 ? own : count_in(json_object_get(empirical, "metadata"), key);
}

static struct conditions conditions_of(const json_t *empirical, const char *roof,
                                       struct result *result)
{
    const double threads = count_of(empirical, roof, "OPENMP_THREADS"),
                 processes = count_of(empirical, roof, "MPI_PROCS"),
                 workers = fmax(threads, 1) * fmax(processes, 1);
    const bool on_gpu = count_of(empirical, roof, "GPU_THREADS") >= 1;
    const bool known = (threads >= 1 || processes >= 1) && workers < 1e9 && !on_gpu;

    if (on_gpu)
        result_warn(result, "ERT ran on a GPU, so these are not the roofs of a CPU.");
    return (struct conditions){ .threads = known ? (int)workers : 0, .scope = SCOPE_ALL };
}

static const char *name_of(const json_t *pair)
{
    return json_is_string(json_array_get(pair, 0))
               ? text_of(json_string_value(json_array_get(pair, 0)))
               : "unnamed";
}

/* "FP32 GFLOPs" names its precision, and a plain "GFLOPs" is in doubles. -1, with a warning, for
 * any other. */
static int precision_of(const json_t *pair, struct result *result)
{
    const char *name = text_key(name_of(pair));
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        if (strstr(name, precision_names[precision]))
            return precision;
    if (!strpbrk(name, "0123456789"))
        return FP64;
    result_warn(result, "An arithmetic rate of ERT's was skipped, since its precision is unknown.");
    return -1;
}

static bool rate_of(const json_t *pair, double *rate, struct error *err)
{
    return peers_rate(json_number_value(json_array_get(pair, 1)), 1e9, rate, err);
}

static bool read_typed(const json_t *spec, struct result *result, struct error *err)
{
    const json_t *pair;
    size_t i;
    json_array_foreach (member(spec, "gflops", "data"), i, pair) {
        const int precision = precision_of(pair, result);
        if (precision < 0)
            continue;
        struct peak_row *row = LIST_ADD(result->peak);
        row->precision = (enum precision)precision;
        if (!rate_of(pair, &row->flops_per_second, err))
            return false;
    }
    json_array_foreach (member(spec, "gbytes", "data"), i, pair) {
        if (!text_equal(name_of(pair), "DRAM"))
            continue;
        result->dram_peak.source = "as typed into ERT";
        if (!rate_of(pair, &result->dram_peak.bytes_per_second, err))
            return false;
    }
    return true;
}

bool peers_read_ert(const json_t *root, struct result *result, struct error *err)
{
    const json_t *empirical = json_object_get(root, "empirical"), *pair,
                 *host = member(empirical, "metadata", "HOSTNAME");
    size_t i;

    if (!empirical)
        return true;
    const struct conditions compute = conditions_of(empirical, "gflops", result),
                            memory = conditions_of(empirical, "gbytes", result);
    result->source = "ERT";
    result->machine.host =
        text_of(json_string_value(json_is_array(host) ? json_array_get(host, 0) : host));
    json_array_foreach (member(empirical, "gflops", "data"), i, pair) {
        const int precision = precision_of(pair, result);
        if (precision < 0)
            continue;
        struct compute_row *row = LIST_ADD(result->compute);
        *row = (struct compute_row){ .precision = (enum precision)precision,
                                     .label = name_of(pair),
                                     .run = compute };
        if (!rate_of(pair, &row->flops_per_second, err))
            return false;
    }
    /* Its kernel updates one array, and it numbers as many levels as it sees steps. */
    json_array_foreach (member(empirical, "gbytes", "data"), i, pair) {
        const int level = text_index(level_names, name_of(pair));
        struct memory_row *row = LIST_ADD(result->memory);
        *row = (struct memory_row){ .kernel = PATTERN_UPDATE,
                                    .level = level < 0 ? LEVEL_L3 : (enum level)level,
                                    .label = name_of(pair),
                                    .run = memory };
        if (!rate_of(pair, &row->bytes_per_second, err))
            return false;
    }
    return read_typed(json_object_get(root, "spec"), result, err);
}
