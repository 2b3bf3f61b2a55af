#include "base/escape.h"

#include <clearway/checker.h>

#include <stdarg.h>
#include <stdio.h>

const char *cw_version(void)
{
    return CW_VERSION_STRING;
}

const char *cw_verdict_name(cw_verdict verdict)
{
    switch (verdict) {
    case CW_VERDICT_FREE:
        return "free";
    case CW_VERDICT_BLOCKED:
        return "blocked";
    default:
        return "undecided";
    }
}

const char *cw_reason_name(cw_reason reason)
{
    switch (reason) {
    case CW_REASON_CONTACT:
        return "contact";
    case CW_REASON_ROBOT_INSIDE:
        return "robot_inside";
    case CW_REASON_OBSTACLE_INSIDE:
        return "obstacle_inside";
    case CW_REASON_OCCUPIED:
        return "occupied";
    case CW_REASON_UNKNOWN:
        return "unknown";
    case CW_REASON_WORK_LIMIT:
        return "work_limit";
    case CW_REASON_PRECISION_LIMIT:
        return "precision_limit";
    case CW_REASON_VELOCITY_LIMIT:
        return "velocity_limit";
    case CW_REASON_ACCELERATION_LIMIT:
        return "acceleration_limit";
    case CW_REASON_JERK_LIMIT:
        return "jerk_limit";
    case CW_REASON_TRACKING:
        return "tracking";
    case CW_REASON_BAD_STATE:
        return "bad_state";
    case CW_REASON_JOINT_LIMIT:
        return "joint_limit";
    case CW_REASON_NONE:
        break;
    }
    return "none";
}

cw_status cw_error_set(cw_error *error, cw_status status, const char *format, ...)
{
    if (error) {
        /* Formatted aside, so that an argument may be the message being replaced. */
        char text[sizeof error->message];
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        error->status = status;
        cw_escape(error->message, sizeof error->message, text);
    }
    return status;
}
