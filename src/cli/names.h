/* The names of links, objects and things that move, as they are typed in options. */
#ifndef CW_CLI_NAMES_H
#define CW_CLI_NAMES_H

#include <clearway/clearway.h>

/* What a name may mean. */
typedef struct cli_names {
    const cw_robot *robot;
    const cw_world *world; /* NULL where only a link will do */
    const char *const *movers;
    size_t mover_count;
} cli_names;

/* The name that the first `length` bytes of `text` spell. Failing that, the one name that differs
 * from them only in case and in blanks round it. Otherwise NULL. */
const char *cli_find_name(const cli_names *names, const char *text, size_t length);

/* Fails for a name that was not found, and offers one that is like it. */
cw_status cli_refuse_name(const cli_names *names, const char *text, size_t length, cw_error *error);

/* Those two, for a link. */
cw_status cli_read_link(const cw_robot *robot, const char *text, size_t length, const char **link,
                        cw_error *error);

/* Cuts the blanks off both ends. */
char *cli_trim(char *text);

#endif
