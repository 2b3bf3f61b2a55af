// Charts, and the clearance plot: a curve through the frames, over a bar for each segment's proved bound.

const SHADES = {free: ["#f5f7fa", "#bfe3cf"], blocked: ["#fbe0e2", "#f0a5aa"],
                undecided: ["#fdf0d0", "#ecd08a"]};

// The segment that the verdict is about, if that is not free.
function worstOf({segments, worst, verdict}) {
  return verdict === "free" ? undefined
                            : segments[worst] ?? segments.find(each => each.verdict === verdict);
}

function plotTop(data) {
  return data.frames.reduce((top, frame) => Math.max(top, frame.clearance), data.margin) || 1;
}

// Where each frame lies along the slider and the plots: at its millisecond, or else its number.
function placesOf({frames, timed}) {
  return frames.map((frame, i) => timed ? 1000 * (frame.time - frames[0].time) : i);
}

// A cleared canvas, with the frames along its width and `low` to `high` up its height.
class Chart {
  constructor(canvas, places, low, high) {
    Object.assign(this, {width: canvas.clientWidth, height: canvas.clientHeight, places, low, high});
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    this.pen = canvas.getContext("2d");
    this.pen.scale(devicePixelRatio, devicePixelRatio);
  }

  x(index) {
    const last = this.places.at(-1);
    return last > 0 ? this.width * (this.places[index] ?? last) / last : this.width * index;
  }

  y(value) {
    return (this.height - 2) * (this.high - (value ?? this.high)) / (this.high - this.low) + 1;
  }

  stroke(colour, points, dashes = []) {
    this.pen.strokeStyle = colour;
    this.pen.setLineDash(dashes);
    this.pen.beginPath();
    points.forEach(point => this.pen.lineTo(...point));
    this.pen.stroke();
  }

  curve(values) {
    this.stroke("#2b7bd6", values.map((value, i) => [this.x(i), this.y(value)]));
  }

  limit(value) {
    this.stroke("#d1242f", [[0, this.y(value)], [this.width, this.y(value)]], [4, 4]);
  }

  moment(index, colour) {
    this.stroke(colour, [[this.x(index), 0], [this.x(index), this.height]]);
  }

  // A line with a wedge at its top.
  mark(index) {
    this.moment(index, "#d1242f");
    this.pen.fillStyle = "#d1242f";
    this.pen.fill(new Path2D(`M${this.x(index) - 5} 0h10l-5 7z`));
  }
}

function drawPlot(canvas, data, places, current) {
  const chart = new Chart(canvas, places, 0, plotTop(data));
  for (const {first, last, verdict, clearance} of data.segments)
    [0, chart.y(clearance)].forEach((from, layer) => {
      const left = Math.floor(chart.x(first)), right = chart.x(data.timed && last ? last : last + 1);
      chart.pen.fillStyle = SHADES[verdict][layer];
      chart.pen.fillRect(left, from, Math.ceil(right) - left, chart.height);
    });
  chart.curve(data.frames.map(frame => frame.clearance));
  chart.moment(current, "#1f2933");
  if (data.margin > 0)
    chart.limit(data.margin);
  const hit = worstOf(data)?.hit;
  if (hit !== undefined)
    chart.mark(hit);
}
