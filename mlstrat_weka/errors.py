"""What the package raises and warns."""

import inspect
import warnings

_PACKAGE_FOLDER = __file__.removesuffix("errors.py")


class InputError(ValueError):
    """The data, a file or an option is wrong. The message names the cause."""


class JavaError(RuntimeError):
    """Java is missing, or Mulan or Weka failed. The message carries the Java cause."""


class InputWarning(UserWarning):
    """The input may not mean what it was read as. The message says how to declare it."""


class SplitWarning(UserWarning):
    """A split is not all that was asked for, or it may leak."""


class RareLabelWarning(SplitWarning):
    """Some labels have fewer positive rows than there are parts."""


class EvaluationWarning(UserWarning):
    """A score may mislead, or is missing."""


def warn(message: str, category: type[UserWarning]) -> None:
    """Warn at the user's own line, however deep in the package the doubt arose."""
    frame = inspect.currentframe()
    level = 1
    while frame and frame.f_back and frame.f_code.co_filename.startswith(_PACKAGE_FOLDER):
        frame = frame.f_back
        level += 1
    warnings.warn(message, category, stacklevel=level)
