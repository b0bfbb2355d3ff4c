"""Detection, false alarms and passes on the labelled citations. With --show KIND, lists the references of that kind."""

import argparse
import re
from collections import Counter

import kg_verify
from benchmarks import datasets
from kg_verify.reports import check_text

KINDS = {
    "false-alarms": lambda verdict, wrong: not wrong and verdict in kg_verify.FLAGGED,
    "passed": lambda verdict, wrong: wrong and verdict == "verified",
    "missed": lambda verdict, wrong: wrong and verdict == "unverifiable",
    "unconfirmed": lambda verdict, wrong: not wrong and verdict == "unverifiable",
}


def scores(verdicts, labels):
    counts = Counter(
        ("flagged" if verdict in kg_verify.FLAGGED else verdict, wrong)
        for verdict, wrong in zip(verdicts, labels, strict=True)
    )
    wrong, right = sum(labels), len(labels) - sum(labels)
    caught, sent_in_vain = wrong - counts["verified", True], right - counts["verified", False]
    return (
        f"detection {counts['flagged', True] / wrong:6.1%}  false alarms {counts['flagged', False] / right:5.1%}  "
        f"passed {counts['verified', True] / wrong:5.1%}  right verified {counts['verified', False] / right:6.1%}  "
        f"screening F1 {2 * caught / (caught + wrong + sent_in_vain):.3f}"
    )


def calibration_error(results, labels):
    """Expected calibration error over ten bins, for the verdicts that claim something."""
    gaps, total = Counter(), 0
    for result, wrong in zip(results, labels, strict=True):
        if result.verdict != "unverifiable":
            gaps[min(int(result.confidence * 10), 9)] += result.confidence - ((result.verdict != "verified") == wrong)
            total += 1
    return sum(map(abs, gaps.values())) / total


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=datasets.SETS)
    parser.add_argument("--show", choices=KINDS)
    arguments = parser.parse_args()
    with kg_verify.open_graph(datasets.graph()) as graph:
        for name in arguments.sets:
            references, labels = zip(*datasets.citations(name), strict=True)
            results = list(graph.check_references(references))
            for result, wrong in zip(results, labels, strict=True):
                if arguments.show and KINDS[arguments.show](result.verdict, wrong):
                    lines = [" ".join(result.reference.raw.split()), *check_text.result_lines(result)]
                    print(re.sub(r"\x1b\[[\d;]*m", "", "\n".join(lines)), end="\n\n")
            figures = scores([result.verdict for result in results], labels)
            found = [result.work is not None for result, wrong in zip(results, labels, strict=True) if not wrong]
            figures += f"  right found {sum(found) / len(found):6.1%}"
            print(f"{name:22} {figures}  calibration error {calibration_error(results, labels):.3f}")


if __name__ == "__main__":
    main()
