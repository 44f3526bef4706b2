/* Makes a row's figure from its rounds, and says whether it needs more of them. */
#ifndef JUDGE_ROW_H
#define JUDGE_ROW_H

#include "judge/evidence.h"
#include "judge/figure.h"
#include "judge/round.h"

/* The rounds of one workload on one team. Start from zero. */
struct rounds {
    LIST(struct reading *) taken; /* each is an array with a reading for every thread */
    /* The round in which the workload won its tuning, or nullptr. It shows what the threads can do,
     * but is kept out of the figure, since the winner of a contest has had some luck. */
    struct reading *tuning;
};

void rounds_free(struct rounds *rounds);

struct row_judgement {
    struct figure figure;
    bool is_settled;    /* more rounds would not change it */
    bool doubts_tuning; /* it may have been disturbed, and have chosen the wrong variant */
};

/* There must be at least one round. */
struct row_judgement judge_rounds(const struct team *team, const struct workload *workload,
                                  const struct rounds *rounds);

/* The figure of a single round, which nothing has confirmed. */
struct figure judge_one_round(const struct team *team, const struct workload *workload,
                              const struct reading *readings);

/* The mark of a finished row. `result` holds the rows of the teams that were measured before. */
struct mark judge_row(const struct team *team, const struct workload *workload,
                      const struct figure *figure, const struct evidence *evidence,
                      const struct result *result);

/* For the rows of a level, from the rates of loads at the level's size and at half of it. */
struct mark judge_plateau(enum level level, double full_size_rate, double half_size_rate);

#endif
