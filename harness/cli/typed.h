/* Reads the roofs that are typed with --peak and --bandwidth, each as [MACHINE:][NAME=]RATE. */
#ifndef CLI_TYPED_H
#define CLI_TYPED_H

#include "cli/options.h"
#include "model/result.h"

struct typed_roof {
    const char *machine; /* nullptr if none was named */
    const char *name;
    bool is_slope, is_named; /* without a name of the user's, it gets one such as "peak" */
    enum level level;        /* of a slope */
    double rate;             /* flops or bytes a second */
};
typedef LIST(struct typed_roof) typed_list;

/* A NAME that both a ceiling and a slope have is taken as their machine's. The caller frees the
 * list's items, even after a failure. */
bool typed_read(const struct options *options, typed_list *roofs, struct error *err);

#endif
