"""The spaCy model, found without importing spaCy."""

from importlib.util import find_spec
from pathlib import Path

from corefine.errors import CorefineError
from corefine.install.fetch import conda_unpack, replacing
from corefine.install.places import SITE_PACKAGES
from corefine.storage.files import remove

MODEL = "en_core_web_md"
SERIES = "3.8"


def find_model() -> Path:
    """The folder to give to `spacy.load`."""
    spec = find_spec(MODEL)
    if spec is None or spec.origin is None:
        raise CorefineError(f"The spaCy model {MODEL} is not installed. Run `corefine setup`.")
    package = Path(spec.origin).parent
    configs = sorted(package.glob(f"{MODEL}-{SERIES}.*/config.cfg"))
    if not configs:
        raise CorefineError(f"{package} does not hold {MODEL} for spaCy {SERIES}. Run `corefine setup`.")
    return configs[-1].parent


def install_model() -> None:
    """The model is not on PyPI. conda-forge's package holds what pip would have installed."""
    with replacing(SITE_PACKAGES / MODEL) as package:
        download = package / "download"
        conda_unpack(f"spacy-model-{MODEL} {SERIES}.*", download)
        for path in (download / "site-packages" / MODEL).iterdir():
            path.rename(package / path.name)
        for old in SITE_PACKAGES.glob(f"{MODEL}-*.dist-info"):
            remove(old)
        for record in (download / "site-packages").glob("*.dist-info"):
            record.rename(SITE_PACKAGES / record.name)
        remove(download)
