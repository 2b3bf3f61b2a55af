#ifndef CW_PERCEPTION_TRACK_DEF_H
#define CW_PERCEPTION_TRACK_DEF_H

#include <clearway/tracker.h>

/* Checks a caller's def, but not what it points to. Fails with CW_ERROR_ARGUMENT. */
cw_status cw_tracker_def_check(const cw_tracker_def *def, cw_error *error);

#endif
