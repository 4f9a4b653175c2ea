from . import _core
from .errors import SettingsError


def set_threads(threads: int | None) -> None:
    """Sets how many threads later calls use; ``None`` is all cores. Results do not depend on it."""
    if threads is not None and threads < 1:
        raise SettingsError(f"threads must be at least 1, not {threads}")
    _core.set_threads(threads or 0)
