#include <clearway/base.h>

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

cw_status cw_error_set(cw_error *error, cw_status status, const char *format, ...)
{
    if (error) {
        /* Formatted aside, so that an argument may be the message being replaced. */
        cw_error fresh = {.status = status};
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
        va_end(arguments);
        *error = fresh;
    }
    return status;
}
