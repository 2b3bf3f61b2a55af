#define CW_DOUBLE
#include "model/robot/rest.h"

#include "base/checksum.h"
#include "base/fail.h"
#include "math/pose.h"
#include "math/validate.h"

#include <string.h>

#define LEAST_LIFT 1e-100 /* the square of a shorter length could underflow */
#define MOST_DRIFT 0.01   /* of the lift: enough for a URDF that writes a right angle as 1.57 */

static double lift_of(const cw_rest *rest)
{
    return vec_length(vec_from_doubles(rest->offset));
}

cw_status cw_validate_rests(const cw_link_def *link, cw_error *error)
{
    for (size_t i = 0; i < link->rest_count; i++) {
        const cw_rest *rest = link->rests ? &link->rests[i] : NULL;
        if (!rest || !rest->support || !rest->support[0] || strcmp(rest->support, "*") == 0)
            return CW_FAIL(error, CW_ERROR_ARGUMENT,
                           "'%s' needs the name of the one link or object that it rests on",
                           link->name);
        if (strcmp(rest->support, link->name) == 0)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "'%s' cannot rest on itself", link->name);
        if (cw_find_rest(link, rest->support) != rest)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "'%s' rests on '%s' twice", link->name,
                           rest->support);
        CW_TRY(cw_validate_numbers(rest->offset, 3, "the offset of a rest", error));
        if (lift_of(rest) < LEAST_LIFT)
            return CW_FAIL(error, CW_ERROR_ARGUMENT, "'%s' cannot rest on '%s' with an offset of 0",
                           link->name, rest->support);
    }
    return CW_OK;
}

const cw_rest *cw_find_rest(const cw_link_def *link, const char *support)
{
    for (size_t i = 0; i < link->rest_count; i++)
        if (strcmp(link->rests[i].support, support) == 0)
            return &link->rests[i];
    return NULL;
}

const cw_rest *cw_robot_find_rest(const cw_robot *robot, size_t link, const char *support)
{
    const cw_definition *b = &robot->definition;
    return support && link < b->link_count ? cw_find_rest(&b->links[link], support) : NULL;
}

uint32_t cw_support_link(const cw_definition *definition, const cw_rest *rest)
{
    return cw_definition_find(definition, rest->support);
}

double cw_most_lift(const cw_definition *definition)
{
    double most = 0;
    for (size_t i = 0; i < definition->rest_count; i++)
        most = fmax(most, lift_of(&definition->rests[i]) * (1 + 4 * CW_DOUBLE_ROUNDOFF));
    return most;
}

uint64_t cw_rests_checksum(uint64_t sum, const cw_link_def *link)
{
    for (size_t i = 0; i < link->rest_count; i++) {
        const cw_rest *rest = &link->rests[i];
        sum = cw_checksum(cw_checksum(sum, rest->support, strlen(rest->support)), rest->offset,
                          sizeof rest->offset);
    }
    return sum;
}

/* A vector of the world in a joint's frame, with every joint at 0. A turn about z moves it by at
 * most twice its distance from that axis, and later turns keep the length of that error. */
static vec seen_from(const cw_frame_tree *frames, uint32_t joint, vec v, double *drift)
{
    if (joint == CW_NO_INDEX)
        return v;
    const cw_joint *own = &frames->joints[joint];
    const vec above = seen_from(frames, own->parent, v, drift);
    const vec here = vec_of(vec_dot(vec_from_doubles(own->origin.exact[0]), above),
                            vec_dot(vec_from_doubles(own->origin.exact[1]), above),
                            vec_dot(vec_from_doubles(own->origin.exact[2]), above));
    *drift += own->slides ? 0 : 2 * hypot(here.x, here.y);
    return here;
}

cw_status cw_rest_in_frame(const cw_rest *rest, const cw_frame_tree *frames, uint32_t joint,
                           double offset[3], double *drift, cw_error *error)
{
    *drift = 0x1p-24 * lift_of(rest); /* far more than the rounding of the most joints */
    vec_store(offset, seen_from(frames, joint, vec_from_doubles(rest->offset), drift));
    if (*drift > MOST_DRIFT * lift_of(rest))
        return CW_FAIL(error, CW_ERROR_UNSUPPORTED,
                       "nothing can rest on link '%s', since a joint can tilt it", rest->support);
    return CW_OK;
}
