// A map's cells: the faces of occupied ones, dots in free ones, and the wall where free space
// meets the unknown.

const UNKNOWN = 0, FREE = 1, OCCUPIED = 2;

function bricksOf(shape) {
  const RECORD = 144, records = recordsOf(shape), bricks = new Map();
  for (let at = 0; at < records.byteLength; at += RECORD) {
    const corner = new Int32Array(records, at, 3);
    bricks.set(corner.join(), {corner, bits: new Uint8Array(records, at + 16, 128)});
  }
  return bricks;
}

// `cell` counts from the brick's corner, and may lie in a neighbour.
function stateOf(bricks, brick, cell) {
  const [x, y, z] = cell;
  if ((x | y | z) & ~7)
    brick = bricks.get(brick.corner.map((at, k) => at + (cell[k] >> 3)).join());
  if (!brick)
    return UNKNOWN;
  const byte = 8 * (z & 7) + (y & 7), bit = 1 << (x & 7);
  return brick.bits[64 + byte] & bit ? OCCUPIED : brick.bits[byte] & bit ? FREE : UNKNOWN;
}

function addCellFace(corners, lowest, axis, side, size) {
  for (const [u, v] of [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]) {
    const offset = [side > 0 ? 1 : 0, u, v];
    for (let k = 0; k < 3; k++)
      corners.push((lowest[k] + offset[(k - axis + 3) % 3]) * size);
  }
}

function mapOf(shape) {
  const bricks = bricksOf(shape), dots = [], walls = {[FREE]: [], [OCCUPIED]: []};
  for (const brick of bricks.values())
    for (let i = 0; i < 512; i++) {
      const cell = [i & 7, i >> 3 & 7, i >> 6], state = stateOf(bricks, brick, cell);
      if (state === UNKNOWN)
        continue;
      const lowest = cell.map((at, k) => 8 * brick.corner[k] + at);
      if (state === FREE && cell.every(at => at % 2 === 0))
        dots.push(...lowest.map(at => (at + 0.5) * shape.cell));
      for (let axis = 0; axis < 3; axis++)
        for (const side of [-1, 1]) {
          cell[axis] += side;
          if (stateOf(bricks, brick, cell) < state)
            addCellFace(walls[state], lowest, axis, side, shape.cell);
          cell[axis] -= side;
        }
    }
  const wall = (state, material) => new THREE.Mesh(geometryOf(walls[state]), material);
  return {
    occupied: posed(shape, [wall(OCCUPIED, surface(COLOUR.occupied))]),
    free: posed(shape, [dotsAt(dots, COLOUR.free, DOT_SCALE * shape.cell / 10)]),
    unknown: posed(shape, [wall(FREE, surface(COLOUR.unknown, 0.12))]),
  };
}

// The camera's track, with a few small pyramids that point where it looked.
function trackOf(poses, size) {
  const drawn = [lineThrough(poses.map(pose => vector(pose)), COLOUR.track)];
  const rim = [[-4, -3], [4, -3], [4, 3], [-4, 3]].map(([x, y]) => vector([x, y, 7]).setLength(size));
  const edges = rim.flatMap((corner, i) => [vector([0, 0, 0]), corner, corner, rim[(i + 1) % 4]]);
  for (let i = 0; i < poses.length; i += Math.ceil(poses.length / 30))
    drawn.push(place(lineThrough(edges, COLOUR.track, THREE.LineSegments), poses[i]));
  return groupOf(drawn);
}
