# A MoveIt scene: a cup on a table, a shelf to the left, and a screen between them.
world:
  collision_objects:
    - id: table
      primitives: [{type: box, dimensions: [0.4, 0.5, 0.2]}]
      primitive_poses: [{position: [0.6, -0.05, 0.1], orientation: [0, 0, 0, 1]}]
    - id: cup
      primitives: [{type: cylinder, dimensions: [0.1, 0.035]}]
      primitive_poses: [{position: [0.55, 0, 0.25], orientation: [0, 0, 0, 1]}]
    - id: shelf
      primitives: [{type: box, dimensions: [0.5, 0.3, 0.35]}]
      primitive_poses: [{position: [-0.05, 0.62, 0.175], orientation: [0, 0, 0, 1]}]
    - id: screen
      primitives: [{type: box, dimensions: [0.4, 0.02, 0.6]}]
      primitive_poses: [{position: [0.42, 0.42, 0.3], orientation: [0, 0, 0.3827, 0.9239]}]
