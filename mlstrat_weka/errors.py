"""What the package raises and warns."""


class InputError(ValueError):
    """The data, a file or an option is wrong. The message names the cause."""


class JavaError(RuntimeError):
    """Java is missing, or Mulan or Weka failed. The message carries the Java cause."""


class RareLabelWarning(UserWarning):
    """Some labels have fewer positive rows than there are parts."""
