/* Stands in for the adapter's tests where they cannot be built. */
#include "support/runner.h"

void add_tests(TCase *tests)
{
    (void)tests;
    skip_program("OMPL is not installed (libompl-dev)");
}
