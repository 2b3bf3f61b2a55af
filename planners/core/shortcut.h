/* Shortening a proved path. */
#ifndef CW_PLANNERS_CORE_SHORTCUT_H
#define CW_PLANNERS_CORE_SHORTCUT_H

#include "planners/core/search.h"

/* Shortens the search's path by a fixed amount of work or until the search must stop.
 * Its ends stay as they are, and after every change each of its motions is proved. */
void cw_shortcut(cw_search *search);

#endif
