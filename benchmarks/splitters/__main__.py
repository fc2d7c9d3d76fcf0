import argparse
import warnings
from pathlib import Path

import mlstrat_weka as ms
from benchmarks.splitters import chances, groups, peers, scale, scores, start_up
from benchmarks.splitters.contenders import CONTENDERS
from benchmarks.splitters.data import dense_labels, folder_sets
from mlstrat_weka.splitting.methods.compiling import always_compile

SECTIONS = ("peers", "groups", "chances", "scores", "scale", "start-up")


def main():
    parser = argparse.ArgumentParser(description="Our splitters beside their peers, on ten folds.")
    parser.add_argument(
        "folder", type=Path, help="holds ARFF files, and perhaps the folder grouped"
    )
    parser.add_argument("--sets", nargs="+", help="only these; the generated one is 'dense'")
    parser.add_argument("--contenders", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--many-seeds", type=int, default=2000, help="for the chances")
    parser.add_argument("--plot", type=Path, metavar="IMAGE")
    args = parser.parse_args()
    always_compile()
    warnings.simplefilter("ignore", ms.RareLabelWarning)

    sets = folder_sets(args.folder) | {"dense": dense_labels()}
    sets = {name: sets[name] for name in args.sets or sets}
    if "peers" in args.sections:
        means = peers.measure(sets, args.contenders, args.seeds)
        peers.report(means)
        if args.plot:
            peers.plot(means, args.plot)
    if "groups" in args.sections and (args.folder / "grouped").is_dir():
        groups.compare(args.folder / "grouped", sets, 4 * args.seeds)
    if "chances" in args.sections:
        chances.measure(sets, args.folder / "grouped", args.many_seeds)
    if "scores" in args.sections:
        scores.measure(args.folder, args.many_seeds // 10)
    if "scale" in args.sections:
        scale.measure(args.seeds)
    if "start-up" in args.sections:
        emotions = args.folder / "emotions.arff"
        start_up.measure(emotions if emotions.exists() else min(args.folder.glob("*.arff")))


if __name__ == "__main__":
    main()
