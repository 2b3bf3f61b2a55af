world:
  octomap:
    header: {frame_id: world}
    origin: {position: [1, 0, 0], orientation: [0, 0, 0, 1]}
    octomap: {binary: true, id: OcTree, resolution: 0.001, data: [0, -64, 3, 0, 9, 0]}
