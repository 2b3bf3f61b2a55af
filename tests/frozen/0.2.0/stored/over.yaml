joint_names: ["yaw", "lift", "grip"]
points:
- positions: [-1.0, 0.0, 0.0]
  velocities: [0.0, 0.0, 0.0]
  accelerations: [0.0, 0.0, 0.0]
  time_from_start: {sec: 0, nanosec: 0}
- positions: [-0.9989343999999999, 0.00074592, 0.0]
  velocities: [0.0799200000000077, 0.055943999999999994, 0.0]
  accelerations: [3.996000000000378, 2.7971999999999997, 0.0]
  time_from_start: {sec: 0, nanosec: 40000000}
- positions: [-0.8940393999999782, 0.07417241999999999, 0.0]
  velocities: [0.9190800000002471, 0.6433559999999999, 0.0]
  accelerations: [3.9960000000017355, 2.7971999999999997, 0.0]
  time_from_start: {sec: 0, nanosec: 250000000}
- positions: [-0.8551449999999668, 0.10139849999999997, 0.0]
  velocities: [0.9990000000003197, 0.6992999999999999, 0.0]
  accelerations: [1.886288326938934e-12, -1.66318625351695e-16, 0.0]
  time_from_start: {sec: 0, nanosec: 290000000}
- positions: [-0.26223750000041474, 0.5164337499992999, 0.0]
  velocities: [0.9990000000014693, 0.6992999999999998, 0.0]
  accelerations: [1.239837628655105e-12, -1.093194964482745e-16, 0.0]
  time_from_start: {sec: 0, nanosec: 883501001}
- positions: [0.26223750000041496, 0.5164337499992998, 0.0]
  velocities: [0.9990000000014693, -0.6993, 0.0]
  accelerations: [-1.239837628655106e-12, 1.0931949644827458e-16, 0.0]
  time_from_start: {sec: 1, nanosec: 408501001}
- positions: [0.8551449999999668, 0.1013985, 0.0]
  velocities: [0.9990000000003197, -0.6992999999999999, 0.0]
  accelerations: [-1.8862883269389343e-12, 1.6631862535169503e-16, 0.0]
  time_from_start: {sec: 2, nanosec: 2002002}
- positions: [0.8940393999999782, 0.07417241999999998, 0.0]
  velocities: [0.919080000000247, -0.6433559999999999, 0.0]
  accelerations: [-3.9960000000017355, 2.7971999999999997, 0.0]
  time_from_start: {sec: 2, nanosec: 42002002}
- positions: [0.9989343999999999, 0.0007459200000000012, 0.0]
  velocities: [0.07992000000000776, -0.05594400000000004, 0.0]
  accelerations: [-3.996000000000378, 2.7971999999999997, 0.0]
  time_from_start: {sec: 2, nanosec: 252002002}
- positions: [1.0, 0.0, 0.0]
  velocities: [0.0, 0.0, 0.0]
  accelerations: [0.0, 0.0, 0.0]
  time_from_start: {sec: 2, nanosec: 292002002}
