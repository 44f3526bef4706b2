/* A claim as the user stated it. */
#ifndef ANALYSIS_REQUEST_H
#define ANALYSIS_REQUEST_H

#include "model/result.h"

/* No healthy machine reaches its memory's pin rate: refresh and the turns between reading and
 * writing take 10 to 25%. Half of the channels missing leaves under 50%. */
constexpr double PIN_FRACTION = 0.7;

struct claim_request {
    double value;    /* flops or bytes a second */
    double rounding; /* half a unit of its last significant digit */
    int digits;      /* significant ones */
    enum claim_kind kind;
    enum precision precision;
    int cores;       /* that the claim is for; 0 for all that the machine has */
    double clock_hz; /* that it assumes; 0 if not stated */
    double tolerance;
    bool tolerance_given; /* by the user, who then wants no allowance for rounding */
};

#endif
