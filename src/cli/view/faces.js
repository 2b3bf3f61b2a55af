// What vouches for a frame, or against it: certificate faces, nearest points and the witness.

function squareOn(point, normal, reach) {
  const turn = new THREE.Quaternion().setFromUnitVectors(vector([0, 0, 1]), normal);
  return [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(
    ([u, v]) => vector([u * reach, v * reach, 0]).applyQuaternion(turn).add(point));
}

// The part of a convex polygon where a plane's signed distance is not positive.
function clipped(polygon, plane) {
  return polygon.flatMap((a, i) => {
    const b = polygon[(i + 1) % polygon.length];
    const from = plane.distanceToPoint(a), to = plane.distanceToPoint(b);
    const kept = from <= 0 ? [a] : [];
    return from * to < 0 ? [...kept, a.clone().lerp(b, from / (from - to))] : kept;
  });
}

function panes(polygons, centre, opacity) {
  const corners = polygons.flatMap(
    polygon => polygon.slice(2).flatMap((corner, i) => [polygon[0], polygon[i + 1], corner]));
  const fill = new THREE.Mesh(geometryOf(corners.flatMap(corner => corner.toArray())),
                              surface(COLOUR.faces, opacity));
  const rims = polygons.map(polygon => lineThrough(polygon, COLOUR.faces, THREE.LineLoop));
  const group = groupOf([fill, ...rims]);
  group.position.copy(centre);
  return group;
}

function regionOf(region) {
  const planes = region.faces.map(face => new THREE.Plane(vector(face), -face[3]).normalize());
  const reach = 100 * Math.max(...planes.map(plane => Math.abs(plane.constant)));
  const polygons = planes.map(plane => {
    const square = squareOn(plane.coplanarPoint(new THREE.Vector3()), plane.normal, reach);
    return planes.filter(other => !other.equals(plane)).reduce(clipped, square);
  });
  return panes(polygons.filter(polygon => polygon.length > 2), vector(region.centre), 0.07);
}

// Dots of a fixed size on the screen, which nothing hides.
function marksAt(witness, color, size) {
  const ends = [vector(witness.robot_point), vector(witness.other_point)];
  const line = lineThrough(ends, color);
  const material = Object.assign(beads(color, size), {sizeAttenuation: false});
  line.add(new THREE.Points(line.geometry, material));
  line.traverse(part => {
    part.renderOrder = 1;
    Object.assign(part.material, {depthTest: false, transparent: true});
  });
  return line;
}

// The plane midway between the nearest points parts the two pieces that they lie on.
function separatingFace(nearest, reach) {
  const from = vector(nearest.robot_point), to = vector(nearest.other_point);
  const square = squareOn(vector([0, 0, 0]), to.clone().sub(from).normalize(), reach);
  return panes([square], from.lerp(to, 0.5), 0.3);
}

function facesOf(data, frame, robotRadius) {
  const drawn = frame.nearest ? [marksAt(frame.nearest, COLOUR.faces, 7)] : [];
  if (frame.region !== undefined)
    drawn.push(regionOf(data.regions[frame.region]));
  else if (frame.nearest)
    drawn.push(separatingFace(frame.nearest, robotRadius / 4));
  return drawn;
}
