from types import SimpleNamespace

from farfield.cli import console


def test_time_left_goes_by_the_iterations_since_a_stage_resumed(monkeypatch):
    now, lines = [0], []
    monkeypatch.setattr(console, "time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr(console, "log", SimpleNamespace(info=lines.append))
    with console.training_progress() as show:
        for now[0], iteration in (5, 400), (65, 420):
            show("encoder", iteration, 1000, 12.0)
    assert lines == ["encoder: iteration 420 of at most 1000, loss 12.0, up to 0:29:00 left"]
