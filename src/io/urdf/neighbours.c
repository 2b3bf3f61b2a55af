/* Which links may touch when no SRDF says: those that meet at their joint.
 *
 * Links that fixed joints hold together are one body. A body's neighbour is the nearest body above
 * it that has a collision shape. Each link of one is tried against each link of the other, from the
 * URDF alone, so holding a joint changes nothing. Of two links that meet, only the shapes that do
 * so may touch. Whatever is in doubt stays checked. */
#include "io/urdf/chain.h"

#include <stdlib.h>
#include <string.h>

/* Gaps in metres, which for a small link are a share of its size. Meshes that stand for touching
 * parts are up to CONTACT apart, and the play at a bearing is up to HAIRLINE. */
#define CONTACT 5e-4
#define HAIRLINE 3e-3
#define SMALL_LINK 0.06
#define JOINT_REACH                                                                                \
    0.4 /* of the moving link's size: a contact nearer the axis is part of a hinge */

enum {
    SAMPLES = 12, /* of a joint's values */
    BISECTIONS = 16
};

static double scaled(const cw_chain *chain, double gap)
{
    return gap * fmin(1, chain->size / SMALL_LINK);
}

static cw_status is_within(cw_chain *chain, double gap, const double *state, bool *within)
{
    cw_result result;
    CW_TRY(cw_chain_check(chain, gap, state, NULL, &result));
    *within = result.verdict == CW_VERDICT_BLOCKED;
    return CW_OK;
}

/* Links that meet at a joint stay together as it moves, and links that only run into each other
 * part. A limit may hide the way in which they part, so each joint goes past its limits: through a
 * whole turn, or two hairlines beyond the ends of its slide. */
static cw_status stay_together(cw_chain *chain, bool *together)
{
    const double gap = scaled(chain, HAIRLINE);
    *together = true;
    for (size_t j = 0; j < chain->dof && *together; j++) {
        const cw_link_def *joint = &chain->links[chain->joint_links[j]];
        const bool slides = joint->kind == CW_JOINT_PRISMATIC;
        const double first = slides ? joint->lower - 2 * gap : chain->state[j];
        const double span = slides ? joint->upper + 2 * gap - first : 2 * M_PI;
        double state[CW_MAX_JOINTS];
        memcpy(state, chain->state, chain->dof * sizeof *state);
        for (int k = 0; k <= SAMPLES && *together; k++) {
            state[j] = first + span * k / SAMPLES;
            CW_TRY(is_within(chain, gap, state, together));
        }
    }
    return CW_OK;
}

/* Proved for a single joint, whatever its limits: a limits file may widen those, and a tracking
 * error may pass them. */
static cw_status never_touch(cw_chain *chain, bool *never)
{
    const bool slides = chain->links[chain->joint_links[0]].kind == CW_JOINT_PRISMATIC;
    const double half = slides ? CW_FARTHEST_SLIDE : M_PI;
    const double from = chain->state[0] - half, to = chain->state[0] + half;
    cw_result result = CW_RESULT_INIT;
    if (chain->dof == 1)
        CW_TRY(cw_chain_check(chain, 0, &from, &to, &result));
    *never = result.verdict == CW_VERDICT_FREE;
    return CW_OK;
}

/* Moves `point` to the nearest point of one end, if that is within `reach` of it. */
static cw_status move_to_end(cw_chain *chain, int end, double reach, double point[3], bool *found)
{
    cw_result result, nearest = CW_RESULT_INIT;
    double too_near = 0;
    for (int i = 0; i < BISECTIONS; i++) {
        const double margin = (too_near + reach) / 2;
        CW_TRY(cw_chain_check_point(chain, end, margin, point, &result));
        if (result.verdict == CW_VERDICT_BLOCKED) {
            nearest = result;
            reach = margin;
        } else {
            too_near = margin;
        }
    }
    *found = nearest.verdict == CW_VERDICT_BLOCKED;
    if (*found && too_near > 0)
        memcpy(point, nearest.robot_point, sizeof nearest.robot_point);
    return CW_OK;
}

/* Coarse shapes may overlap at the joint and still part as it moves. They overlap there if the
 * point of one that is nearest to the joint lies in the other, within a third of the moving link's
 * size from the joint. */
static cw_status overlap_at_joint(cw_chain *chain, bool *overlap)
{
    bool touch;
    *overlap = false;
    CW_TRY(is_within(chain, 0, chain->state, &touch));
    for (int end = 0; end < 2 && touch && !*overlap; end++) {
        double point[3];
        bool found;
        cw_result result = CW_RESULT_INIT;
        CW_TRY(cw_chain_joint_origin(chain, point));
        CW_TRY(move_to_end(chain, end, chain->size / 3, point, &found));
        if (found)
            CW_TRY(cw_chain_check_point(chain, 1 - end, scaled(chain, CONTACT), point, &result));
        *overlap = result.verdict == CW_VERDICT_BLOCKED;
    }
    return CW_OK;
}

/* Links with a gap between them that can close are checked, for then they really collide. */
static cw_status meet_at_joint(cw_chain *chain, bool *meet)
{
    bool together, in_contact;
    CW_TRY(stay_together(chain, &together));
    if (!together)
        return overlap_at_joint(chain, meet);
    CW_TRY(is_within(chain, scaled(chain, CONTACT), chain->state, &in_contact));
    *meet = true;
    return in_contact ? CW_OK : never_touch(chain, meet);
}

/* Whether the ends overlap so deeply that no shift of a hairline parts them. */
static cw_status is_sunk(cw_chain *chain, const double *state, bool *sunk)
{
    const cw_part *part = chain->only[1];
    cw_part shifted;
    cw_status status = CW_OK;
    chain->only[1] = &shifted;
    *sunk = true;
    for (int k = 0; k < 6 && *sunk && status == CW_OK; k++) {
        shifted = *part;
        shifted.pose[k / 2] += scaled(chain, k % 2 ? HAIRLINE : -HAIRLINE);
        status = is_within(chain, 0, state, sunk);
    }
    chain->only[1] = part;
    return status;
}

/* Whether a small step within the limits sinks one end into the other. A step of a turning joint is
 * too small to do so near its axis. */
static cw_status presses(cw_chain *chain, bool *sunk)
{
    const double depth = scaled(chain, HAIRLINE);
    *sunk = false;
    for (size_t k = 0; k < 2 * chain->dof && !*sunk && depth > 0; k++) {
        const cw_link_def *joint = &chain->links[chain->joint_links[k / 2]];
        const double step =
            joint->kind == CW_JOINT_PRISMATIC ? 3 * depth : depth / (JOINT_REACH * chain->size);
        double state[CW_MAX_JOINTS];
        memcpy(state, chain->state, chain->dof * sizeof *state);
        state[k / 2] =
            fmin(fmax(state[k / 2] + (k % 2 ? step : -step), joint->lower), joint->upper);
        CW_TRY(is_sunk(chain, state, sunk));
    }
    return CW_OK;
}

/* For one shape of each of two links that meet. Shapes that are drawn overlapping may touch, and
 * one that merely rests on the other must not be driven through it. Those that never touch
 * need no check. */
static cw_status shapes_meet(cw_chain *chain, bool *meet)
{
    bool pressed = false;
    CW_TRY(is_sunk(chain, chain->state, meet));
    if (*meet)
        return CW_OK;
    CW_TRY(meet_at_joint(chain, meet));
    if (*meet)
        CW_TRY(presses(chain, &pressed));
    *meet &= !pressed;
    return *meet ? CW_OK : never_touch(chain, meet);
}

/* A link with a part for each shape. It takes the link's place only if some of those are checked
 * against a neighbour that the rest may touch. */
typedef struct split_link {
    cw_link_def def;
    bool needed;
} split_link;

static cw_status allow_ends(cw_urdf *urdf, cw_chain *chain, split_link *split)
{
    split_link *ends[2] = {&split[chain->ends[0]], &split[chain->ends[1]]};
    bool *links_meet = cw_urdf_pair(urdf, chain->ends[0], chain->ends[1]);
    CW_TRY(meet_at_joint(chain, links_meet));
    if (!*links_meet)
        return CW_OK;
    for (int end = 0; end < 2; end++)
        if (!ends[end]->def.parts) {
            ends[end]->def = urdf->links[chain->ends[end]];
            CW_TRY(cw_urdf_split_parts(urdf, &ends[end]->def));
        }
    for (size_t i = 0; i < ends[0]->def.part_count; i++)
        for (size_t k = 0; k < ends[1]->def.part_count; k++) {
            bool meet;
            chain->only[0] = &ends[0]->def.parts[i];
            chain->only[1] = &ends[1]->def.parts[k];
            CW_TRY(shapes_meet(chain, &meet));
            *cw_urdf_kept_apart(urdf, chain->only[0], chain->only[1]) = !meet;
            ends[0]->needed |= !meet;
            ends[1]->needed |= !meet;
        }
    return CW_OK;
}

static bool is_shaped(const cw_link_def *link)
{
    return link->part_count > 0 && link->geometry == CW_LINK_COLLISION;
}

/* A body goes by its topmost link. */
static size_t body_of(const cw_urdf *urdf, size_t link)
{
    while (link != 0 && urdf->links[link].kind == CW_JOINT_FIXED)
        link = urdf->parents[link];
    return link;
}

/* `bodies` gives each link's. Nothing is built to touch at a planar or floating joint. */
static cw_status allow_above(cw_urdf *urdf, const size_t *bodies, size_t link, cw_chain *chain,
                             split_link *split)
{
    bool found = false;
    for (size_t body = bodies[link]; body != 0 && !found && !urdf->links[body].multi_dof_joint;) {
        body = bodies[urdf->parents[body]];
        for (size_t other = 0; other < urdf->link_count; other++) {
            if (bodies[other] != body || !is_shaped(&urdf->links[other]))
                continue;
            found = true;
            chain->ends[0] = other;
            chain->ends[1] = link;
            cw_chain_build(chain, body);
            CW_TRY(allow_ends(urdf, chain, split));
        }
    }
    return CW_OK;
}

cw_status cw_urdf_allow_neighbours(cw_urdf *urdf)
{
    cw_chain chain = {.urdf = urdf, .links = calloc(urdf->link_count, sizeof *chain.links)};
    size_t *bodies = calloc(urdf->link_count, sizeof *bodies);
    split_link *split = calloc(urdf->link_count, sizeof *split);
    cw_status status = chain.links && bodies && split
                           ? CW_OK
                           : CW_OUT_OF_MEMORY(urdf->document.error, "reading a URDF");
    for (size_t i = 0; i < urdf->link_count && status == CW_OK; i++)
        bodies[i] = body_of(urdf, i);
    for (size_t i = 0; i < urdf->link_count && status == CW_OK; i++)
        if (is_shaped(&urdf->links[i]))
            status = allow_above(urdf, bodies, i, &chain, split);
    for (size_t i = 0; i < urdf->link_count && status == CW_OK; i++)
        if (split[i].needed)
            urdf->links[i] = split[i].def;
    free(split);
    free(bodies);
    free(chain.links);
    return status;
}
