#include "analysis/verdict.h"
#include "model/peak.h"
#include "unit.h"

/* Eight cores, rated at up to 5.1 GHz, that hold 4. */
struct scene {
    const char *core;
    int usable, threads;
    double lost;
    bool disturbed;
    struct claim_request request;
};

static void judge(const struct scene *scene, struct result *result)
{
    struct chip chip = { .part_count = 1,
                         .parts[0] = { .cores = scene->usable ? scene->usable : 8,
                                       .cores_source = "",
                                       .bits_source = "",
                                       .clock_hz[CLOCK_MEASURED] = 4e9,
                                       .clock_source[CLOCK_MEASURED] = "" } };
    struct peak_part *part = chip.parts;
    struct claim_request request = scene->request;
    struct error err;

    assert_true(cores_find(scene->core, &part->type, &err));
    part->vector_bits = cores_widest_bits(&part->type);
    result->machine = (struct machine){ .packages = 1,
                                        .cores = 8,
                                        .cores_present = 8,
                                        .hardware_threads = scene->threads ? scene->threads : 8 };
    *LIST_ADD(result->machine.core_types) =
        (struct core_group){ .base_hz = 3.6e9, .boost_hz = 5.1e9 };
    peak_add_rows(&chip, request.precision, result);

    const double peak = result->peak.items->flops_per_second;
    const struct compute_row row = {
        .flops_per_second = peak * (1 - scene->lost),
        .peak_flops_per_cycle = peak / 4e9 / part->cores,
        .run = { .cores = part->cores, .clock_hz = 4e9, .quality = scene->disturbed }
    };
    request.tolerance = 0.02;
    verdict_on_flops(result, &request, &row,
                     &(struct interval){ row.flops_per_second, peak, "time was lost" }, 90);
    double product = 1;
    EACH (factor, result->claim.factors)
        product *= factor->ratio;
    assert_near(product, result->claim.measured / result->claim.claimed, 1e-12);
}

static enum verdict verdict_of(struct scene scene)
{
    AUTO_RESULT result = {};
    judge(&scene, &result);
    return result.claim.verdict;
}

TEST(a_claim_is_scaled_to_the_cores_that_ran)
{
    assert_int_equal(
        verdict_of((struct scene){
            .core = "zen3", .request = { .value = 8192e9, .precision = FP32, .cores = 64 } }),
        VERDICT_MET);
    assert_int_equal(
        verdict_of((struct scene){
            .core = "zen3", .request = { .value = 8192e9, .precision = FP32, .cores = 60 } }),
        VERDICT_NOT_MET);
}

TEST(lost_time_never_fails_a_true_claim)
{
    const struct claim_request truth = { .value = 1024e9, .precision = FP32 };
    assert_int_equal(verdict_of((struct scene){ .core = "zen3", .lost = 0.01, .request = truth }),
                     VERDICT_MET);
    assert_int_equal(verdict_of((struct scene){ .core = "zen3", .lost = 0.025, .request = truth }),
                     VERDICT_INCONCLUSIVE);
}

TEST(a_disturbed_run_has_a_verdict_if_the_pass_mark_is_outside_its_interval)
{
    static const struct {
        double claimed;
        enum verdict verdict;
    } cases[] = { { 300e9, VERDICT_MET },
                  { 900e9, VERDICT_INCONCLUSIVE },
                  { 1100e9, VERDICT_NOT_MET } };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_int_equal(verdict_of((struct scene){
                             .core = "zen3",
                             .lost = 0.5,
                             .disturbed = true,
                             .request = { .value = cases[i].claimed, .precision = FP32 } }),
                         cases[i].verdict);
}

TEST(a_pin_rate_is_met_at_a_fraction_and_a_measured_figure_in_full)
{
    for (enum claim_kind kind = CLAIM_PIN; kind <= CLAIM_MEASURED; kind++) {
        AUTO_RESULT result = {};
        verdict_on_bandwidth(
            &result, &(struct claim_request){ .value = 83.2e9, .kind = kind, .tolerance = 0.02 },
            &(struct memory_row){ .bytes_per_second = 62e9 },
            &(struct interval){ 62e9, 62e9, nullptr }, 90);
        assert_int_equal(result.claim.verdict, kind == CLAIM_PIN ? VERDICT_MET : VERDICT_NOT_MET);
    }
}

RUN_TESTS(CASE(a_claim_is_scaled_to_the_cores_that_ran), CASE(lost_time_never_fails_a_true_claim),
          CASE(a_disturbed_run_has_a_verdict_if_the_pass_mark_is_outside_its_interval),
          CASE(a_pin_rate_is_met_at_a_fraction_and_a_measured_figure_in_full))
