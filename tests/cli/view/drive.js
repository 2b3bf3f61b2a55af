// Appended to a page, this uses it as a reader would and logs what it saw as one JSON object.
// It keeps the clock itself, so that the machine's speed plays no part.
{
  const tick = now => player.tick(now), slider = element("slider");
  window.requestAnimationFrame = () => {};
  const picture = () => {
    tick(0);
    return element("stage").toDataURL();
  };
  const seen = {
    title: element("title").textContent, summary: element("summary").textContent,
    verdict: element("verdict").textContent, opensAt: slider.valueAsNumber, shown: [],
    assumptions: element("assumptions").hidden ? "none" : element("assumptions").textContent,
    injected: document.querySelectorAll("img, i").length,
  };

  const opening = picture();
  seen.joints = element("joints").textContent;
  seen.past = [...document.querySelectorAll(".past")].map(label => label.textContent).join();
  seen.moment = element("moment").textContent;
  const colours = new Set();
  player.stage.robot.traverse(part => part.isMesh && colours.add(part.material.color.getHex()));
  seen.colours = colours.size;
  for (const label of document.querySelectorAll("#switches label")) {
    label.click();
    if (picture() !== opening)
      seen.shown.push(label.textContent);
    label.click();
  }
  seen.shown = seen.shown.join();
  const box = new THREE.Box3().setFromObject(player.stage.robot);
  seen.robot = [...box.min.toArray(), ...box.max.toArray()];

  slider.value = 0;
  slider.dispatchEvent(new Event("input"));
  const start = picture();
  element("play").click();
  [0, 5000].forEach(tick);
  seen.halfway = slider.valueAsNumber / Math.max(1, slider.max);
  seen.later = element("moment").textContent;
  tick(11000);
  seen.played = slider.value === slider.max && element("play").textContent === "Play" &&
    picture() !== start;
  console.log(`seen ${JSON.stringify(seen)}`);
}
