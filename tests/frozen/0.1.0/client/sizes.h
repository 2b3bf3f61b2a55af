/* The size in 0.1.0 of each struct that may grow. */
#ifndef FROZEN_SIZES_H
#define FROZEN_SIZES_H

enum {
    SIZE_cw_link_def = 184,
    SIZE_cw_arm_def = 40,
    SIZE_cw_cert_batch = 128,
    SIZE_cw_certificates_info = 32,
    SIZE_cw_certificates_batch = 80,
    SIZE_cw_checker_def = 40,
    SIZE_cw_checker_info = 72,
    SIZE_cw_result = 112,
    SIZE_cw_batch = 88,
    SIZE_cw_depth_image = 56,
    SIZE_cw_organized_cloud = 48,
    SIZE_cw_depth_options = 64,
    SIZE_cw_frames_info = 40,
    SIZE_cw_poses_def = 32,
    SIZE_cw_frame_info = 88,
    SIZE_cw_icp_def = 64,
    SIZE_cw_icp_task = 128,
    SIZE_cw_icp_report = 336,
    SIZE_cw_shape_contents = 64,
    SIZE_cw_object_info = 80,
    SIZE_cw_map_def = 72,
    SIZE_cw_map_frame = 136,
    SIZE_cw_map_info = 32,
    SIZE_cw_mask_def = 120,
    SIZE_cw_mesh_file_def = 16,
    SIZE_cw_moveit_scene_def = 32,
    SIZE_cw_plan_info = 64,
    SIZE_cw_plan_request = 104,
    SIZE_cw_roadmap_def = 32,
    SIZE_cw_roadmap_growth = 32,
    SIZE_cw_roadmap_info = 72,
    SIZE_cw_rigid_def = 48,
    SIZE_cw_coordinate = 48,
    SIZE_cw_scene_def = 136,
    SIZE_cw_scene_info = 160,
    SIZE_cw_scene_setting = 40,
    SIZE_cw_mesh_def = 56,
    SIZE_cw_shape_info = 88,
    SIZE_cw_tracker_def = 104,
    SIZE_cw_tracked_frame = 128,
    SIZE_cw_urdf_def = 80
};

#endif
