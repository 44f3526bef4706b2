#include "analysis/estimate.h"
#include "unit.h"

/* An estimate for batches of 32, after rows at batch 8 and 32 were measured. */
static struct estimate adopted(struct result *result, enum efficiency_source source,
                               const double efficiencies[2], const bool disturbed[2])
{
    struct estimate *estimate = &result->estimate;
    *estimate = (struct estimate){ .model = { .layers = 12, .width = 768, .ffn = 3072 },
                                   .tokens = 128,
                                   .weights = FP32,
                                   .peak_flops_per_second = 1e12,
                                   .bytes_per_second = 1e8,
                                   .efficiency = 0.4,
                                   .efficiency_source = source,
                                   .batch = 32 };
    estimate_complete(estimate);
    for (int i = 0; i < 2; i++)
        *LIST_ADD(estimate->measured) = (struct measured_batch){
            .batch = i ? 32 : 8,
            .efficiency = efficiencies[i],
            .documents_per_second =
                efficiencies[i] * 1e12 / (estimate->weights_flops + estimate->attention_flops),
            .run.quality = disturbed[i] ? QUALITY_DISTURBED : QUALITY_CLEAN
        };
    estimate_adopt_measured(estimate);
    return *estimate;
}

TEST(a_disturbed_row_counts_only_as_a_lower_limit)
{
    static const struct {
        double efficiencies[2];
        bool disturbed[2];
        double expected;
        enum efficiency_source source;
    } cases[] = {
        { { 0.7, 0.8 }, { false, false }, 0.8, EFFICIENCY_MEASURED },
        { { 0.7, 0.2 }, { false, false }, 0.2, EFFICIENCY_MEASURED },
        { { 0.7, 0.5 }, { false, true }, 0.7, EFFICIENCY_MEASURED },
        { { 0.7, 0.8 }, { false, true }, 0.8, EFFICIENCY_LOWER_LIMIT },
        { { 0.3, 0.6 }, { true, true }, 0.6, EFFICIENCY_LOWER_LIMIT },
        { { 0.3, 0.2 }, { true, true }, 0.4, EFFICIENCY_ASSUMED },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        AUTO_RESULT result = {};
        const struct estimate estimate =
            adopted(&result, EFFICIENCY_ASSUMED, cases[i].efficiencies, cases[i].disturbed);
        assert_near(estimate.efficiency, cases[i].expected, 0);
        assert_int_equal(estimate.efficiency_source, cases[i].source);
    }
}

TEST(the_headline_is_the_measured_rate_even_above_what_dram_allows)
{
    AUTO_RESULT result = {};
    const struct estimate estimate =
        adopted(&result, EFFICIENCY_ASSUMED, (double[]){ 0.7, 0.8 }, (bool[2]){ false });
    assert_near(estimate.documents_per_second, estimate.measured.items[1].documents_per_second,
                1e-9);
}

TEST(an_efficiency_that_the_user_gave_stays)
{
    AUTO_RESULT result = {};
    const struct estimate estimate =
        adopted(&result, EFFICIENCY_GIVEN, (double[]){ 0.7, 0.8 }, (bool[2]){ false });
    assert_near(estimate.documents_per_second,
                estimate.measured.items[1].estimated_documents_per_second, 0);
}

RUN_TESTS(CASE(a_disturbed_row_counts_only_as_a_lower_limit),
          CASE(the_headline_is_the_measured_rate_even_above_what_dram_allows),
          CASE(an_efficiency_that_the_user_gave_stays))
