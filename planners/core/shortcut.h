/* Shortening a proved path. */
#ifndef CW_PLANNERS_CORE_SHORTCUT_H
#define CW_PLANNERS_CORE_SHORTCUT_H

#include "planners/core/search.h"

/* Shortens a path, or a stretch of one, by some rounds of work or until the search must stop. Each
 * shortcut is proved by `checker`, which asks no less than the search's. The ends stay as they are,
 * and after every change each motion is proved. */
void cw_shortcut(cw_search *search, cw_checker *checker, cw_states *path, int rounds);

#endif
