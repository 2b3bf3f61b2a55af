#include "io/urdf/chain.h"

#include <stdlib.h>
#include <string.h>

/* In metres. Doubles resolve it in a chain of up to a kilometre, and a larger one gets more. */
#define TOLERANCE 1e-6

static double size_of(const cw_link_def *link)
{
    double size = 0;
    for (const cw_part *part = link->parts; part < link->parts + link->part_count; part++) {
        cw_shape_info box = CW_SHAPE_INFO_INIT;
        cw_shape_get_info(part->shape, &box);
        size = fmax(size, hypot(hypot(box.upper[0] - box.lower[0], box.upper[1] - box.lower[1]),
                                box.upper[2] - box.lower[2]));
    }
    return size;
}

/* Gives the joint the finite range that it covers by itself or as a mimic, and returns its default
 * value. */
static double free_joint(const cw_urdf *urdf, cw_link_def *link)
{
    double multiplier, offset;
    const cw_link_def *leader = cw_urdf_leader(urdf, link, &multiplier, &offset);
    const bool endless = leader->kind == CW_JOINT_CONTINUOUS;
    const double value = multiplier * cw_urdf_default_value(leader) + offset;
    const double one = multiplier * (endless ? -CW_MAX_COORDINATE : leader->lower) + offset;
    const double other = multiplier * (endless ? CW_MAX_COORDINATE : leader->upper) + offset;
    const double farthest = link->kind == CW_JOINT_PRISMATIC ? CW_FARTHEST_SLIDE : 2 * M_PI;
    link->lower = fmax(fmin(one, other), value - farthest);
    link->upper = fmin(fmax(one, other), value + farthest);
    link->kind = link->kind == CW_JOINT_PRISMATIC ? CW_JOINT_PRISMATIC : CW_JOINT_REVOLUTE;
    link->mimics = NULL;
    link->multiplier = 1;
    link->offset = 0;
    return value;
}

static void add_link(cw_chain *chain, size_t index)
{
    cw_link_def *link = &chain->links[chain->link_count];
    *link = chain->urdf->links[index];
    link->part_count = 0;
    link->geometry = CW_LINK_COLLISION;
    if (link->kind != CW_JOINT_FIXED && chain->dof < CW_MAX_JOINTS) {
        chain->state[chain->dof] = free_joint(chain->urdf, link);
        chain->joint_links[chain->dof++] = chain->link_count;
    }
    chain->link_count++;
}

static size_t find_in_chain(const cw_chain *chain, size_t index)
{
    size_t i = 0;
    while (i < chain->link_count && chain->links[i].name != chain->urdf->links[index].name)
        i++;
    return i;
}

void cw_chain_build(cw_chain *chain, size_t top)
{
    const cw_urdf *urdf = chain->urdf;
    chain->links[0] = (cw_link_def)CW_LINK_DEF_INIT;
    chain->links[0].name = urdf->links[top].name;
    chain->link_count = 1;
    chain->dof = 0;
    chain->only[0] = chain->only[1] = NULL;
    for (int end = 1; end >= 0; end--) {
        for (size_t i = chain->ends[end]; find_in_chain(chain, i) == chain->link_count;
             i = urdf->parents[i])
            add_link(chain, i);
        chain->end_links[end] = find_in_chain(chain, chain->ends[end]);
    }
    chain->size = size_of(&urdf->links[chain->ends[1]]);
    chain->tolerance = TOLERANCE * fmax(1, (chain->size + size_of(&urdf->links[chain->ends[0]])) /
                                               CW_FARTHEST_SLIDE);
}

/* An arm in which one end has its parts and `margin`, and the other has its parts if `both`. */
static cw_status create_arm(cw_chain *chain, int end, bool both, double margin, cw_robot **out)
{
    for (int i = 0; i < 2; i++) {
        const cw_link_def *whole = &chain->urdf->links[chain->ends[i]];
        cw_link_def *link = &chain->links[chain->end_links[i]];
        link->parts = chain->only[i] ? chain->only[i] : whole->parts;
        link->part_count = chain->only[i] ? 1 : whole->part_count;
        link->part_count *= both || i == end;
        link->margin = i == end ? margin : 0;
    }
    const cw_arm_def def = {sizeof def, chain->links, chain->link_count, NULL, 0};
    return cw_urdf_create_arm(chain->urdf, &def, out);
}

static cw_status add_point(cw_world *world, const double point[3], cw_error *error)
{
    const cw_primitive dot = {
        CW_PRIMITIVE_SPHERE, {0, 0, 0}, {point[0], point[1], point[2], 0, 0, 0, 1}};
    cw_shape *shape;
    CW_TRY(cw_shape_create_primitives(&dot, 1, &shape, error));
    const cw_status status = cw_world_add(world, "point", shape, NULL, error);
    cw_shape_release(shape);
    return status;
}

/* Releases `arm`. The world holds `point`, or nothing if that is NULL. */
static cw_status check(const cw_chain *chain, cw_robot *arm, const double *point,
                       const double *from, const double *to, cw_result *result)
{
    cw_error *error = chain->urdf->document.error;
    cw_checker_def def = CW_CHECKER_DEF_INIT;
    def.tolerance = chain->tolerance;
    def.backend = CW_BACKEND_CPU;
    def.threads = 1;
    cw_world *world = NULL;
    cw_checker *checker = NULL;
    *result = (cw_result)CW_RESULT_INIT;
    cw_status status = cw_world_create(&world, error);
    if (status == CW_OK && point)
        status = add_point(world, point, error);
    if (status == CW_OK)
        status = cw_checker_create(arm, world, &def, &checker, error);
    if (status == CW_OK)
        status = to ? cw_check_motion(checker, from, to, result, error)
                    : cw_check_state(checker, from, result, error);
    cw_checker_destroy(checker);
    cw_world_release(world);
    cw_robot_release(arm);
    if (status != CW_OK)
        cw_lines_locate(&(cw_lines){.path = chain->urdf->def.urdf_file}, error);
    return status;
}

cw_status cw_chain_check(cw_chain *chain, double margin, const double *from, const double *to,
                         cw_result *result)
{
    cw_robot *arm;
    CW_TRY(create_arm(chain, 1, true, margin, &arm));
    return check(chain, arm, NULL, from, to, result);
}

cw_status cw_chain_check_point(cw_chain *chain, int end, double margin, const double point[3],
                               cw_result *result)
{
    cw_robot *arm;
    CW_TRY(create_arm(chain, end, false, margin, &arm));
    return check(chain, arm, point, chain->state, NULL, result);
}

cw_status cw_chain_joint_origin(cw_chain *chain, double origin[3])
{
    cw_robot *arm;
    CW_TRY(create_arm(chain, 1, false, 0, &arm));
    double(*poses)[7] = calloc(chain->link_count, sizeof *poses);
    const bool allocated = poses;
    if (allocated) {
        cw_robot_link_poses(arm, chain->state, *poses);
        memcpy(origin, poses[chain->joint_links[0]], 3 * sizeof *origin);
    }
    free(poses);
    cw_robot_release(arm);
    return allocated ? CW_OK : CW_OUT_OF_MEMORY(chain->urdf->document.error, "reading a URDF");
}
