"""What inkstyle raises. A file that the system refuses raises the usual ``OSError``."""


class InkstyleError(Exception):
    """The base of all of inkstyle's errors."""


class InputError(InkstyleError, ValueError):
    """A file, sample or array is bad."""


class SettingsError(InkstyleError, ValueError):
    """A setting is out of range or contradicts another."""


class TooLittleDataError(InkstyleError, ValueError):
    """The data does not hold what the job needs."""


class LimitError(InkstyleError, ValueError):
    """The job is past a stated limit."""


class SavedFileError(InkstyleError, ValueError):
    """A saved file is truncated, altered, of another kind or from a newer version."""


class OverwriteError(InkstyleError, FileExistsError):
    """Writing would replace a file that inkstyle did not write."""


class InkWarning(UserWarning):
    """Something was skipped or assumed while reading, or could not be computed."""
