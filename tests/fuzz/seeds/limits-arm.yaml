robot_description_planning:
  default_velocity_scaling_factor: 0.1
  joint_limits:
    shoulder: {has_velocity_limits: true, max_velocity: 2.0, min_position: -1, max_position: 1}
    elbow: {has_acceleration_limits: false, max_acceleration: 0, has_jerk_limits: true, max_jerk: 9}
    grip: {max_velocity: 0.1, max_position: 0.1}
    wheel: {}
