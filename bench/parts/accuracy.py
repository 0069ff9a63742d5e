"""The error of each path against a long-double reference, for docs/accuracy.md."""

from collections.abc import Iterator

from bench.figures import Bench, Figure


def measure(bench: Bench) -> Iterator[Figure]:
    for row in bench.run_json("bench_accuracy", bench.scratch):
        what = f"{row['operation']} by {row['path']}, size {row['size']}, {row['precision']}"
        yield Figure(what, row["error"], "", at_most=row["limit"])
