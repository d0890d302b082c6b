"""The figure that the containers method must reach on real news."""

from statistics import mean

from containers_trial import LEAST_PURITY, MOST_LOSS, PAPER, read_stream, run


def test_purity_on_the_four_threads_keeps_its_floor(data):
    stream = read_stream(data)
    on_overflow, daily = (mean(run(stream, PAPER, strategy).purity) for strategy in ("overflow", "daily"))
    assert on_overflow >= LEAST_PURITY
    assert on_overflow >= daily - MOST_LOSS
