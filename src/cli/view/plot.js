// The clearance plot: a curve through the frames, over a bar for each segment's proved bound.

const SHADES = {free: ["#f5f7fa", "#bfe3cf"], blocked: ["#fbe0e2", "#f0a5aa"],
                undecided: ["#fdf0d0", "#ecd08a"]};

function plotTop(data) {
  return data.frames.reduce((top, frame) => Math.max(top, frame.clearance), data.margin) || 1;
}

function drawPlot(canvas, data, current) {
  const width = canvas.clientWidth, height = canvas.clientHeight, top = plotTop(data);
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const x = index => width * index / Math.max(1, data.frames.length - 1);
  const y = clearance => (height - 2) * (1 - (clearance ?? top) / top) + 1;
  const stroke = (colour, points) => {
    pen.strokeStyle = colour;
    pen.beginPath();
    points.forEach(point => pen.lineTo(...point));
    pen.stroke();
  };

  for (const {first, last, verdict, clearance} of data.segments)
    [0, y(clearance)].forEach((from, layer) => {
      pen.fillStyle = SHADES[verdict][layer];
      pen.fillRect(x(first), from, x(last + 1) - x(first), height);
    });
  stroke("#2b7bd6", data.frames.map((frame, i) => [x(i), y(frame.clearance)]));
  stroke("#1f2933", [[x(current), 0], [x(current), height]]);
  pen.setLineDash([4, 4]);
  if (data.margin > 0)
    stroke("#d1242f", [[0, y(data.margin)], [width, y(data.margin)]]);
}
