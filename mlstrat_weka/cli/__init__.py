"""The ``mlstrat`` command."""
