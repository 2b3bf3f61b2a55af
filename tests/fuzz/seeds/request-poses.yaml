start_state:
  joint_state: {name: [elbow, shoulder, grip], position: [0.5, -1, 0]}
  is_diff: true
goal_constraints:
  - position_constraints:
      - header: {frame_id: table}
        link_name: cup
        target_point_offset: {x: 0.1, y: 0, z: 0}
        constraint_region:
          primitives: [{type: 2, dimensions: [0.01]}, {type: cylinder, dimensions: [0.2, 0.1]}]
          primitive_poses: [{position: [1, 1, 0]}, {position: [0, 2, 0], orientation: [0, 0.6, 0, 0.8]}]
        weight: 1
    orientation_constraints:
      - {link_name: hand, orientation: [0, 0, 0.6, 0.8], absolute_z_axis_tolerance: 0.1, parameterization: 1}
  - position_constraints:
      - {link_name: fore, constraint_region: {primitives: [{type: box, dimensions: [1, 1, 1]}], primitive_poses: [{}]}}
  - joint_constraints:
      - {joint_name: shoulder, position: 1}
      - {joint_name: elbow, position: 0}
      - {joint_name: grip, position: 0.1}
path_constraints:
  orientation_constraints:
    - {link_name: cup, orientation: [0, 0, 0.6, 0.8], parameterization: 1, absolute_x_axis_tolerance: 0.1,
       absolute_y_axis_tolerance: 0.1, absolute_z_axis_tolerance: 3.14}
