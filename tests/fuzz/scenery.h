/* What inputs are read against: an arm, a rigid body and a world, made from the seeds. */
#ifndef TESTS_FUZZ_SCENERY_H
#define TESTS_FUZZ_SCENERY_H

#include "proof/verify/verify.h"

#include <clearway/clearway.h>

#include <stdio.h>
#include <stdlib.h>

/* Unlike an assertion of Check's, this also works under libFuzzer. */
#define REQUIRE(condition)                                                                         \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : ((void)fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

enum {
    RIGID,
    ARM,
    ROBOT_COUNT
};

typedef struct scenery {
    cw_map *map;
    cw_checker *checkers[ROBOT_COUNT];
    verify_claim free_paths[ROBOT_COUNT];
    verify_claim blocked_paths[ROBOT_COUNT]; /* as many states, between the same ends */
} scenery;

/* It is made once, and kept. */
const scenery *the_scenery(void);

#endif
