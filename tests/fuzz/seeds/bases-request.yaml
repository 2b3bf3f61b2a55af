group_name: all
start_state:
  multi_dof_joint_state:
    header: {frame_id: odom}
    joint_names: [anchor, slide, fly]
    transforms:
    - {translation: [1, 2, 0], rotation: [0, 0, 0.6, 0.8]}
    - {translation: [0.1, 0, 0], rotation: [0, 0, 0, 1]}
    - {translation: [0, 0, 1], rotation: [0.6, 0, 0, 0.8]}
goal_constraints:
- joint_constraints:
  - {joint_name: anchor/trans_x, position: 3}
  - {joint_name: anchor/trans_y, position: 2}
  - {joint_name: anchor/trans_z, position: 0}
  - {joint_name: anchor/rot_x, position: 0}
  - {joint_name: anchor/rot_y, position: 0}
  - {joint_name: anchor/rot_z, position: 0}
  - {joint_name: anchor/rot_w, position: 1}
