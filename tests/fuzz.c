/* libFuzzer's entry to every parser; scripts/fuzz runs it. FUZZ_PARSER chooses one. */
#include "analysis/estimate.h"
#include "analysis/fleet.h"
#include "analysis/sizing.h"
#include "machine/firmware.h"
#include "model/amounts.h"
#include "model/products.h"
#include "report/charts.h"
#include "report/layout.h"
#include "report/page.h"
#include "report/script.h"
#include "report/sections.h"
#include "store/config.h"
#include "store/lengths.h"
#include "store/load.h"
#include "store/points.h"

static void report(const struct result *result)
{
    AUTO_DOCUMENT document = {};
    struct error err;

    sections_of_result(result, true, &document);
    g_string_free(document_text(&document, false), true);
    fleet_host(result, "path");
    AUTO_SCENE scene = scene_of_result(result);
    scene.with_source = true;
    for (const struct chart_kind *kind = chart_kinds; kind->name; kind++) {
        AUTO_CHART chart = {};
        if (chart_applies(kind, &scene) &&
            chart_build(kind, &scene, (struct chart_style){ .canvas = CANVAS_SLIDE }, &chart,
                        &err) &&
            layout_chart(&chart, &err))
            g_string_free(script_of_chart(&chart, FORMAT_SVG), true);
    }
    g_string_free(page_of_scene(&scene, nullptr, (struct chart_style){}), true);
}

static void read_result(char *text)
{
    AUTO_RESULT result = {};
    if (load_text(text, &result, &(struct error){}))
        report(&result);
    load_skim(text);
}

/* The text is tried as a points file, a config and a lengths file. */
static void read_tables(const char *text)
{
    AUTO_RESULT result = { .estimate = { .model = { nullptr, 2, 64, 256, 1, .tokens = 512 },
                                         .tokens = 512,
                                         .weights = INT8,
                                         .peak_flops_per_second = 1e12,
                                         .efficiency = 0.4,
                                         .batch = 3 } };
    struct estimate *estimate = &result.estimate;
    AUTO_LENGTHS lengths = {};
    struct geometry model;
    struct error err;

    points_parse(text, "file", &result, &err);
    if (config_parse(text, &model, &err)) {
        estimate->model = model;
        estimate_complete(estimate);
        g_assert(estimate->documents_per_second > 0);
    } else if (lengths_parse(text, nullptr, &lengths, &err)) {
        sizing_count_corpus(estimate, &lengths);
        sizing_time_corpus(estimate, &lengths);
        g_assert(estimate->corpus.padded_seconds >= 0.999 * estimate->corpus.unpadded_seconds);
        g_assert(estimate->corpus.sorted_seconds >= 0.999 * estimate->corpus.unpadded_seconds);
    }
}

/* What users type as an option's value. */
static void read_typed(const char *text)
{
    struct product product;
    struct error err;

    units_parse_stated_rate(text, &(struct stated_rate){}, &err);
    units_parse_dram(text, &(struct dram){}, &err);
    amounts_parse_count(text, &(double){}, &err);
    amounts_parse_seconds(text, &(double){}, &err);
    amounts_parse_per_second(text, &(double){}, &err);
    cores_find(text, &(struct core_type){}, &err);
    products_identify(text, &product);
    if (products_find(text, &product, &err))
        g_assert(products_chip(&product, &(struct chip){}, &err));
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);
int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    const char *parser = g_getenv("FUZZ_PARSER");

    if (!text)
        return 0;
    if (text_equal(parser, "tables")) {
        read_tables(text);
    } else if (text_equal(parser, "typed")) {
        read_typed(text);
        firmware_parse_dram(data, size, &(struct dram){});
    } else {
        read_result(text);
    }
    return 0;
}
