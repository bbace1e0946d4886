import pytest

from models_ml.text.sources import ENGLISH, EncoderUnavailableError, load_encoder
from tests.prerequisites import lacking


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    try:
        return load_encoder(ENGLISH, tmp_path_factory.mktemp("encoder"))
    except EncoderUnavailableError as error:
        lacking(str(error))
