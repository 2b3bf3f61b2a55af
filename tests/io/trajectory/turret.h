/* A small arm with one joint of each kind, and the pieces of its trajectory files. */
#ifndef TESTS_IO_TRAJECTORY_TURRET_H
#define TESTS_IO_TRAJECTORY_TURRET_H

#include "io/path/folder.h"

#include <clearway/io.h>

#define BALL(at)                                                                                   \
    "<collision><origin xyz='" at "'/><geometry><sphere radius='0.05'/></geometry></collision>"

/* The state is pan, roll and grip. A ball a metre from the axis swings with pan. */
#define TURRET_URDF                                                                                \
    "<robot name='turret'><link name='base'/><link name='boom'>" BALL(                             \
        "1 0 0") "</link>"                                                                         \
                 "<link name='hand'>" BALL(                                                        \
                     "0 0 0.3") "</link><link name='left'/><link name='right'/>"                   \
                                "<joint name='pan' type='revolute'><parent link='base'/><child "   \
                                "link='boom'/>"                                                    \
                                "<axis xyz='0 0 1'/><limit lower='-2' upper='2' "                  \
                                "velocity='3'/></joint>"                                           \
                                "<joint name='roll' type='continuous'><parent "                    \
                                "link='boom'/><child link='hand'/>"                                \
                                "<origin xyz='1 0 0'/><axis xyz='0 0 1'/><limit "                  \
                                "velocity='4'/></joint>"                                           \
                                "<joint name='grip' type='prismatic'><parent link='hand'/><child " \
                                "link='left'/>"                                                    \
                                "<limit lower='0' upper='0.1' velocity='0'/></joint>"              \
                                "<joint name='twin' type='prismatic'><parent link='hand'/><child " \
                                "link='right'/>"                                                   \
                                "<mimic joint='grip' multiplier='-1'/></joint></robot>"

#define NAMES "joint_names: [pan, roll, grip]\npoints:\n"
#define POINT(lists, second) "- {" lists ", time_from_start: {sec: " #second "}}\n"
#define AT(pan, second) POINT("positions: [" #pan ", 0, 0]", second)
#define RESTING(pan, second) POINT("positions: [" #pan ", 0, 0], velocities: [0, 0, 0]", second)

/* A DisplayTrajectory whose one point, at 1 s, has pan at -1. */
#define DISPLAY(start)                                                                             \
    "trajectory: [{joint_trajectory: {joint_names: [pan], points: [{positions: [-1], "             \
    "time_from_start: {sec: 1}}]}}]\ntrajectory_start: {" start "}\n"
#define JOINTS(values) "joint_state: {name: [pan, roll, grip], position: [" values "]}"
#define HOLDING                                                                                    \
    "attached_collision_objects: [{link_name: boom, object: {id: rod, header: {frame_id: boom}, "  \
    "primitives: [{type: sphere, dimensions: [0.05]}], primitive_poses: [{position: [0, 1, 0], "   \
    "orientation: [0, 0, 0, 1]}]}}]"

/* `held` may be NULL. */
static inline cw_robot *load_turret(const cw_held_joint *held)
{
    put_text("turret.urdf", TURRET_URDF);
    cw_urdf_def def = CW_URDF_DEF_INIT;
    def.urdf_file = "turret.urdf";
    def.held = held;
    def.held_count = held != NULL;
    cw_robot *arm;
    ASSERT_OK(cw_urdf_load(&def, &arm, &error));
    return arm;
}

#endif
