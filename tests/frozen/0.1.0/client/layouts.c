/* The layouts, enumerators and constants of 0.1.0, where pointers have 64 bits. */
#include "client.h"

#define PIN(claim) _Static_assert(claim, "this has changed since 0.1.0")

/* A field of the struct T: its offset and its size. */
#define F(field, offset, size) (offsetof(T, field) == (offset) && sizeof(((T *)0)->field) == (size))

/* The size of a pointer field is meant. NOLINTBEGIN(bugprone-sizeof-expression) */
#define T cw_part
PIN(sizeof(T) == 64 && F(shape, 0, 8) && F(pose, 8, 56));
#undef T
#define T cw_link_def
PIN(sizeof(T) >= SIZE_cw_link_def && F(struct_size, 0, 8) && F(name, 8, 8) && F(parent, 16, 8) &&
    F(origin, 24, 56) && F(parts, 80, 8) && F(part_count, 88, 8) && F(margin, 96, 8) &&
    F(joint, 104, 8) && F(kind, 112, 4) && F(held, 116, 1) && F(axis, 120, 24) &&
    F(lower, 144, 8) && F(upper, 152, 8) && F(mimics, 160, 8) && F(multiplier, 168, 8) &&
    F(offset, 176, 8));
#undef T
#define T cw_allowed_pair
PIN(sizeof(T) == 16 && F(first, 0, 8) && F(second, 8, 8));
#undef T
#define T cw_arm_def
PIN(sizeof(T) >= SIZE_cw_arm_def && F(struct_size, 0, 8) && F(links, 8, 8) &&
    F(link_count, 16, 8) && F(allowed, 24, 8) && F(allowed_count, 32, 8));
#undef T
#define T cw_error
PIN(sizeof(T) == 1024 && F(status, 0, 4) && F(message, 4, 1020));
#undef T
#define T cw_window
PIN(sizeof(T) == 32 && F(data, 0, 8) && F(first, 8, 8) && F(count, 16, 8) && F(pitch, 24, 8));
#undef T
#define T cw_sweep
PIN(sizeof(T) == 80 && F(rotation, 0, 36) && F(axis, 36, 12) && F(position, 48, 12) &&
    F(displacement, 60, 12) && F(gamma, 72, 4) && F(dilate, 76, 4));
#undef T
#define T cw_cert_result
PIN(sizeof(T) == 12 && F(verdict, 0, 4) && F(vertex, 4, 4) && F(face, 8, 4));
#undef T
#define T cw_cert_debug
PIN(sizeof(T) == 64 && F(face, 0, 32) && F(coefficients, 32, 32));
#undef T
#define T cw_cert_batch
PIN(sizeof(T) >= SIZE_cw_cert_batch && F(struct_size, 0, 8) && F(vertices, 8, 32) &&
    F(faces, 40, 32) && F(sweeps, 72, 8) && F(sweep_count, 80, 8) && F(results, 88, 8) &&
    F(crossings, 96, 8) && F(backend, 104, 4) && F(threads, 108, 4) && F(memory, 112, 4) &&
    F(stream, 120, 8));
#undef T
#define T cw_certificates_info
PIN(sizeof(T) >= SIZE_cw_certificates_info && F(struct_size, 0, 8) && F(count, 8, 4) &&
    F(retired, 12, 4) && F(growth_steps, 16, 8) && F(sweeps, 24, 8));
#undef T
#define T cw_certificates_batch
PIN(sizeof(T) >= SIZE_cw_certificates_batch && F(struct_size, 0, 8) && F(count, 8, 8) &&
    F(from, 16, 8) && F(to, 24, 8) && F(stride, 32, 8) && F(first, 40, 8) && F(second, 48, 8) &&
    F(verdicts, 56, 8) && F(memory, 64, 4) && F(stream, 72, 8));
#undef T
#define T cw_checker_def
PIN(sizeof(T) >= SIZE_cw_checker_def && F(struct_size, 0, 8) && F(margin, 8, 8) &&
    F(tolerance, 16, 8) && F(backend, 24, 4) && F(threads, 28, 4) && F(work_limit, 32, 8));
#undef T
#define T cw_checker_info
PIN(sizeof(T) >= SIZE_cw_checker_info && F(struct_size, 0, 8) && F(margin, 8, 8) &&
    F(tolerance, 16, 8) && F(uncertainty, 24, 8) && F(backend, 32, 4) && F(threads, 36, 4) &&
    F(motions, 40, 8) && F(tree_steps, 48, 8) && F(leaf_steps, 56, 8) && F(world_version, 64, 8));
#undef T
#define T cw_result
PIN(sizeof(T) >= SIZE_cw_result && F(struct_size, 0, 8) && F(verdict, 8, 4) && F(reason, 12, 4) &&
    F(segment, 16, 8) && F(time, 24, 8) && F(distance, 32, 8) && F(robot_point, 40, 24) &&
    F(other_point, 64, 24) && F(link, 88, 4) && F(other_link, 92, 4) && F(object, 96, 4) &&
    F(robot_piece, 100, 4) && F(other_piece, 104, 4) && F(long_way, 108, 1));
#undef T
#define T cw_batch
PIN(sizeof(T) >= SIZE_cw_batch && F(struct_size, 0, 8) && F(count, 8, 8) && F(from, 16, 8) &&
    F(to, 24, 8) && F(stride, 32, 8) && F(verdicts, 40, 8) && F(results, 48, 8) &&
    F(result_size, 56, 8) && F(free_until, 64, 8) && F(memory, 72, 4) && F(stream, 80, 8));
#undef T
#define T cw_intrinsics
PIN(sizeof(T) == 32 && F(fx, 0, 8) && F(fy, 8, 8) && F(cx, 16, 8) && F(cy, 24, 8));
#undef T
#define T cw_depth_image
PIN(sizeof(T) >= SIZE_cw_depth_image && F(struct_size, 0, 8) && F(pixels, 8, 8) &&
    F(width, 16, 4) && F(height, 20, 4) && F(pitch, 24, 8) && F(format, 32, 4) && F(scale, 40, 8) &&
    F(memory, 48, 4));
#undef T
#define T cw_organized_cloud
PIN(sizeof(T) >= SIZE_cw_organized_cloud && F(struct_size, 0, 8) && F(points, 8, 8) &&
    F(width, 16, 4) && F(height, 20, 4) && F(stride, 24, 8) && F(pitch, 32, 8) && F(memory, 40, 4));
#undef T
#define T cw_depth_options
PIN(sizeof(T) >= SIZE_cw_depth_options && F(struct_size, 0, 8) && F(backend, 8, 4) &&
    F(threads, 12, 4) && F(stream, 16, 8) && F(sigma_pixels, 24, 8) && F(sigma_depth, 32, 8) &&
    F(jump, 40, 8) && F(edge, 48, 8) && F(scratch, 56, 8));
#undef T
#define T cw_frames_info
PIN(sizeof(T) >= SIZE_cw_frames_info && F(struct_size, 0, 8) && F(count, 8, 8) && F(width, 16, 4) &&
    F(height, 20, 4) && F(timed, 24, 1) && F(list_file, 32, 8));
#undef T
#define T cw_poses_def
PIN(sizeof(T) >= SIZE_cw_poses_def && F(struct_size, 0, 8) && F(file, 8, 8) &&
    F(time_offset, 16, 8) && F(longest_gap, 24, 8));
#undef T
#define T cw_frame_info
PIN(sizeof(T) >= SIZE_cw_frame_info && F(struct_size, 0, 8) && F(file, 8, 8) && F(time, 16, 8) &&
    F(pairing, 24, 4) && F(pose, 32, 56));
#undef T
#define T cw_icp_def
PIN(sizeof(T) >= SIZE_cw_icp_def && F(struct_size, 0, 8) && F(backend, 8, 4) && F(threads, 12, 4) &&
    F(distance, 16, 8) && F(angle, 24, 8) && F(noise, 32, 8) && F(noise_growth, 40, 8) &&
    F(robust, 48, 8) && F(widening, 56, 8));
#undef T
#define T cw_icp_view
PIN(sizeof(T) == 32 && F(depth, 0, 8) && F(points, 8, 8) && F(normals, 16, 8) &&
    F(normal_pitch, 24, 8));
#undef T
#define T cw_icp_level
PIN(sizeof(T) == 72 && F(current, 0, 32) && F(previous, 32, 32) && F(iterations, 64, 4));
#undef T
#define T cw_icp_task
PIN(sizeof(T) >= SIZE_cw_icp_task && F(struct_size, 0, 8) && F(intrinsics, 8, 32) &&
    F(levels, 40, 8) && F(level_count, 48, 4) && F(first_level, 52, 4) && F(guess, 56, 56) &&
    F(matches, 112, 8) && F(stream, 120, 8));
#undef T
#define T cw_icp_fit
PIN(sizeof(T) == 56 && F(valid, 0, 4) && F(inliers, 4, 4) && F(iterations, 8, 4) &&
    F(residual, 16, 8) && F(step, 24, 8) && F(overlap, 32, 8) && F(agreement, 40, 8) &&
    F(conditioning, 48, 8));
#undef T
#define T cw_icp_report
PIN(sizeof(T) >= SIZE_cw_icp_report && F(struct_size, 0, 8) && F(pose, 8, 56) && F(fit, 64, 56) &&
    F(sums, 120, 216));
#undef T
#define T cw_brick
PIN(sizeof(T) == 144 && F(at, 0, 12) && F(free, 16, 64) && F(occupied, 80, 64));
#undef T
#define T cw_shape_contents
PIN(sizeof(T) >= SIZE_cw_shape_contents && F(struct_size, 0, 8) && F(kind, 8, 4) &&
    F(count, 16, 8) && F(surfaces, 24, 1) && F(primitives, 32, 8) && F(bricks, 40, 8) &&
    F(cell_size, 48, 8) && F(unknown_is_free, 56, 1));
#undef T
#define T cw_object_info
PIN(sizeof(T) >= SIZE_cw_object_info && F(struct_size, 0, 8) && F(name, 8, 8) && F(shape, 16, 8) &&
    F(pose, 24, 56));
#undef T
#define T cw_map_def
PIN(sizeof(T) >= SIZE_cw_map_def && F(struct_size, 0, 8) && F(cell_size, 8, 8) && F(range, 16, 8) &&
    F(depth_error, 24, 8) && F(depth_growth, 32, 8) && F(pixel_error, 40, 8) &&
    F(position_error, 48, 8) && F(rotation_error, 56, 8) && F(clear_after, 64, 4));
#undef T
#define T cw_map_frame
PIN(sizeof(T) >= SIZE_cw_map_frame && F(struct_size, 0, 8) && F(image, 8, 8) &&
    F(intrinsics, 16, 32) && F(pose, 48, 56) && F(mask, 104, 8) && F(mask_pitch, 112, 8) &&
    F(backend, 120, 4) && F(threads, 124, 4) && F(stream, 128, 8));
#undef T
#define T cw_map_info
PIN(sizeof(T) >= SIZE_cw_map_info && F(struct_size, 0, 8) && F(free_volume, 8, 8) &&
    F(occupied_volume, 16, 8) && F(bytes, 24, 8));
#undef T
#define T cw_map_brick
PIN(sizeof(T) == 524 && F(at, 0, 12) && F(cells, 12, 512));
#undef T
#define T cw_map_point
PIN(sizeof(T) == 40 && F(position, 0, 24) && F(normal, 24, 12));
#undef T
#define T cw_mask_def
PIN(sizeof(T) >= SIZE_cw_mask_def && F(struct_size, 0, 8) && F(width, 8, 4) && F(height, 12, 4) &&
    F(intrinsics, 16, 32) && F(pose, 48, 56) && F(padding, 104, 8) && F(least_depth, 112, 8));
#undef T
#define T cw_mesh_file_def
PIN(sizeof(T) >= SIZE_cw_mesh_file_def && F(struct_size, 0, 8) && F(y_up, 8, 1) &&
    F(surfaces, 9, 1));
#undef T
#define T cw_moveit_scene_def
PIN(sizeof(T) >= SIZE_cw_moveit_scene_def && F(struct_size, 0, 8) && F(file, 8, 8) &&
    F(robot, 16, 8) && F(surfaces, 24, 1));
#undef T
#define T cw_plan_info
PIN(sizeof(T) >= SIZE_cw_plan_info && F(struct_size, 0, 8) && F(outcome, 8, 4) &&
    F(state_count, 16, 8) && F(length, 24, 8) && F(plan_seconds, 32, 8) &&
    F(simplify_seconds, 40, 8) && F(nodes, 48, 8) && F(checks, 56, 8));
#undef T
#define T cw_plan_parameter
PIN(sizeof(T) == 16 && F(name, 0, 8) && F(value, 8, 8));
#undef T
#define T cw_parameter_def
PIN(sizeof(T) == 48 && F(name, 0, 8) && F(help, 8, 8) && F(default_value, 16, 8) &&
    F(least, 24, 8) && F(most, 32, 8) && F(whole, 40, 1));
#undef T
#define T cw_planner_def
PIN(sizeof(T) == 48 && F(version, 0, 4) && F(name, 8, 8) && F(help, 16, 8) &&
    F(parameters, 24, 8) && F(parameter_count, 32, 8) && F(solve, 40, 8));
#undef T
#define T cw_plan_request
PIN(sizeof(T) >= SIZE_cw_plan_request && F(struct_size, 0, 8) && F(planner, 8, 8) &&
    F(parameters, 16, 8) && F(parameter_count, 24, 8) && F(start, 32, 8) && F(goal, 40, 8) &&
    F(volume_lower, 48, 8) && F(volume_upper, 56, 8) && F(seed, 64, 8) && F(time_limit, 72, 8) &&
    F(simplify, 80, 1) && F(callback, 88, 8) && F(context, 96, 8));
#undef T
#define T cw_roadmap_def
PIN(sizeof(T) >= SIZE_cw_roadmap_def && F(struct_size, 0, 8) && F(volume_lower, 8, 8) &&
    F(volume_upper, 16, 8) && F(seed, 24, 8));
#undef T
#define T cw_roadmap_growth
PIN(sizeof(T) >= SIZE_cw_roadmap_growth && F(struct_size, 0, 8) && F(nodes, 8, 8) &&
    F(narrow, 16, 8) && F(neighbours, 24, 4) && F(threads, 28, 4));
#undef T
#define T cw_roadmap_info
PIN(sizeof(T) >= SIZE_cw_roadmap_info && F(struct_size, 0, 8) && F(nodes, 8, 8) &&
    F(edges, 16, 8) && F(volume_lower, 24, 24) && F(volume_upper, 48, 24));
#undef T
#define T cw_rigid_def
PIN(sizeof(T) >= SIZE_cw_rigid_def && F(struct_size, 0, 8) && F(shape, 8, 8) && F(motion, 16, 4) &&
    F(origin, 24, 24));
#undef T
#define T cw_coordinate
PIN(sizeof(T) >= SIZE_cw_coordinate && F(struct_size, 0, 8) && F(name, 8, 8) && F(kind, 16, 4) &&
    F(lower, 24, 8) && F(upper, 32, 8) && F(lever, 40, 8));
#undef T
#define T cw_scene_def
PIN(sizeof(T) >= SIZE_cw_scene_def && F(struct_size, 0, 8) && F(problem_file, 8, 8) &&
    F(robot_file, 16, 8) && F(world_file, 24, 8) && F(motion, 32, 4) && F(solids, 36, 4) &&
    F(more_world_files, 40, 8) && F(more_world_count, 48, 8) && F(unknown_free, 56, 1) &&
    F(point_radius, 64, 8) && F(srdf_file, 72, 8) && F(group, 80, 8) && F(package_path, 88, 8) &&
    F(held, 96, 8) && F(held_count, 104, 8) && F(request_file, 112, 8) && F(warn, 120, 8) &&
    F(warn_context, 128, 8));
#undef T
#define T cw_scene_info
PIN(sizeof(T) >= SIZE_cw_scene_info && F(struct_size, 0, 8) && F(name, 8, 8) && F(robot, 16, 8) &&
    F(world, 24, 8) && F(start, 32, 8) && F(goal, 40, 8) && F(has_volume, 48, 1) &&
    F(lower, 56, 24) && F(upper, 80, 24) && F(robot_file, 104, 8) && F(world_file, 112, 8) &&
    F(origin, 120, 24) && F(y_up, 144, 1) && F(surfaces, 145, 1) && F(point_radius, 152, 8));
#undef T
#define T cw_scene_setting
PIN(sizeof(T) >= SIZE_cw_scene_setting && F(struct_size, 0, 8) && F(section, 8, 8) &&
    F(key, 16, 8) && F(value, 24, 8) && F(line, 32, 8));
#undef T
#define T cw_mesh_def
PIN(sizeof(T) >= SIZE_cw_mesh_def && F(struct_size, 0, 8) && F(vertices, 8, 8) &&
    F(vertex_count, 16, 8) && F(triangles, 24, 8) && F(triangle_count, 32, 8) &&
    F(uncertainty, 40, 8) && F(surfaces, 48, 1));
#undef T
#define T cw_primitive
PIN(sizeof(T) == 88 && F(kind, 0, 4) && F(size, 8, 24) && F(pose, 32, 56));
#undef T
#define T cw_shape_info
PIN(sizeof(T) >= SIZE_cw_shape_info && F(struct_size, 0, 8) && F(piece_count, 8, 8) &&
    F(solid_count, 16, 8) && F(bytes, 24, 8) && F(lower, 32, 24) && F(upper, 56, 24) &&
    F(uncertainty, 80, 8));
#undef T
#define T cw_tracker_def
PIN(sizeof(T) >= SIZE_cw_tracker_def && F(struct_size, 0, 8) && F(width, 8, 4) &&
    F(height, 12, 4) && F(intrinsics, 16, 32) && F(icp, 48, 8) && F(filter, 56, 8) &&
    F(max_shift, 64, 8) && F(max_turn, 72, 8) && F(min_overlap, 80, 8) && F(min_agreement, 88, 8) &&
    F(min_conditioning, 96, 8));
#undef T
#define T cw_tracked_frame
PIN(sizeof(T) >= SIZE_cw_tracked_frame && F(struct_size, 0, 8) && F(tracking, 8, 4) &&
    F(key_frame, 12, 1) && F(pose, 16, 56) && F(fit, 72, 56));
#undef T
#define T cw_held_joint
PIN(sizeof(T) == 16 && F(name, 0, 8) && F(value, 8, 8));
#undef T
#define T cw_urdf_def
PIN(sizeof(T) >= SIZE_cw_urdf_def && F(struct_size, 0, 8) && F(urdf_file, 8, 8) &&
    F(srdf_file, 16, 8) && F(group, 24, 8) && F(package_path, 32, 8) && F(held, 40, 8) &&
    F(held_count, 48, 8) && F(surfaces, 56, 1) && F(warn, 64, 8) && F(warn_context, 72, 8));
#undef T
/* NOLINTEND(bugprone-sizeof-expression) */

PIN(CW_JOINT_FIXED == 0 && CW_JOINT_REVOLUTE == 1 && CW_JOINT_CONTINUOUS == 2 &&
    CW_JOINT_PRISMATIC == 3);
PIN(CW_OK == 0 && CW_ERROR_ARGUMENT == 1 && CW_ERROR_MEMORY == 2 && CW_ERROR_LIMIT == 3 &&
    CW_ERROR_NOT_FOUND == 4 && CW_ERROR_FILE == 5 && CW_ERROR_FORMAT == 6 &&
    CW_ERROR_UNSUPPORTED == 7 && CW_ERROR_NO_DEVICE == 8 && CW_ERROR_DEVICE == 9);
PIN(CW_VERDICT_UNDECIDED == 0 && CW_VERDICT_FREE == 1 && CW_VERDICT_BLOCKED == 2);
PIN(CW_BACKEND_AUTO == 0 && CW_BACKEND_CPU == 1 && CW_BACKEND_CUDA == 2 && CW_BACKEND_SCALAR == 3);
PIN(CW_MEMORY_HOST == 0 && CW_MEMORY_DEVICE == 1);
PIN(CW_REASON_NONE == 0 && CW_REASON_CONTACT == 1 && CW_REASON_ROBOT_INSIDE == 2 &&
    CW_REASON_OBSTACLE_INSIDE == 3 && CW_REASON_OCCUPIED == 4 && CW_REASON_UNKNOWN == 5 &&
    CW_REASON_WORK_LIMIT == 6 && CW_REASON_PRECISION_LIMIT == 7 && CW_REASON_BAD_STATE == 8);
PIN(CW_DEPTH_UINT16 == 0 && CW_DEPTH_FLOAT == 1);
PIN(CW_PAIRING_NONE == 0 && CW_PAIRING_POSED == 1 && CW_PAIRING_OUTSIDE == 2 &&
    CW_PAIRING_GAP == 3);
PIN(CW_MATCH_NO_SOURCE == -1 && CW_MATCH_OUTSIDE == -2 && CW_MATCH_NO_TARGET == -3 &&
    CW_MATCH_TOO_FAR == -4 && CW_MATCH_TOO_TURNED == -5);
PIN(CW_SHAPE_MESH == 0 && CW_SHAPE_PRIMITIVES == 1 && CW_SHAPE_MAP == 2);
PIN(CW_UNKNOWN_BLOCKS == 0 && CW_UNKNOWN_IS_FREE == 1);
PIN(CW_CELL_UNKNOWN == 0 && CW_CELL_FREE == 1 && CW_CELL_OCCUPIED == 2);
PIN(CW_PLAN_TIMED_OUT == 0 && CW_PLAN_SOLVED == 1 && CW_PLAN_CANCELLED == 2 &&
    CW_PLAN_START_NOT_FREE == 3 && CW_PLAN_GOAL_NOT_FREE == 4 && CW_PLAN_NOT_PROVED == 5 &&
    CW_PLAN_GAVE_UP == 6);
PIN(CW_MOTION_SLERP == 0 && CW_MOTION_RATIONAL == 1 && CW_MOTION_PLANAR == 2 &&
    CW_MOTION_JOINTS == 3);
PIN(CW_COORDINATE_POSITION == 0 && CW_COORDINATE_QUATERNION == 1 && CW_COORDINATE_CIRCULAR == 2 &&
    CW_COORDINATE_LIMITED == 3);
PIN(CW_SOLIDS_DEFAULT == 0 && CW_SOLIDS_ON == 1 && CW_SOLIDS_OFF == 2);
PIN(CW_PRIMITIVE_BOX == 0 && CW_PRIMITIVE_SPHERE == 1 && CW_PRIMITIVE_CYLINDER == 2 &&
    CW_PRIMITIVE_CAPSULE == 3);
PIN(CW_TRACKING_FAILED == 0 && CW_TRACKING_GOOD == 1 && CW_TRACKING_NO_DEPTH == 2 &&
    CW_TRACKING_MISMATCH == 3 && CW_TRACKING_UNCONSTRAINED == 4 && CW_TRACKING_UNSETTLED == 5 &&
    CW_TRACKING_JUMP == 6);

/* Limits may rise. */
PIN(CW_MAX_LINKS >= 4096 && CW_MAX_JOINTS >= 256 && CW_MAX_PARTS >= 1024 &&
    CW_CERT_MAX_COUNT >= 2147483647 && CW_MAX_BATCH >= 2000000000 && CW_MAX_IMAGE_SIDE >= 32768 &&
    CW_ICP_MAX_LEVELS >= 5 && CW_ICP_MAX_ITERATIONS >= 1000 && CW_MAP_MAX_CLEAR_AFTER >= 7 &&
    CW_MAX_TRIANGLES >= 50000000 && CW_MAX_VERTICES >= 150000000 && CW_MAX_OBJECTS >= 1000000);
PIN(CW_NO_INDEX == 4294967295 && CW_CERT_UNRESOLVED == 255 && CW_CERTIFICATE_FACES == 32 &&
    CW_ICP_TERMS == 27);
