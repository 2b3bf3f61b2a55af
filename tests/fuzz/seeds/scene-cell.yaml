name: cell
robot_state:
  joint_state: {name: [shoulder, elbow, grip, wheel], position: [0.1, 0.2, 0, 3]}
  multi_dof_joint_state: {joint_names: [anchor], transforms: [{translation: [0, 0, 0], rotation: [0, 0, 0, 1]}]}
  attached_collision_objects:
    - link_name: hand
      touch_links: [left, right]
      object: {id: cup, pose: {position: [0.1, 0, 0]}, primitives: [{type: cylinder, dimensions: [0.14, 0.03]}]}
fixed_frame_transforms:
  - {header: {frame_id: table}, child_frame_id: base, transform: {translation: [1, 0, 0]}}
allowed_collision_matrix:
  entry_names: [base, upper, top]
  entry_values: [[false, false, true], {enabled: [0, 0, 0]}, [true, false, false]]
  default_entry_names: [cup]
  default_entry_values: [true]
link_padding: [{link_name: fore, padding: 0.01}]
link_scale: [{link_name: fore, scale: 1}]
world:
  octomap: {octomap: {data: []}}
  collision_objects:
    - id: top
      header: {frame_id: table}
      operation: 0
      primitives: [{type: 1, dimensions: [1, 2, 0.1]}, {type: sphere, dimensions: [0.5]}]
      primitive_poses:
        - &pose
          position: {x: 0, y: 0.5, z: -1}
          orientation: [0, 0, 0.6, 0.8]
        - *pose
      meshes: [{vertices: [[0, -1, -1], [0, 1, -1], [0, 0, 1]], triangles: [{vertex_indices: [0, 1, 2]}]}]
      mesh_poses: [*pose]
---
