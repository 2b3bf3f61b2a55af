// For each joint, a plot of its value and one of its speed, between their limits.

class Trace {
  // `reasons` are the breaches that it marks.
  constructor(row, data, {name, title, unit, values, limits = [], reasons}) {
    Object.assign(this, {title, unit, values, limits});
    this.label = row.appendChild(document.createElement("span"));
    this.canvas = row.appendChild(document.createElement("canvas"));
    const all = [...values, ...limits];
    const low = all.reduce((a, b) => Math.min(a, b)), high = all.reduce((a, b) => Math.max(a, b));
    const room = (high - low) / 20 || 1;
    this.range = [low - room, high + room];
    const {witness, hit} = worstOf(data) ?? {};
    this.hit = witness?.joint === name && reasons.includes(witness.reason) ? hit : undefined;
    this.canvas.title = limits.length ? `Limits: ${limits.join(" to ")} ${unit}` : "No limits";
  }

  draw(places, current) {
    const value = this.values[current], [lower, upper] = this.limits;
    this.label.textContent = `${this.title} ${value.toFixed(3)} ${this.unit}`.trim();
    this.label.className = current === this.hit || value < lower || value > upper ? "past" : "";
    const chart = new Chart(this.canvas, places, ...this.range);
    this.limits.forEach(limit => chart.limit(limit));
    chart.curve(this.values);
    chart.moment(current, "#1f2933");
    if (this.hit !== undefined)
      chart.mark(this.hit);
  }
}

function tracesOf(panel, data) {
  panel.hidden = data.joints.length === 0;
  return data.joints.flatMap(({name, unit, limits, speedLimits}, i) => {
    const row = panel.appendChild(document.createElement("div"));
    const value = new Trace(row, data, {
      name, title: escaped(name), unit: unit ?? "", limits, reasons: ["joint_limit"],
      values: data.frames.map(frame => frame.values[i])});
    return !data.timed ? [value] : [value, new Trace(row, data, {
      name, title: "speed", unit: unit ? `${unit}/s` : "per s", limits: speedLimits,
      reasons: ["velocity_limit", "acceleration_limit", "jerk_limit"],
      values: data.frames.map(frame => frame.speeds[i])})];
  });
}
