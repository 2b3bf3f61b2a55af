// The words and the controls. Whatever comes from the data is set as text, never as markup.

const PLAY_MILLISECONDS = 10000; // for a whole path; a trajectory plays in real time

const element = id => document.getElementById(id);
const amount = (value, unit) =>
  value === null ? "unlimited" : `${Number(value.toPrecision(3))}${unit ? ` ${unit}` : ""}`;
// Control characters would be hidden, or would reorder the words round a name.
const escaped = name => name.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, mark =>
  mark === "\n" ? "\\n" : `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`);
const quoted = name => `“${escaped(name)}”`;
const linkOrRobot = witness => witness.link ? `link ${quoted(witness.link)}` : "the robot";
const otherOf = witness =>
  witness.other_link ? `link ${quoted(witness.other_link)}` : quoted(witness.object ?? "the world");

function restsOf({rests, unit}) {
  const each = rests.map(({link, support, depth}) =>
    `${link ? quoted(link) : "the robot"} on ${quoted(support)}, at most ${amount(depth, unit)} deep`);
  return each.length ? ` The clearance leaves out what may rest: ${each.join("; ")}.` : "";
}

function freeSummaryOf(data) {
  const least = data.segments.reduce(
    (low, segment) => (segment.clearance ?? Infinity) < low.clearance ? segment : low,
    {clearance: Infinity});
  const when = data.frames.length > 1 ? " at every instant" : "";
  const unit = data.unit ? ` ${data.unit}` : "";
  const margin = data.margin > 0 ? `, by more than the margin of ${data.margin}${unit}` : "";
  const itself = data.selfMargin >= 0 && data.selfMargin !== data.margin
    ? `, and of itself by more than ${data.selfMargin}${unit}` : "";
  const limits = data.timed ? "within the limits and " : "";
  const proviso = data.assumptions.length ? ", except for what the assumptions leave out" : "";
  const nearest = least.clearance > 0 && least.clearance < Infinity
    ? ` The least clearance is ${least.coarse ? "" : "about "}${clearanceOf(least, data.unit)}.` : "";
  return `Proved ${limits}clear${when}${margin}${itself}${proviso}.${nearest}${restsOf(data)}`;
}

// A coarse bound is rounded down, so that it stays one.
function clearanceOf({clearance, coarse}, unit) {
  return coarse ? `at least ${amount(0.995 * clearance, unit)}` : amount(clearance, unit);
}

function timeOf({timed}, time, digits) {
  return `t = ${time.toFixed(digits)}${timed ? " s" : ""}`;
}

function breachOf(data, {reason, joint, distance}) {
  const unit = data.joints.find(({name}) => name === joint)?.unit;
  if (reason === "joint_limit")
    return `joint ${quoted(joint)} is ${amount(distance, unit)} outside its limits`;
  const rate = reason.replace("_limit", "");
  const per = {velocity: "/s", acceleration: "/s²", jerk: "/s³"}[rate];
  return Number.isFinite(distance)
    ? `joint ${quoted(joint)} is ${amount(distance, unit + per)} past its ${rate} limit`
    : `joint ${quoted(joint)} breaks its ${rate} limit, by a step in a lower derivative`;
}

function summaryOf(data) {
  if (data.verdict === "free")
    return freeSummaryOf(data);
  const {witness} = worstOf(data), index = data.segments.indexOf(worstOf(data));
  if (data.verdict === "undecided")
    return `Nothing was proved of segment ${index}: ${witness.reason.replace("_", " ")}.`;
  const verb = {
    contact: witness.distance > 1e-9 ? `comes within ${amount(witness.distance, data.unit)} of`
                                     : "touches",
    robot_inside: "is inside a solid of", obstacle_inside: "encloses part of",
    occupied: "reaches an occupied cell of", unknown: "reaches unknown space in",
  }[witness.reason];
  const when = data.frames.length > 1 ? `In segment ${index}, at ${timeOf(data, witness.time, 4)},`
                                      : "Here";
  if (isBreach(witness))
    return `${when} ${breachOf(data, witness)}.`;
  const way = witness.long_way ? ", if this turn goes the other way round than is shown" : "";
  return `${when} ${linkOrRobot(witness)} ${verb} ${otherOf(witness)}${way}.`;
}

function momentOf(data, frame) {
  const {nearest} = frame;
  return `Segment ${frame.segment}, ${timeOf(data, frame.time, 3)}: clearance ` +
    clearanceOf(frame, data.unit) +
    (nearest ? `, from ${linkOrRobot(nearest)} to ${otherOf(nearest)}` : "");
}

class Player {
  constructor(data, stage) {
    Object.assign(this, {data, stage, places: placesOf(data), playing: false, due: false});
    this.last = Math.ceil(this.places.at(-1));
    this.traces = tracesOf(element("joints"), data);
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

    const hit = worstOf(data)?.hit;
    this.seek(this.places[hit ?? 0], hit ?? 0);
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

  // `place` is as in placesOf, and has a fraction during play.
  seek(place, index = this.places.findLastIndex(each => each <= place)) {
    Object.assign(this, {place: Math.min(place, this.last), index});
    element("slider").value = Math.floor(this.place);
    element("moment").textContent = momentOf(this.data, this.data.frames[index]);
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
      const pace = this.data.timed ? 1 : this.last / PLAY_MILLISECONDS;
      this.seek(this.place + pace * (now - (this.clock ?? now)));
      this.clock = now;
      if (this.place === this.last)
        this.setPlaying(false);
    }
    this.stage.draw();
    drawPlot(element("plot"), this.data, this.places, this.index);
    this.traces.forEach(trace => trace.draw(this.places, this.index));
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
  element("scale").textContent = `clearance\nfrom 0 to\n${amount(plotTop(data), data.unit)}`;
  try {
    return new Player(data, new Stage(element("stage"), data));
  } catch (error) {
    element("moment").textContent = `The scene cannot be drawn: ${error.message}`;
    throw error;
  }
}

const player = openPage();
