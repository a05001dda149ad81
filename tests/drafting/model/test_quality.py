"""A floor under what a strong model's recorded answers come to."""

from benchmarks.model import Result, is_sound
from benchmarks.model_replay import RECORDING, read_recording, replay
from training.labels import read_labelled


def test_the_rules_keep_a_strong_models_picks_sound(data):
    recording = read_recording(RECORDING)
    articles = read_labelled(data / "labelled" / "test.jsonl.gz")
    comments = [(each, Result(each, replay(each, recording)).sentences) for each in articles]
    sound = [is_sound(each, comment) for each, comment in comments if each.servable]
    others = [bool(comment) for each, comment in comments if not each.servable]
    assert sum(sound) >= 0.8 * len(sound)
    assert sum(others) <= len(others) / 3
