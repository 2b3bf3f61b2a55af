group_name: all
start_state:
  joint_state:
    name: [elbow, shoulder, grip, twin]
    position: [0.5, -1, 0, -0.1]
  attached_collision_objects: []
goal_constraints:
  - joint_constraints:
      - {joint_name: shoulder, position: 1, tolerance_above: 0.01}
      - {joint_name: elbow, position: -4e-1}
      - {joint_name: grip, position: 0.1}
    position_constraints: []
path_constraints: {joint_constraints: []}
trajectory_constraints: {constraints: []}
