#define CW_DOUBLE
#include "collide/distance/descent_body.h"

const cw_descent cw_descent_double = {bound_boxes, NULL, descend};
