import subprocess
import sys

import pytest

import inkstyle


@pytest.fixture(scope="session")
def corpus():
    return inkstyle.synthetic_corpus(12, samples_per_class=2, words=12)


@pytest.fixture(scope="session")
def command():
    def run(*words):
        line = [sys.executable, "-m", "inkstyle", *map(str, words)]
        return subprocess.run(line, check=True, capture_output=True, text=True).stdout

    return run


@pytest.fixture(scope="session")
def contents():
    return lambda folder: {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
