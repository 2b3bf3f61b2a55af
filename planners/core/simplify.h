/* Making a proved path short, and keeping it clear. */
#ifndef CW_PLANNERS_CORE_SIMPLIFY_H
#define CW_PLANNERS_CORE_SIMPLIFY_H

#include "planners/core/search.h"

/* Works on the search's path, for a fixed amount of work or until the search must stop. */
void cw_simplify(cw_search *search);

#endif
