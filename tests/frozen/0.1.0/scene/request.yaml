start_state:
  joint_state: {name: [yaw, lift], position: [-1, 0]}
goal_constraints:
  - joint_constraints:
      - {joint_name: yaw, position: 1}
      - {joint_name: lift, position: 0}
