// The 3D view. Objects keep their poses as doubles, and three.js narrows them to floats only once
// they are relative to the camera.

const GHOSTS = 24; // copies of the robot in the swept trail
const VANTAGES = { // by the axis that points up: its vector, and where the camera starts
  "z": [[0, 0, 1], [-0.55, -0.8, 0.75]],
  "y": [[0, 1, 0], [-0.55, 0.75, 0.8]],
  "-y": [[0, -1, 0], [-0.55, -0.75, -0.8]],
};

const boundsOf = (...objects) =>
  objects.reduce((box, object) => box.expandByObject(object), new THREE.Box3())
    .getBoundingSphere(new THREE.Sphere());

const isBreach = witness => witness.reason.endsWith("_limit");

function poseRobot(robot, frame) {
  robot.children.forEach((link, i) => place(link, frame.poses, 7 * i));
  return robot;
}

class Stage {
  constructor(canvas, data) {
    this.data = data;
    this.renderer = new THREE.WebGLRenderer({canvas, antialias: true});
    this.renderer.setClearColor(0xf5f7fa);
    this.scene = new THREE.Scene();
    this.layers = []; // what the reader can switch off
    this.addWorld();
    this.addRobot();
    this.addCamera();
  }

  addLayer(name, colour, children) {
    const group = groupOf(children);
    this.scene.add(group);
    this.layers.push({name, colour, group});
    return group;
  }

  addWorld() {
    const {objects, track} = this.data;
    const maps = objects.filter(shape => shape.kind === "map");
    const bodies = objects.filter(shape => shape.kind !== "map");
    this.worldSurface = surface(COLOUR.world, 0.25);
    if (bodies.length)
      this.addLayer("world", COLOUR.world,
                    bodies.map(shape => bodyOf(shape, this.worldSurface, COLOUR.edge)));
    if (maps.length) {
      const drawn = maps.map(mapOf);
      const unknown = maps[0].unknownIsFree ? "edge of the unknown (taken as free)"
                                            : "edge of the unknown";
      for (const [key, name] of Object.entries({occupied: "occupied", free: "free", unknown}))
        this.addLayer(name, COLOUR[key], drawn.map(map => map[key]));
    }
    if (track.length) {
      const size = boundsOf(this.scene).radius / 25;
      this.addLayer("camera's track", COLOUR.track, [trackOf(track, size)]);
    }
  }

  addRobot() {
    const {links, held, frames} = this.data;
    this.robotSurface = surface(COLOUR.robot);
    const heldSurface = surface(COLOUR.held);
    this.robot = groupOf(links.map((parts, i) =>
      groupOf(parts.map(shape => bodyOf(shape, held[i] ? heldSurface : this.robotSurface)))));
    this.scene.add(poseRobot(this.robot, frames[0]));
    this.robotRadius = boundsOf(this.robot).radius || 1;

    const tip = links.findLastIndex(parts => parts.length);
    const line = lineThrough(frames.map(frame => vector(frame.poses, 7 * tip)), COLOUR.robot);
    const faint = surface(COLOUR.robot, 0.045), count = Math.min(GHOSTS, frames.length);
    // Where a link stands still, its ghosts lie behind it.
    Object.assign(faint, {polygonOffset: true, polygonOffsetFactor: 2, polygonOffsetUnits: 2});
    const ghosts = Array.from({length: count}, (_, i) => this.ghostAt(
      frames[Math.round(i * (frames.length - 1) / Math.max(1, count - 1))], faint));
    this.trail = this.addLayer("swept trail", COLOUR.robot, [line, ...ghosts]);
    this.faces = this.addLayer("certificate faces", COLOUR.faces, []);
    const hits = this.data.segments.filter(
      ({verdict, witness}) => verdict === "blocked" && !isBreach(witness));
    if (hits.length)
      this.addLayer("witness", COLOUR.hit, hits.map(hit => marksAt(hit.witness, COLOUR.hit, 16)));
  }

  ghostAt(frame, material) {
    const ghost = poseRobot(this.robot.clone(), frame);
    ghost.traverse(part => part.isMesh && (part.material = material));
    return ghost;
  }

  addCamera() {
    this.whole = boundsOf(this.scene);
    this.camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW);
    const lamp = new THREE.DirectionalLight(0xffffff, 0.5);
    lamp.position.set(0.4, 0.7, 1);
    this.scene.add(new THREE.AmbientLight(0xffffff, 0.65), this.camera.add(lamp, lamp.target));
  }

  // The controls take their axis once, so another needs new ones. `moved` hears of each move.
  setUp(axis, moved) {
    const [up, eye] = VANTAGES[axis];
    this.controls?.dispose();
    this.camera.up.fromArray(up);
    this.camera.position.fromArray(eye);
    this.controls = new THREE.OrbitControls(this.camera, this.renderer.domElement);
    this.controls.enableKeys = false; // the arrows belong to the slider
    this.controls.screenSpacePanning = true;
    this.controls.addEventListener("change", moved);
    this.lookAtAll();
  }

  lookAt(centre, radius) {
    this.camera.position.sub(this.controls.target).setLength(2.6 * radius).add(centre);
    this.controls.target.copy(centre);
    this.controls.update();
  }

  lookAtAll() {
    this.lookAt(this.whole.center, this.whole.radius || 1);
  }

  lookAtRobot() {
    this.lookAt(boundsOf(this.robot).center, 2 * this.robotRadius);
  }

  seeThrough(on) {
    Object.assign(this.worldSurface, {transparent: on, depthWrite: !on, opacity: on ? 0.25 : 1});
  }

  show(index) {
    const frame = this.data.frames[index], hit = this.data.segments[frame.segment].hit === index;
    poseRobot(this.robot, frame);
    const touches = frame.clearance === 0 && !frame.coarse;
    this.robotSurface.color.set(hit || touches ? 0xf08c84 : COLOUR.robot);
    this.faces.traverse(part => [part.geometry, part.material].forEach(held => held?.dispose()));
    this.faces.remove(...this.faces.children);
    if (!hit)
      facesOf(this.data, frame, this.robotRadius).forEach(part => this.faces.add(part));
  }

  draw() {
    const {camera, renderer} = this, {clientWidth, clientHeight} = renderer.domElement;
    const size = vector([clientWidth, clientHeight, devicePixelRatio]);
    if (!this.size?.equals(size))
      renderer.setDrawingBufferSize(...size.toArray());
    this.size = size;
    camera.aspect = clientWidth / clientHeight;
    camera.near = camera.position.distanceTo(this.controls.target) / 100;
    camera.far = 2 * (camera.position.distanceTo(this.whole.center) + this.whole.radius);
    camera.updateProjectionMatrix();
    renderer.render(this.scene, camera);
  }
}
