// Appended to a page of the demo scene by scripts/picture: one half of the README's picture.
{
  const {stage, data} = player, sampled = data.verdict === "blocked";
  const STEP = Math.hypot(5, 2, 1.4) / 100; // 1% of the diagonal of demo.cfg's volume
  const faint = surface(COLOUR.robot, 0.035);
  const addGhost = frame => {
    const ghost = stage.ghostAt(frame, faint), meshes = [];
    ghost.traverse(part => part.isMesh && meshes.push(part));
    meshes.forEach(mesh => outline(mesh, 0x7fb0e8));
    stage.scene.add(ghost);
  };

  stage.worldSurface.opacity = 0.09;
  stage.faces.visible = false;
  stage.trail.children.slice(1).forEach(ghost => ghost.visible = false);
  if (sampled) {
    // The poses that a sampling check tests, in equal steps of at most STEP.
    const from = data.frames[0].poses, to = data.frames.at(-1).poses;
    const steps = Math.ceil(vector(from).distanceTo(vector(to)) / STEP);
    for (let i = 0; i <= steps; i++) {
      const poses = from.map((value, k) => value + (to[k] - value) * i / steps);
      if (Math.abs(poses[0]) < 0.45)
        addGhost({poses});
    }
  } else {
    data.frames.filter((_, i) => i % 15 === 0).forEach(addGhost);
    const gaps = data.frames.map(frame => Math.abs(frame.poses[0]));
    player.seek(gaps.indexOf(Math.min(...gaps)));
  }

  document.querySelectorAll("aside, footer").forEach(part => part.style.display = "none");
  element("verdict").style.display = "none";
  Object.assign(element("title").style, {margin: 0, color: sampled ? "#d1242f" : "#1a7f4b"});
  element("title").textContent = sampled ? "Sampled: free at every pose, yet it hits"
                                         : "Proven: clear at every instant";
  element("summary").textContent = sampled ? "The wires slip between two tested poses."
                                           : "Clearway's path turns the pane edge-on.";
  stage.camera.position.copy(stage.controls.target).add(vector([-0.3, -0.8, 0.45]));
  stage.lookAt(vector([0, 0, 1.2]), sampled ? 0.75 : 1.3);
  player.tick(0);
}
