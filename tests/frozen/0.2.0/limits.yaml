joint_limits:
  yaw: {has_acceleration_limits: true, max_acceleration: 4, has_jerk_limits: true, max_jerk: 100}
  lift: {has_acceleration_limits: true, max_acceleration: 4, has_jerk_limits: true, max_jerk: 100}
  grip: {has_acceleration_limits: true, max_acceleration: 4, has_jerk_limits: true, max_jerk: 100}
