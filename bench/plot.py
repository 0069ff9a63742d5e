"""The plot of speed against size in docs/performance.md."""

from pathlib import Path

from matplotlib.figure import Figure

# Samples a second, by kind of signal, program and size.
Curves = dict[tuple[str, str, int], float]

STYLES = {
    "Sidelobe, GPU": ("#1f6fd0", "o-"),
    "bare cuFFT": ("#1f6fd0", "--"),
    "PyTorch": ("#1f6fd0", ":"),
    "Sidelobe, one core": ("#c8551b", "o-"),
    "bare FFTW": ("#c8551b", "--"),
    "SciPy": ("#c8551b", ":"),
}
SIZE_NAMES = {
    2**8: "256",
    2**10: "1024",
    2**12: "4096",
    2**14: "16384",
    2**16: "65536",
    2**18: "2¹⁸",
    2**20: "2²⁰",
}
RATE_NAMES = {1e7: "10 MS/s", 1e8: "100 MS/s", 1e9: "1 GS/s", 1e10: "10 GS/s", 1e11: "100 GS/s"}


def draw(curves: Curves, path: Path) -> None:
    figure = Figure(figsize=(9.5, 5), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for panel, kind in zip(panels, ("complex", "real"), strict=True):
        panel.set(xscale="log", yscale="log", title=f"{kind.capitalize()} 16-bit samples", xlabel="FFT size")
        panel.set_xticks(list(SIZE_NAMES), list(SIZE_NAMES.values()))
        panel.set_yticks(list(RATE_NAMES), list(RATE_NAMES.values()))
        panel.tick_params(axis="x", which="minor", bottom=False)
        panel.grid(color="0.9")
        for name, (color, style) in STYLES.items():
            points = sorted((key[2], rate) for key, rate in curves.items() if key[:2] == (kind, name))
            if points:
                panel.plot(*zip(*points, strict=True), style, color=color, label=name, markersize=4)
    panels[1].legend(loc="upper left", bbox_to_anchor=(1.02, 1), frameon=False)
    figure.savefig(path, dpi=126)
