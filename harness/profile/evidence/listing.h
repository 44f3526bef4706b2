/* A hot loop's source and assembly, with the samples that fell on each line. */
#ifndef PROFILE_EVIDENCE_LISTING_H
#define PROFILE_EVIDENCE_LISTING_H

#include "profile/evidence/body.h"

/* The region must have its file and line, if they are known. `directory` is where a relative file
 * starts from, or nullptr. A source file that changed after the module was built is left out. */
void listing_add(const struct body *body, const char *directory, struct region *region);

#endif
