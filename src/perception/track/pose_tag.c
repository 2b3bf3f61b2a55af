#define CW_DOUBLE
#include "perception/track/pose_tag.h"

#include "math/pose_bits.h"

/* A tag is three codes. Code c stands for 2^((c - CODE_OF_ONE) / STEPS), but the
 * first for 0 and the last for infinity. */
enum {
    CODE_BITS = 10,
    LAST_CODE = (1 << CODE_BITS) - 1,
    CODE_OF_ONE = 768,
    STEPS = 16
};

static uint64_t code_of(double bound)
{
    const double code = floor(STEPS * log2(bound)) + CODE_OF_ONE + 1;
    return code < LAST_CODE ? (uint64_t)fmax(code, bound > 0) : LAST_CODE;
}

static double bound_of(uint64_t code)
{
    if (code == 0)
        return 0;
    return code == LAST_CODE ? INFINITY : exp2(((double)code - CODE_OF_ONE) / STEPS);
}

static void add_tag(double numbers[7], cw_pose_error error)
{
    if (error.position == 0 && error.rotation == 0)
        return;
    const uint64_t depth = code_of(error.depth);
    const double position = error.position + error.rotation * fabs(bound_of(depth) - error.depth);
    const uint64_t codes = (depth << CODE_BITS | code_of(position)) << CODE_BITS;
    pose_write_bits(numbers, codes | code_of(error.rotation));
}

cw_tracked_frame cw_tracked_frame_without_pose(cw_tracking tracking)
{
    return (cw_tracked_frame){.struct_size = sizeof(cw_tracked_frame),
                              .tracking = tracking,
                              .pose = {NAN, NAN, NAN, NAN, NAN, NAN, NAN},
                              .position_error = INFINITY,
                              .rotation_error = INFINITY};
}

void cw_tracked_frame_place(cw_tracked_frame *frame, pose camera, cw_pose_error error)
{
    pose_store(frame->pose, camera);
    add_tag(frame->pose, error);
    frame->position_error = error.position;
    frame->rotation_error = error.rotation;
    frame->error_depth = error.depth;
}

bool cw_pose_read_tag(const double numbers[7], cw_pose_error *error)
{
    uint64_t codes;
    if (!pose_read_bits(numbers, &codes))
        return false;
    *error = (cw_pose_error){bound_of(codes >> CODE_BITS & LAST_CODE), bound_of(codes & LAST_CODE),
                             bound_of(codes >> 2 * CODE_BITS)};
    return true;
}

cw_matrix6 cw_tagged_covariance(const double numbers[7])
{
    cw_matrix6 own = {{{0}}};
    cw_pose_error error;
    if (!cw_pose_read_tag(numbers, &error))
        return own;
    for (int i = 0; i < 6; i++)
        own.at[i][i] = i < 3 ? error.rotation * error.rotation : error.position * error.position;
    const cw_matrix6 to_world = cw_adjoint(
        pose_compose(pose_from_doubles(numbers), (pose){{0, 0, error.depth}, {{0, 0, 0}, 1}}));
    return cw_matrix6_changed(&to_world, &own);
}
