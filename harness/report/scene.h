/* All that goes on a roofline chart: the machines whose roofs are drawn, and the code under them.
 * It points into results, which must outlive it. */
#ifndef REPORT_SCENE_H
#define REPORT_SCENE_H

#include "analysis/headroom.h"
#include "report/chart.h"

/* Each has a colour of its own. */
enum { MOST_MACHINES = CHART_COLOURS };

/* The source of a result whose roofs the user typed. */
#define SOURCE_TYPED "typed figures"

struct scene_machine {
    const char *name;
    const struct result *result;
    bool is_given;              /* its rows were typed or calculated, and each of them is drawn */
    const struct result *added; /* holds further typed roofs; may be nullptr */
};

struct scene_profile {
    const char *name; /* nullptr if it is the only one */
    const struct result *result;
};

struct scene {
    const struct result *result;         /* has the users' points, and the page's text */
    LIST(struct scene_machine) machines; /* the first one's roofs judge the points */
    LIST(struct scene_profile) profiles;
    struct view view;
    enum model model;
    text_list roofs;   /* the names of those to draw; none for the usual choice */
    bool blank;        /* the roofs alone, for a worksheet */
    bool with_source;  /* the page may show the program's source and assembly */
    bool is_asked_for; /* the user wants the roofline, whatever other charts the result has */
};

/* A result by itself, under its own roofs. */
struct scene scene_of_result(const struct result *result);

/* Whether its roofs are a product's, or a described chip's, theoretical peaks. */
bool scene_is_theoretical(const struct scene_machine *machine);

/* Whether the profiles are the ranks of one run. */
bool scene_is_ranks(const struct scene *scene);

/* Whether any loop has its traffic with the levels of memory. */
bool scene_has_traffic(const struct scene *scene);

/* The scene's view, with what it leaves open filled in: the precision and threads of
 * most of its loops, as far as the first machine has such roofs. */
struct view scene_view(const struct scene *scene);

/* Whether a loop has a dot: it must be hot, and do floating-point work. */
bool scene_draws(const struct profile *profile, const struct region *region);

/* Replaces results' paths by names that are as short as keeps them apart: "runs/node1/result.json"
 * becomes "node1". */
void scene_name_paths(const char **paths, size_t count);

/* "fp64 on 2 cores". */
const char *scene_conditions(const struct roofs *roofs);

void scene_free(struct scene *scene);
#define AUTO_SCENE __attribute__((cleanup(scene_free))) struct scene

#endif
