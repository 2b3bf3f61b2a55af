#define CW_DOUBLE
#include "collide/distance/search_body.h"
