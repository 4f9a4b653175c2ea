import os
import warnings
from pathlib import Path

import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import inkstyle


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def files(corpus, tmp_path):
    """Writers and classes are spread over the files, and one line is bad."""
    for part in range(5):
        corpus[part::5].save(tmp_path / "ink" / f"{part}.jsonl")
    with (tmp_path / "ink/2.jsonl").open("a") as file:
        file.write("{broken\n")
    return tmp_path / "ink"


@pytest.fixture
def assert_same_results(client, contents, tmp_path):
    def check(paths, **options):
        with warnings.catch_warnings(action="ignore", category=inkstyle.InkWarning):
            inkstyle.analyze(paths, **options).save(tmp_path / "local")
            inkstyle.analyze(paths, client=client, **options).save(tmp_path / "cluster")
        local, cluster = contents(tmp_path / "local"), contents(tmp_path / "cluster")
        assert [name for name in local.keys() | cluster.keys() if local.get(name) != cluster.get(name)] == []

    return check


@pytest.mark.parametrize(
    "options",
    [{}, {"anonymize": True, "where": {"kind": "character"}}, {"kind": "text", "where": {"label": ["a", "b"]}}],
)
def test_a_cluster_gives_the_bytes_of_a_local_run(files, assert_same_results, options):
    assert_same_results(files, **options)


def test_a_relative_path_is_the_clients(files, assert_same_results, monkeypatch):
    monkeypatch.chdir(files)
    assert_same_results("0.jsonl")


def test_also_when_a_worker_is_killed_midway(client, files, assert_same_results, tmp_path):
    mark = tmp_path / "killed"

    class KillOnce(WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if finish == "executing" and key.startswith("score") and not mark.exists():
                mark.touch()
                os.kill(os.getpid(), 9)

    client.register_plugin(KillOnce(), name="kill-once")
    assert_same_results(files)
    assert mark.exists()


@pytest.mark.skipif("INKSTYLE_DATA" not in os.environ, reason="INKSTYLE_DATA is not set")
def test_also_on_real_unipen_files(assert_same_results):
    data = Path(os.environ["INKSTYLE_DATA"])
    assert_same_results([data / "unipen-characters/data/1a", data / "unipen-words/data/6/cec"])


def test_errors_keep_their_type(client, files):
    with pytest.raises(inkstyle.InputError, match=r"2\.jsonl"):
        inkstyle.analyze(files, client=client, on_error="stop")
