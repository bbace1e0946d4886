import numpy as np
import pytest

from models_ml.storage import load_arrays, save_arrays

ARRAYS = {"grid": np.arange(600.0).reshape(20, 30).T, "none": np.zeros(0, np.int32)}


def test_arrays_come_back_equal_and_read_only(tmp_path):
    save_arrays(tmp_path / "a", ARRAYS)
    loaded = load_arrays(tmp_path / "a")
    np.testing.assert_equal(loaded, ARRAYS)
    assert not loaded["grid"].flags.writeable


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-64],
        lambda data: bytes(len(data)),
        lambda data: data[:999] + b"!" + data[1000:],
    ],
)
def test_damaged_file_counts_as_absent(tmp_path, damage):
    path = tmp_path / "a"
    save_arrays(path, ARRAYS)
    path.write_bytes(damage(path.read_bytes()))
    assert load_arrays(path) is None
