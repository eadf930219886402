from dataclasses import dataclass

from kee.files import DEFAULT_ENCODING
from kee.settings import Settings, setting


@dataclass(frozen=True)
class IngestSettings(Settings):
    format: str = setting(
        "auto", "The kind of your own file.", among=("auto", "table", "synonyms", "headwords", "skos")
    )
    language: str = setting("en", "The language to take from ConceptNet or SKOS.")
    cased: bool = setting(False, "Keep the letter case of your own terms, for a cased model.")
    encoding: str = setting(DEFAULT_ENCODING, "Encoding of a text file that has no byte order mark.")
    decimal_mark: str = setting(
        "auto", "What a comma or a point means in numbers such as 1,250.", among=("auto", "point", "comma")
    )
