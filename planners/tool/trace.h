/* The joints' way along a line of the tool, within their limits. It takes no notice of collisions.
 */
#ifndef CW_PLANNERS_TOOL_TRACE_H
#define CW_PLANNERS_TOOL_TRACE_H

#include "planners/core/search.h"

#include <clearway/constraint.h>

/* Starts as zeros. */
typedef struct cw_trace {
    cw_states path;   /* from the start; each motion is proved to keep well within the line */
    cw_states shares; /* of the line, one for each state */
    /* CW_PLAN_SOLVED at the line's end. Otherwise CW_PLAN_LINE_SINGULAR, CW_PLAN_LINE_BLOCKED by a
     * joint limit, or that of a search that had to stop. */
    cw_plan_outcome outcome;
    cw_result obstruction;
} cw_trace;

/* Traces from the search's start, and replaces what `trace` held. If `goal` is a state, the joints
 * head for it as far as the line leaves them free to, and only it is the end. */
void cw_trace_line(cw_search *search, const cw_constraint *line, const double *goal,
                   cw_trace *trace);

void cw_trace_free(cw_trace *trace);

#endif
