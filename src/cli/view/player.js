// The words and the controls. Whatever comes from the data is set as text, never as markup.

const PLAY_MILLISECONDS = 10000; // for the whole path

const element = id => document.getElementById(id);
const length = value => value === null ? "unlimited" : String(Number(value.toPrecision(3)));
// Control characters would be hidden, or would reorder the words round a name.
const escaped = name => name.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, mark =>
  mark === "\n" ? "\\n" : `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
const quoted = name => `“${escaped(name)}”`;
const linkOrRobot = witness => witness.link ? `link ${quoted(witness.link)}` : "the robot";
const otherOf = witness =>
  witness.other_link ? `link ${quoted(witness.other_link)}` : quoted(witness.object ?? "the world");

function freeSummaryOf(data) {
  const least = data.segments.reduce(
    (low, segment) => (segment.clearance ?? Infinity) < low.clearance ? segment : low,
    {clearance: Infinity});
  const when = data.frames.length > 1 ? " at every instant" : "";
  const margin = data.margin > 0 ? `, by more than the margin of ${data.margin}` : "";
  const proviso = data.assumptions.length ? ", except for what the assumptions leave out" : "";
  const amount = least.clearance > 0 && least.clearance < Infinity
    ? ` The least clearance is ${least.coarse ? "" : "about "}${clearanceOf(least)}.` : "";
  return `Proved clear${when}${margin}${proviso}.${amount}`;
}

// A coarse bound is rounded down, so that it stays one.
function clearanceOf({clearance, coarse}) {
  return coarse ? `at least ${length(0.995 * clearance)}` : length(clearance);
}

function summaryOf(data) {
  if (data.verdict === "free")
    return freeSummaryOf(data);
  const index = data.segments.findIndex(segment => segment.verdict === data.verdict);
  const {witness} = data.segments[index];
  if (data.verdict === "undecided")
    return `Nothing was proved of segment ${index}: ${witness.reason.replace("_", " ")}.`;
  const verb = {
    contact: witness.distance > 1e-9 ? `comes within ${length(witness.distance)} of` : "touches",
    robot_inside: "is inside a solid of", obstacle_inside: "encloses part of",
    occupied: "reaches an occupied cell of", unknown: "reaches unknown space in",
  }[witness.reason];
  const when = data.frames.length > 1 ? `In segment ${index}, at t = ${witness.time.toFixed(4)},`
                                      : "Here";
  if (witness.reason === "joint_limit")
    return `${when} joint ${quoted(witness.joint)} is ${length(witness.distance)} outside its limits.`;
  const way = witness.long_way ? ", if this turn goes the other way round than is shown" : "";
  return `${when} ${linkOrRobot(witness)} ${verb} ${otherOf(witness)}${way}.`;
}

function momentOf(frame) {
  const {nearest} = frame;
  return `Segment ${frame.segment}, t = ${frame.time.toFixed(3)}: clearance ` +
    clearanceOf(frame) + (nearest ? `, from ${linkOrRobot(nearest)} to ${otherOf(nearest)}` : "");
}

class Player {
  constructor(data, stage) {
    Object.assign(this, {data, stage, last: data.frames.length - 1, playing: false, due: false});
    const slider = element("slider"), play = element("play");
    slider.max = this.last;
    slider.disabled = play.disabled = this.last === 0;
    slider.oninput = () => {
      this.setPlaying(false);
      this.seek(slider.valueAsNumber);
    };
    play.onclick = () => this.setPlaying(!this.playing);
    element("whole").onclick = () => stage.lookAtAll();
    element("close").onclick = () => stage.lookAtRobot();
    for (const {name, colour, group} of stage.layers)
      this.addSwitch(name, colour, on => group.visible = on);
    if (stage.layers[0].name === "world")
      this.addSwitch("see through the world", COLOUR.world, on => stage.seeThrough(on));

    const hit = data.segments.find(segment => segment.verdict === "blocked")?.hit;
    this.seek(hit ?? 0);
    const up = element("up");
    up.value = data.up;
    up.onchange = () => stage.setUp(up.value, () => this.redraw());
    up.onchange();
    if (hit !== undefined && this.last > 0)
      stage.lookAtRobot();
    addEventListener("resize", () => this.redraw());
  }

  addSwitch(name, colour, apply) {
    const label = document.createElement("label"), box = document.createElement("input");
    Object.assign(box, {type: "checkbox", checked: true});
    box.style.accentColor = new THREE.Color(colour).getStyle();
    box.onchange = () => {
      apply(box.checked);
      this.redraw();
    };
    label.append(box, name);
    element("switches").append(label);
  }

  setPlaying(playing) {
    this.playing = playing;
    this.clock = undefined;
    element("play").textContent = playing ? "Pause" : "Play";
    if (playing)
      this.seek(this.place >= this.last ? 0 : this.place);
  }

  // `place` counts frames, and has a fraction during play.
  seek(place) {
    this.place = Math.min(place, this.last);
    const index = Math.floor(this.place);
    element("slider").value = index;
    element("moment").textContent = momentOf(this.data.frames[index]);
    this.stage.show(index);
    this.redraw();
  }

  redraw() {
    if (!this.due)
      requestAnimationFrame(now => this.tick(now));
    this.due = true;
  }

  tick(now) {
    this.due = false;
    if (this.playing) {
      this.seek(this.place + this.last * (now - (this.clock ?? now)) / PLAY_MILLISECONDS);
      this.clock = now;
      if (this.place === this.last)
        this.setPlaying(false);
    }
    this.stage.draw();
    drawPlot(element("plot"), this.data, Math.floor(this.place));
  }
}

function showAssumptions(data) {
  const box = element("assumptions");
  box.hidden = data.assumptions.length === 0;
  box.firstChild.textContent = escaped(`Assumptions: ${data.assumptionsSummary}`);
  for (const sentence of data.assumptions)
    box.lastChild.appendChild(document.createElement("li")).textContent = escaped(sentence);
  box.ontoggle = () => dispatchEvent(new Event("resize"));
}

function openPage() {
  const data = JSON.parse(element("data").textContent);
  element("title").textContent = document.title = escaped(`${data.name}: ${data.subject}`);
  element("verdict").textContent = element("verdict").className = data.verdict;
  element("summary").textContent = summaryOf(data);
  showAssumptions(data);
  element("scale").textContent = `clearance\n0 to ${length(plotTop(data))}`;
  try {
    return new Player(data, new Stage(element("stage"), data));
  } catch (error) {
    element("moment").textContent = `The scene cannot be drawn: ${error.message}`;
    throw error;
  }
}

const player = openPage();
