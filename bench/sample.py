"""The size and the time of `pm-sat sample` on each feature model of a folder, as a Markdown table."""

import argparse
import json
import resource
import subprocess
from pathlib import Path


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the pm-sat to measure")
    parser.add_argument("folder", type=Path, help="a folder of .uvl files")
    parser.add_argument("--skip", nargs="*", default=["linux", "automotive02"], help="models to leave out")
    arguments = parser.parse_args()

    rows = []
    for model in sorted(arguments.folder.glob("*.uvl")):
        if model.stem not in arguments.skip:
            start = processor_seconds()
            run = subprocess.run([arguments.program, "sample", model, "--json"], check=True, stdout=subprocess.PIPE)
            samples = json.loads(run.stdout)["samples"]
            rows.append((len(samples[0]), model.stem, len(samples), processor_seconds() - start))
    print("| model | features | designs in the sample | seconds |\n|---|---|---|---|")
    for features, name, size, seconds in sorted(rows):
        print(f"| {name} | {features:,} | {size:,} | {seconds:.1f} |")


if __name__ == "__main__":
    main()
