import numpy as np
import pytest

import inkstyle


def plain(a, b):
    paths = {(-1, -1): (0.0, 0)}
    for i, p in enumerate(a):
        for j, q in enumerate(b):
            total, length = min(paths.get(cell, (np.inf, 0)) for cell in ((i - 1, j - 1), (i - 1, j), (i, j - 1)))
            paths[i, j] = (total + ((p - q) ** 2).sum(), length + 1)
    total, length = paths[len(a) - 1, len(b) - 1]
    return total / length


@pytest.mark.parametrize("scale", [1e-3, 1, 5000])
def test_the_matrix_is_the_papers_distance_at_any_scale(scale):
    random = np.random.default_rng(0)
    items = [
        [scale * random.normal(size=(random.integers(1, 12), 2)).cumsum(0) for _ in range(1 + n % 2)] for n in range(14)
    ]
    expected = np.array(
        [[np.mean(list(map(plain, a, b))) if len(a) == len(b) else np.inf for b in items] for a in items]
    )
    np.testing.assert_allclose(inkstyle.dtw_matrix(items), expected, rtol=1e-3)
    np.testing.assert_allclose(inkstyle.dtw_matrix(items[:3], items), expected[:3], rtol=1e-3)
    np.testing.assert_allclose(inkstyle.dtw_matrix(items, items[:3]), expected[:, :3], rtol=1e-3)


def test_no_items_and_too_many():
    dot = [np.zeros((1, 2))]
    assert [inkstyle.dtw_matrix(*sides).shape for sides in ([[]], [[dot], []], [[], [dot]])] == [(0, 0), (1, 0), (0, 1)]
    with pytest.raises(inkstyle.LimitError, match="GiB"):
        inkstyle.dtw_matrix([dot] * 50_000)
