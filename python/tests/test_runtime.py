import multiprocessing
import os
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import inkstyle

DATA = np.random.default_rng(0).normal(size=(200, 8))


def error():
    return inkstyle.Som(4, 3).fit(DATA).quantization_error_


def test_ctrl_c_stops_work_that_leaves_other_threads_running():
    # The timer's thread needs the GIL to send the signal, and the training would take hours.
    endless = inkstyle.Som(60, 60, radii=np.linspace(9, 1, 10**6))
    # A job that a shell starts in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        endless.fit(np.tile(DATA, (20, 20)))
    assert error() > 0


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_can_work():
    before, fork = error(), multiprocessing.get_context("fork")
    answers = fork.Queue()
    fork.Process(target=lambda: answers.put(error()), daemon=True).start()
    assert answers.get(timeout=60) == before


def test_threads_do_not_change_results():
    errors = set()
    for threads in (1, 3, None):
        inkstyle.set_threads(threads)
        errors.add(error())
    assert len(errors) == 1


def test_the_command_starts_without_numpy_and_passes_on_its_status():
    code = "import sys, inkstyle.__main__; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    assert subprocess.run([sys.executable, "-m", "inkstyle", "--nonsense"], capture_output=True).returncode == 2
