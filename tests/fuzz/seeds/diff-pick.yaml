scene:
  is_diff: true
  robot_state:
    is_diff: true
    joint_state: {name: [elbow], position: [1]}
    attached_collision_objects:
      - {link_name: hand, object: {id: cup, operation: "\x01"}}
      - {link_name: left, touch_links: [right], object: {id: top}}
  allowed_collision_matrix: {entry_names: [top, base], entry_values: [[0, 1], [1, 0]]}
  world:
    collision_objects:
      - {id: cup, operation: 2, pose: {position: {x: 1}}, primitives: [{type: 2, dimensions: [1, 0]}]}
      - {id: cup, operation: 3, header: {frame_id: top}, pose: {orientation: {w: 1}}}
      - {id: floor, planes: [{coef: [0, 0, 1, 2]}], plane_poses: [{}]}
---
is_diff: true
world: {collision_objects: [{id: floor, operation: remove}]}
