model_id: arm
trajectory:
- joint_trajectory:
    joint_names: [shoulder, elbow]
    points:
    - {positions: [0.5, 1.0], velocities: [0.0, 0.0], time_from_start: {sec: 2, nanosec: 0}}
  multi_dof_joint_trajectory: {joint_names: [], points: []}
trajectory_start:
  joint_state: {name: [shoulder, elbow, grip], position: [0.0, 0.0, 0.1], velocity: [0, 0, 0]}
  attached_collision_objects:
  - link_name: hand
    touch_links: [left, right]
    object:
      id: cup
      header: {frame_id: hand}
      primitives: [{type: sphere, dimensions: [0.04]}]
      primitive_poses: [{position: [0.1, 0, 0], orientation: [0, 0, 0, 1]}]
