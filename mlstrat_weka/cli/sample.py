"""``mlstrat sample``."""

import argparse
import re

from mlstrat_weka.cli.data_options import add_data_options, load_from
from mlstrat_weka.cli.output_options import add_output_options, write_and_tell
from mlstrat_weka.cli.split_options import (
    add_constraint_options,
    add_method_options,
    extended_split,
    options_from,
)
from mlstrat_weka.errors import InputError
from mlstrat_weka.formats.loading import has_data_suffix
from mlstrat_weka.splitting.parts import row_count
from mlstrat_weka.splitting.request import Request
from mlstrat_weka.splitting.sample import Sampler, require_exact_sizes
from mlstrat_weka.splitting.splitter import rows_to_split
from mlstrat_weka.writing.parts import PartWriter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    parser.add_argument(
        "--size",
        required=True,
        type=sizes,
        metavar="N",
        help="a number of rows, or a fraction of them, rounded up; several, such as 100,400,1600, "
        "give nested samples",
    )
    add_method_options(parser)
    add_constraint_options(parser)
    add_output_options(
        parser,
        "a file with the input's extension; or a folder, for the samples, assignment.csv and "
        "report.json",
    )


def sizes(text: str) -> list[float]:
    if re.search(r",0\d", text):  # As in 1,000
        raise argparse.ArgumentTypeError("commas part the sizes, so write a thousand as 1000")
    return [int(size) if size.is_integer() else size for size in map(float, text.split(","))]


def run(args: argparse.Namespace) -> None:
    require_exact_sizes(args.method)
    earlier = extended_split(args)
    data = load_from(args, earlier)
    n_rows = data.labels.n_rows
    counts = sorted({row_count("--size", size, n_rows, round_up=True) for size in args.size})
    if counts[-1] == n_rows:
        raise InputError(f"--size {max(args.size)} takes all {n_rows} rows, which is no sample")
    if counts[1:] and has_data_suffix(args.out):
        raise InputError("several sizes give several files, so --out must be a folder")
    files = {"sample": range(1)}
    if len(counts) > 1:
        files = {f"sample{count}": range(layer + 1) for layer, count in enumerate(counts)}
    sampler = Sampler(*rows_to_split(data, Request.of(**options_from(args, data, earlier))), counts)
    writer = PartWriter(data, sampler.layers, args.out, files=files, force=args.force)
    splits = sampler.splits(args.seed)
    if len(splits) == 1:
        return write_and_tell(args, writer, splits[0])
    samples = [{"size": split.sizes[0], "quality": split.quality.to_dict()} for split in splits]
    shown = "\n\n".join(map(str, splits))
    return write_and_tell(args, writer, sampler.as_layers(splits), shown=shown, samples=samples)
