#!/usr/bin/env python3
"""Measures how a check divides into shards, or how it scales with threads. The model may be in any notation.

    bench/shards.py shards [--count 16] [--estimate 256 --estimate 4096] -- explain MODEL... [FLAGS]
    bench/shards.py threads [--threads 2] [--repeat 3] -- check MODEL... [FLAGS]

Shards run one after another on one thread, and their processor time counts. For threads it is the elapsed time, so the
machine must be idle. The exit code is 1 if an answer differs from that of the whole run on one thread.
"""

import argparse
import json
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

VERDICT_CODES = (0, 1, 3, 4)


@dataclass
class Run:
    processor: float
    elapsed: float
    output: str
    code: int

    def answer(self) -> list[Any]:
        document = json.loads(self.output)
        results = [*document["results"], document["overall"]]
        return [self.code, document["designs"], *([r["property"], r["verdict"], r.get("holds_in")] for r in results)]


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(program: Path, words: list[str], threads: int = 1) -> Run:
    before, start = processor_seconds(), time.monotonic()
    done = subprocess.run([str(program.absolute()), *words, "--json", "--threads", str(threads)],
                          capture_output=True, text=True, check=False)
    if done.returncode not in VERDICT_CODES:
        sys.exit(done.stderr)
    return Run(processor_seconds() - before, time.monotonic() - start, done.stdout, done.returncode)


def print_row(count: int, measured: int, times: list[float], whole: float) -> None:
    total = statistics.mean(times) * count
    print(f"| {count} | {measured} | {max(times):.2f} s | {max(times) / whole:.3f} | {total:.0f} s "
          f"| {total / whole:.2f} |", flush=True)


def measure_shards(program: Path, words: list[str], count: int, estimates: list[int], sample: int) -> bool:
    whole = run(program, words)
    print(f"The whole run takes {whole.processor:.1f} s.\n")
    print("| shards | measured | slowest | of the whole | together | of the whole |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        shards = [run(program, [*words, "--shard", f"{index}/{count}"]) for index in range(1, count + 1)]
        print_row(count, count, [shard.processor for shard in shards], whole.processor)
        files = [Path(folder, f"{index}.json") for index in range(count)]
        for file, shard in zip(files, shards):
            file.write_text(shard.output, encoding="utf-8")
        combined = run(program, ["combine", *words[1:], "--shards", *map(str, files)])
    for more in estimates:
        chosen = random.Random(more).sample(range(1, more + 1), min(sample, more))
        times = [run(program, [*words, "--shard", f"{index}/{more}"]).processor for index in chosen]
        print_row(more, len(chosen), times, whole.processor)
    print("\nEach shard:", " ".join(f"{shard.processor:.1f}" for shard in shards))
    print(f"Combining {count} takes {combined.processor:.2f} s.")
    return combined.answer() == whole.answer()


def measure_threads(program: Path, words: list[str], threads: int, repeat: int) -> bool:
    pairs = [(run(program, words), run(program, words, threads)) for _ in range(repeat)]
    one, several = (statistics.median(pair[side].elapsed for pair in pairs) for side in (0, 1))
    print(f"1 thread: {one:.2f} s; {threads} threads: {several:.2f} s; {one / several:.2f} times as fast")
    return all(first.answer() == second.answer() for first, second in pairs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--program", type=Path, default=Path(__file__).parent.parent / "build/bin/pm-sat")
    modes = parser.add_subparsers(dest="mode", required=True)
    shards = modes.add_parser("shards")
    shards.add_argument("--count", type=int, default=16)
    shards.add_argument("--estimate", type=int, action="append", default=[], metavar="COUNT",
                        help="also run a random sample of so many shards")
    shards.add_argument("--sample", type=int, default=16)
    threads = modes.add_parser("threads")
    threads.add_argument("--threads", type=int, default=2)
    threads.add_argument("--repeat", type=int, default=3)
    for mode in (shards, threads):
        mode.add_argument("words", nargs="+", help="check or explain, the model and the flags")
    arguments = parser.parse_args()

    if arguments.mode == "shards":
        agrees = measure_shards(arguments.program, arguments.words, arguments.count, arguments.estimate,
                                arguments.sample)
    else:
        agrees = measure_threads(arguments.program, arguments.words, arguments.threads, arguments.repeat)
    print("The answers agree." if agrees else "The answers DIFFER.")
    return 0 if agrees else 1


if __name__ == "__main__":
    sys.exit(main())
