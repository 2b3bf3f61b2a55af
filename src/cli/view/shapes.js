// Meshes and primitives as three.js objects. The records are those of bodies.c.

const COLOUR = {
  world: 0x8d99a6, edge: 0x323f4b, robot: 0x2b7bd6, faces: 0x1a7f4b, hit: 0xd1242f,
  free: 0x2fae6b, occupied: 0xd98a3d, unknown: 0x7d6bb3, track: 0xc2298a, held: 0xe8b008,
};
const MOST_OUTLINED = 20000; // triangles of a shape whose creases are drawn
const MOST_ROUND = 3000;     // spheres of a shape; more are a cloud, drawn as dots
const FIELD_OF_VIEW = 40;    // degrees
const DOT_SCALE = 2 / Math.tan(FIELD_OF_VIEW * Math.PI / 360); // a dot's size for a radius of 1

const vector = (numbers, at = 0) => new THREE.Vector3().fromArray(numbers, at);

function place(object, poses, at = 0) {
  object.position.fromArray(poses, at);
  object.quaternion.fromArray(poses, at + 3).normalize();
  return object;
}

function groupOf(children) {
  const group = new THREE.Group();
  children.forEach(child => group.add(child));
  return group;
}

function geometryOf(coordinates) {
  const positions = new THREE.Float32BufferAttribute(coordinates, 3);
  return new THREE.BufferGeometry().setAttribute("position", positions);
}

function surface(color, opacity = 1) {
  return new THREE.MeshPhongMaterial({
    color, opacity, transparent: opacity < 1, depthWrite: opacity === 1,
    flatShading: true, shininess: 0, specular: 0, side: THREE.DoubleSide,
  });
}

// Measured from its first point, so that floats will do far from the origin.
function lineThrough(points, color, Kind = THREE.Line) {
  const coordinates = points.flatMap(point => point.clone().sub(points[0]).toArray());
  const line = new Kind(geometryOf(coordinates), new THREE.LineBasicMaterial({color}));
  line.position.copy(points[0]);
  return line;
}

function recordsOf(shape) {
  const text = atob(shape.records), bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++)
    bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}

// By cw_primitive_kind: the pieces of a solid, each made from its sizes.
const ball = r => new THREE.SphereBufferGeometry(r, 14, 10);
const rod = (r, length) =>
  new THREE.CylinderBufferGeometry(r, r, length || r / 1e6, 24).rotateX(Math.PI / 2);
const SOLIDS = [
  size => [new THREE.BoxBufferGeometry(1, 1, 1).scale(...size)],
  ([r]) => r > 0 ? [ball(r)] : [],
  ([r, length]) => r > 0 ? [rod(r, length)] : [],
  ([r, length]) => r > 0 ?
    [rod(r, length), ball(r).translate(0, 0, length / 2), ball(r).translate(0, 0, -length / 2)] : [],
];

function primitivesOf(floats, material) {
  const RECORD = 11, SPHERE = 1, many = floats.length / RECORD > MOST_ROUND;
  const corners = [], dots = [], frame = new THREE.Object3D();
  let radius = 0;
  for (let at = 0; at < floats.length; at += RECORD) {
    if (many && floats[at] === SPHERE) {
      dots.push(...floats.subarray(at + 4, at + 7));
      radius = Math.max(radius, floats[at + 1]);
      continue;
    }
    place(frame, floats, at + 4).updateMatrix();
    for (const piece of SOLIDS[floats[at]](floats.subarray(at + 1, at + 4)))
      for (const value of piece.toNonIndexed().applyMatrix(frame.matrix).attributes.position.array)
        corners.push(value);
  }
  const drawn = corners.length ? [new THREE.Mesh(geometryOf(corners), material)] : [];
  return dots.length ? [...drawn, dotsAt(dots, material.color, DOT_SCALE * radius)] : drawn;
}

// Makes a dot round, and darker towards its rim, so that a dense cloud keeps its relief.
const BEAD = (() => {
  const EDGE = 32, pixels = new Uint8Array(4 * EDGE * EDGE);
  for (let i = 0; i < EDGE * EDGE; i++) {
    const out = Math.hypot(i % EDGE + 0.5 - EDGE / 2, Math.floor(i / EDGE) + 0.5 - EDGE / 2);
    pixels.fill(255 - 0.6 * out * out, 4 * i, 4 * i + 3)[4 * i + 3] = out < EDGE / 2 ? 255 : 0;
  }
  return Object.assign(new THREE.DataTexture(pixels, EDGE, EDGE), {needsUpdate: true});
})();

const beads = (color, size) => new THREE.PointsMaterial({color, size, map: BEAD, alphaTest: 0.5});

function dotsAt(coordinates, color, size) {
  return new THREE.Points(geometryOf(coordinates), beads(color, size));
}

// Lines stay a pixel wide, so they keep wires and sheets in sight from any distance.
function outline(mesh, color) {
  if (mesh.isMesh && mesh.geometry.attributes.position.count <= 3 * MOST_OUTLINED)
    mesh.add(new THREE.LineSegments(new THREE.EdgesGeometry(mesh.geometry, 40),
                                    new THREE.LineBasicMaterial({color})));
}

// Puts what was drawn round a shape's centre at the shape's pose.
function posed(shape, drawn) {
  const centred = groupOf(drawn);
  centred.position.fromArray(shape.centre);
  return place(groupOf([centred]), shape.pose);
}

function bodyOf(shape, material, edgeColour) {
  const floats = new Float32Array(recordsOf(shape));
  const drawn = shape.kind === "mesh" ? [new THREE.Mesh(geometryOf(floats), material)]
                                      : primitivesOf(floats, material);
  if (edgeColour !== undefined)
    drawn.forEach(mesh => outline(mesh, edgeColour));
  return posed(shape, drawn);
}
