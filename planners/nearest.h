/* Nearest neighbours: a k-d tree that grows a state at a time. Its calls are public. */
#ifndef CW_PLANNERS_NEAREST_H
#define CW_PLANNERS_NEAREST_H

#include "space.h"

#include <clearway/plugin.h>

#endif
