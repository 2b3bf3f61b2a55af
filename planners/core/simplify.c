/* A path is shortened and pushed away from obstacles at the full clearance. The stretches that then
 * still lack it, at the ends or in a narrow passage, are treated alike at half of it, and so on. */
#include "planners/core/simplify.h"

#include "planners/core/clearance.h"
#include "planners/core/push.h"
#include "planners/core/shortcut.h"
#include "planners/tool/constrained.h"

#include <math.h>

enum {
    ROUNDS = 4
};

static bool has_room(cw_search *search, cw_checker *checker, const cw_states *path, size_t segment)
{
    return cw_search_proves(search, checker, cw_states_at(path, segment),
                            cw_states_at(path, segment + 1), NULL);
}

static void simplify(cw_search *search, cw_clearance *clearance, int level, cw_states *path);

/* Simplifies the states from `first` to `last` by themselves. Returns where the last one then is.
 */
static size_t simplify_stretch(cw_search *search, cw_clearance *clearance, int level,
                               cw_states *path, size_t first, size_t last)
{
    cw_states stretch = {.dof = path->dof};
    const size_t count = last - first + 1;
    if (cw_search_allocated(search,
                            cw_states_splice(&stretch, 0, 0, cw_states_at(path, first), count))) {
        simplify(search, clearance, level, &stretch);
        if (cw_search_allocated(
                search, cw_states_splice(path, first, count, stretch.values, stretch.count)))
            last = first + stretch.count - 1;
    }
    cw_states_free(&stretch);
    return last;
}

static void simplify(cw_search *search, cw_clearance *clearance, int level, cw_states *path)
{
    cw_checker *checker = NULL;
    if (search->status == CW_OK)
        search->status = cw_clearance_level(clearance, level, &checker, search->error);
    if (search->status != CW_OK)
        return;
    if (checker == search->checker) {
        cw_shortcut(search, checker, path, ROUNDS);
        return;
    }
    cw_shortcut(search, checker, path, level > 0);
    cw_push_clear(search, checker, ldexp(clearance->from_world, -level), path);
    cw_shortcut(search, checker, path, 1);
    for (size_t first = 0; first + 1 < path->count && cw_search_goes_on(search); first++) {
        size_t last = first;
        while (last + 1 < path->count && !has_room(search, checker, path, last))
            last++;
        if (last > first)
            first = simplify_stretch(search, clearance, level + 1, path, first, last);
    }
}

void cw_simplify(cw_search *search, bool is_short)
{
    if (search->status != CW_OK)
        return;
    const cw_plan_request *request = search->request;
    cw_clearance clearance;
    search->status = cw_clearance_init(&clearance, search->checker, request->clearance,
                                       request->start, cw_search_goal(search), search->error);
    cw_checker *roomiest = NULL;
    if (search->status == CW_OK)
        search->status = cw_clearance_level(&clearance, 0, &roomiest, search->error);
    if (search->status == CW_OK && search->projection)
        cw_constrained_shortcut(search, roomiest);
    if (search->status == CW_OK && !is_short && roomiest != search->checker)
        cw_shortcut(search, roomiest, &search->path, ROUNDS - 1);
    simplify(search, &clearance, 0, &search->path);
    cw_clearance_free(&clearance);
    cw_search_note_path(search);
}
