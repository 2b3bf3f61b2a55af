world:
  collision_objects:
    - id: post
      pose: {position: [0.8, 0, 0.25], orientation: [0, 0, 0, 1]}
      primitives: [{type: cylinder, dimensions: [0.5, 0.05]}]
