/* The MotionBenchMaker problems for arms. In the data folder, ROBOT/ holds ROBOT.urdf,
 * ROBOT_spherized.urdf, ROBOT.srdf and problems/FAMILY/{scene,request}NNNN.yaml. */
#ifndef BENCHMARKS_ARM_PROBLEMS_H
#define BENCHMARKS_ARM_PROBLEMS_H

#include "bench.h"

#include <clearway/arm.h>

CW_BEGIN_DECLS

typedef struct bench_arm_problem {
    const char *name; /* FAMILY/sceneNNNN.yaml */
    cw_robot *robot;  /* with the scene's allowed pairs */
    cw_world *world;
    double start[CW_MAX_JOINTS];
    double goal[CW_MAX_JOINTS];
} bench_arm_problem;

typedef void bench_arm_visit(const bench_arm_problem *problem, void *context);

/* bench_begin, with the arms' data folder as the default. */
bench_options bench_begin_arms(int argc, char **argv, const char *title, const char *counted,
                               size_t default_count);

/* `model` is "" for the meshes, or "_spherized". To be released. */
cw_robot *bench_load_arm(const bench_options *options, const char *robot, const char *model);

/* Loads and visits, in order, each problem of `robot` whose name holds options->problem. */
void bench_each_arm_problem(const bench_options *options, const char *robot, const cw_robot *arm,
                            bench_arm_visit *visit, void *context);

/* Motions of one radian in joint space, each from a uniform free state towards another uniform
 * state, so that they keep within the limits. Two states each, to be freed. */
double *bench_arm_motions(cw_checker *checker, size_t count);

/* The one primitive of a shape, or NULL if it is a mesh. */
const cw_primitive *bench_primitive_of(const cw_shape *shape);

CW_END_DECLS

#endif
