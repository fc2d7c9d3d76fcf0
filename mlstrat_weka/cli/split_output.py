"""What ``sample`` still imports."""

from typing import Any

from mlstrat_weka.cli.output_options import add_output_options, write_and_tell
from mlstrat_weka.writing.parts import PartWriter

__all__ = ["PartFile", "SplitOutput", "add_output_options"]
PartFile = int


class SplitOutput:
    def __init__(self, args: Any, data: Any, files: Any) -> None:
        writer = PartWriter(data, 2, args.out, files={"sample": [0]}, force=args.force)
        self.write: Any = lambda split: write_and_tell(args, data, writer, split)
