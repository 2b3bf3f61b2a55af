/* What a checker's verdicts leave out or take on trust, in words for its user: exempt pairs, held
 * joints, links without collision shapes, open shells, clouds and maps. Show them with a verdict.
 * They never change once made, and may be read from any thread. */
#ifndef CLEARWAY_ASSUMPTIONS_H
#define CLEARWAY_ASSUMPTIONS_H

#include <clearway/checker.h>

CW_BEGIN_DECLS

typedef struct cw_assumptions cw_assumptions;

/* Describes the checker's robot, and its world as it now is. The caller destroys them.
 * Fails with CW_ERROR_ARGUMENT or CW_ERROR_MEMORY. */
CW_API cw_status cw_checker_assumptions(const cw_checker *checker, cw_assumptions **out,
                                        cw_error *error);

CW_API void cw_assumptions_destroy(cw_assumptions *assumptions);

/* All of them in one short line, which is empty if nothing is left out. It lives as long as they
 * do.
 */
CW_API const char *cw_assumptions_summary(const cw_assumptions *assumptions);

/* Each of them as a sentence with all its names, from `index` 0; NULL past the last. It is one
 * line, and lives as long as they do. */
CW_API const char *cw_assumptions_sentence(const cw_assumptions *assumptions, size_t index);

CW_END_DECLS

#endif
