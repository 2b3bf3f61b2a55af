"""Plots the clearance of several timings of one path."""

from pathlib import Path

import numpy as np  # type: ignore
from matplotlib import rc_context  # type: ignore
from matplotlib.figure import Figure  # type: ignore
from oracle import Scene
from tools import Motion

TOP = 30  # millimetres


def draw(scene: Scene, motions: dict[str, Motion], title: str, file: Path) -> None:
    figure = Figure(figsize=(8, 3), layout="constrained")
    axes = figure.subplots()
    for (name, motion), colour in zip(motions.items(), ("#1565c0", "#d32f2f")):
        times = np.linspace(0, motion.duration, 400)
        gaps = np.array([1e3 * scene.clearance(q) for q in motion.at(times, 0)])
        axes.plot(times, gaps, color=colour, label=name, linewidth=2)
        if gaps.min() == 0:
            label = f"{name} is in collision"
            axes.fill_between(
                times, -1, TOP, gaps == 0, color=colour, alpha=0.15, label=label
            )
    axes.set(xlabel="seconds", ylabel="clearance, mm", title=title)
    axes.set(xlim=(0, None), ylim=(-1, TOP))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "clearway"}):
        figure.savefig(file, metadata={"Date": None})
