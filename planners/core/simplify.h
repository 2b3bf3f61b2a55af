/* Making a proved path short, and keeping it clear. */
#ifndef CW_PLANNERS_CORE_SIMPLIFY_H
#define CW_PLANNERS_CORE_SIMPLIFY_H

#include "planners/core/search.h"

/* Works on the search's path, for a fixed amount of work or until the search must stop. One that
 * `is_short` already is mainly kept clear. */
void cw_simplify(cw_search *search, bool is_short);

#endif
