joint_limits:
  waist:
    has_acceleration_limits: true
    max_acceleration: 3
    has_jerk_limits: true
    max_jerk: 30
  shoulder:
    has_acceleration_limits: true
    max_acceleration: 3
    has_jerk_limits: true
    max_jerk: 30
  elbow:
    has_acceleration_limits: true
    max_acceleration: 3
    has_jerk_limits: true
    max_jerk: 30
  forearm_roll:
    has_acceleration_limits: true
    max_acceleration: 6
    has_jerk_limits: true
    max_jerk: 60
  wrist:
    has_acceleration_limits: true
    max_acceleration: 6
    has_jerk_limits: true
    max_jerk: 60
  hand_roll:
    has_acceleration_limits: true
    max_acceleration: 6
    has_jerk_limits: true
    max_jerk: 60
