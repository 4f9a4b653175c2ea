"""Saving a profile without losing what another program has taught it meanwhile."""

from . import _core
from ._corpus import Path

Revisions = frozenset[bytes]


def revisions_of(profile: Path | None) -> Revisions:
    return frozenset([] if profile is None else [_core.Recognizer.revision(profile)])


def save_profile(
    owner: _core.Recognizer | _core.Reader, path: Path, seen: Revisions, replace: bool, force: bool
) -> Revisions:
    """Gives the revisions that were ``seen``, and the new one."""
    found = _core.Recognizer.revision(path)
    return seen | {owner.save_profile(path, found if replace or force or found in seen else b"", bool(force))}
