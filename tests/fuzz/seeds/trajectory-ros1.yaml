header: {seq: 0, stamp: {secs: 0, nsecs: 0}, frame_id: ''}
joint_names: [elbow, shoulder, twin, grip]
points:
  - positions: [0.0, 0.0, -0.1, 0.0]
    time_from_start: {secs: 0, nsecs: 0}
  - positions: [1.0, 0.5, -0.2, 0.1]
    velocities: [0.0, 0.0, 0.0, 0.0]
    accelerations: [0.0, 0.0, 0.0, 0.0]
    effort: []
    time_from_start: {secs: 1, nsecs: 500000000}
---
