// The words and the controls. Whatever comes from the data is set as text, never as markup.

const PLAY_MILLISECONDS = 10000; // for the whole path

const element = id => document.getElementById(id);
const length = value => value === null ? "unlimited" : String(Number(value.toPrecision(3)));
const linkOrRobot = witness => witness.link ? `link “${witness.link}”` : "the robot";
const otherOf = witness =>
  witness.other_link ? `link “${witness.other_link}”` : `“${witness.object ?? "the world"}”`;

function summaryOf(data) {
  if (data.verdict === "free") {
    const least = data.segments.reduce((low, {clearance}) => Math.min(low, clearance ?? low),
                                       Infinity);
    const margin = data.margin > 0 ? `, by more than the margin of ${data.margin}` : "";
    const amount = least > 0 && least < Infinity ? ` The least clearance is about ${length(least)}.`
                                                 : "";
    return `Proved clear${data.frames.length > 1 ? " at every instant" : ""}${margin}.${amount}`;
  }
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
  const way = witness.long_way ? ", if this half turn goes the other way round than is shown" : "";
  return `${when} ${linkOrRobot(witness)} ${verb} ${otherOf(witness)}${way}.`;
}

function momentOf(frame) {
  const {nearest} = frame;
  return `Segment ${frame.segment}, t = ${frame.time.toFixed(3)}: clearance ` +
    length(frame.clearance) + (nearest ? `, from ${linkOrRobot(nearest)} to ${otherOf(nearest)}` : "");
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

function openPage() {
  const data = JSON.parse(element("data").textContent);
  element("title").textContent = document.title = `${data.name}: ${data.subject}`;
  element("verdict").textContent = element("verdict").className = data.verdict;
  element("summary").textContent = summaryOf(data);
  element("scale").textContent = `clearance\n0 to ${length(plotTop(data))}`;
  try {
    return new Player(data, new Stage(element("stage"), data));
  } catch (error) {
    element("moment").textContent = `The scene cannot be drawn: ${error.message}`;
    throw error;
  }
}

const player = openPage();
