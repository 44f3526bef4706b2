#include "model/result/claim.h"

#include "model/result/describe.h"

const char *const verdict_names[] = { "met", "not_met", "inconclusive", nullptr };
const char *const claim_kind_names[] = { "flops", "pin", "measured", "hpl", "datasheet", nullptr };
const char *const check_outcome_names[] = { "passed", "failed", "inconclusive", "not_judged",
                                            nullptr };

#define OWNER factor
static const struct field factor_fields[] = {
    VALUE(name, REQUIRED, "What differs between the machine and the claim."),
    VALUE(ratio, POSITIVE, "The machine's value divided by the one that the claim needs."),
    VALUE(detail, OPTIONAL, "The two values in words."),
    END,
};
#undef OWNER

#define OWNER check
static const struct field check_fields[] = {
    VALUE(name, REQUIRED, "What was checked: cores, vector units, clock or memory."),
    CHOICE(outcome, check_outcome_names, REQUIRED,
           "not_judged means that the datasheet makes no promise that applies here."),
    VALUE(rated, OPTIONAL, "What the datasheet says."),
    VALUE(found, OPTIONAL, "What the machine has or did."),
    VALUE(detail, OPTIONAL, "A sentence that explains the outcome."),
    END,
};
#undef OWNER

#define OWNER claim
const struct field claim_fields[] = {
    CHOICE(verdict, verdict_names, REQUIRED, "Inconclusive if the evidence does not decide."),
    CHOICE(kind, claim_kind_names, ALWAYS,
           "A peak in flops a second; a bandwidth in bytes a second, either the pin rate or a "
           "measured one; HPL's Rmax; or the processor's whole datasheet."),
    VALUE(text, OPTIONAL, "The claim as the user wrote it."),
    VALUE(source, OPTIONAL, "Where the claim was made, from --claim-source."),
    VALUE(precision, OPTIONAL, "The number format of a flop claim."),
    VALUE(stated, OPTIONAL, "The claim as given, in flops or bytes a second."),
    VALUE(stated_cores, OPTIONAL, "The cores that it was said to be for."),
    VALUE(claimed, POSITIVE,
          "The claim, scaled from those cores to the ones that ran. For a datasheet, the peak of "
          "those cores at a rated clock."),
    VALUE(required, OPTIONAL, "The pass mark: the lowest rate that meets the claim."),
    VALUE(measured, POSITIVE,
          "The rate over the last third of the run. From the peak command, the theoretical peak."),
    VALUE(upper, OPTIONAL, "The most that the machine could have reached without interference."),
    VALUE(seconds, OPTIONAL, "How long the load ran. Under 60 seconds it counts as a burst."),
    VALUE(clock, OPTIONAL, "From the peak command: which of peak[].clock the verdict rests on."),
    VALUE(efficiency, OPTIONAL, "For HPL: the claimed Rmax divided by the theoretical peak."),
    ROWS(factors, factor_fields, "The gap in parts. Their product is measured divided by claimed."),
    ROWS(checks, check_fields, "For a datasheet: each of its figures, set against the machine."),
    VALUE(likely_cause, OPTIONAL,
          "Why the claim is not met. Absent unless the cause reproduces the claimed figure."),
    VALUE(reason, OPTIONAL, "Why the verdict is inconclusive."),
    VALUES(remarks, OPTIONAL, "Sentences that help to read the verdict."),
    VALUE(command_line, OPTIONAL, "The command that repeats the check."),
    END,
};
#undef OWNER
