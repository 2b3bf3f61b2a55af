/* The verifier is compiled once for each kind of interval, so the coarse copy needs its own names.
 */
#ifndef CW_PROOF_VERIFY_COARSE_NAMES_H
#define CW_PROOF_VERIFY_COARSE_NAMES_H

#define allocate coarse_allocate
#define box_of coarse_box_of
#define box_points coarse_box_points
#define box_round coarse_box_round
#define build_model coarse_build_model
#define confirm_cells_covered coarse_confirm_cells_covered
#define confirm_limits coarse_confirm_limits
#define confirm_outside coarse_confirm_outside
#define cracked_shells coarse_cracked_shells
#define curve_at coarse_curve_at
#define curve_halve coarse_curve_halve
#define curve_line coarse_curve_line
#define curve_size coarse_curve_size
#define curve_slope coarse_curve_slope
#define extent_upper coarse_extent_upper
#define free_blocks coarse_free_blocks
#define is_in_free_cell coarse_is_in_free_cell
#define is_short_way coarse_is_short_way
#define joined coarse_joined
#define joints_between coarse_joints_between
#define leaf_holds coarse_leaf_holds
#define lowered_copy coarse_lowered_copy
#define note_missing coarse_note_missing
#define place_body coarse_place_body
#define place_joint coarse_place_joint
#define point_in_piece coarse_point_in_piece
#define read_number coarse_read_number
#define read_order coarse_read_order
#define reject coarse_reject
#define root_of coarse_root_of
#define segment_of coarse_segment_of
#define set_motion coarse_set_motion
#define study_mesh coarse_study_mesh
#define tracking_upper coarse_tracking_upper
#define travel_of coarse_travel_of
#define triangle_box coarse_triangle_box
#define unite coarse_unite
#define attempt_finely attempt_coarsely

#endif
