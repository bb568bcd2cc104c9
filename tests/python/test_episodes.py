"""A result's episodes, one by one."""

import json

import pytest

import genz


@pytest.mark.parametrize(("world", "method"), [("letter", "genz"), ("zones", "deepltl")])
def test_the_rows_and_replays_are_those_of_the_trace(tmp_path, world, method):
    options = {"world": world, "method": method, "episodes": 20, "horizon": 9, "seed": 2}
    genz.evaluate("paper", trace=tmp_path / "trace", **options)
    traced = [json.loads(line) for line in (tmp_path / "trace").read_text().splitlines()]
    result = genz.evaluate("paper", **options)
    rows = result.episodes()
    for column in ("name", "episode", "outcome", "escaped"):
        assert rows[column].tolist() == [line[column] for line in traced]
    assert rows.status.dropna().tolist() == [line["status"] for line in traced if line["status"]]
    for row in range(0, len(rows), 37):
        assert result.replay(row) == traced[row]


def test_the_rows_add_up_to_the_figures_and_the_failed_ones_are_drawn(tmp_path):
    result = genz.run("F(a & F b) & G !c", world="letter", episodes=200, horizon=6)
    rows = result.episodes()
    assert 0.1 < rows.failed.mean() == pytest.approx(1 - result.success)
    assert rows[~rows.failed].steps.mean() == pytest.approx(result.steps)
    assert result.failed == rows.index[rows.failed].tolist()

    picture = result.draw()
    assert picture.svg == result.draw(rows[rows.failed]).svg == result.draw(result.failed).svg
    assert picture.svg.count("episode ") == 24
    assert "episode 7," in result.draw(7).svg
    picture.save(tmp_path / "failed.svg")
    assert (tmp_path / "failed.svg").read_text() == picture.svg
    with pytest.raises(genz.InputError, match="at most 199"):
        result.replay(200)


def test_a_recurring_formula_fails_only_where_it_is_given_up():
    result = genz.run("GF blue & GF green", episodes=20)
    assert result.episodes().visits.mean() == pytest.approx(result.visits)
    with pytest.raises(genz.InputError, match="no episode failed"):
        result.draw()
