"""Words and marks with their offsets, sentences and quotations. `kee.text` drops what grammar needs."""

from dataclasses import dataclass

import regex

from kee.solvers.mentions import word_set

LONGEST_SENTENCE = 150
"""In tokens. A longer run is parted, so that text without full stops stays linear."""
_LONGEST_HEADING = 40

_SHORTENED = "Mr|Mrs|Ms|Mx|Dr|Prof|St|Mt|Rev|Capt|Col|Gen|Lt|Sgt|Sen|Rep|Gov|Messrs|Mme|Mlle|MR|MRS|DR|vs"
_MAY_END_SENTENCE = "Inc|Ltd|Co|Corp|Jr|Sr|Esq|etc"
_LETTER = r"[\p{L}\p{N}\p{M}]"
_CLITIC = rf"(?i:n['’]t|['’](?:s|d|ll|re|ve|m))(?!{_LETTER})"
_TOKEN = regex.compile(
    rf"""(?:https?://|www\.)[^\s<>"”]*[\w/]
    | \w[\w.+-]{{0,63}}+@\w[\w.-]{{0,99}}\w
    | (?:{_SHORTENED}|{_MAY_END_SENTENCE})\. | (?:\p{{L}}\.){{2,}} | [A-HJ-Z]\.(?=\s+\p{{Lu}})
    | {_CLITIC}
    | [\p{{L}}\p{{N}}](?:(?!{_CLITIC})(?:{_LETTER}|[-‐‑&'’\xad](?=[\p{{L}}\p{{N}}])|(?<=\d)[.,:](?=\d)))*+
    | [.!?…]+ | --+ | `` | '' | [,;:()\[\]"“”'‘’«»—–&-]""",
    regex.VERBOSE,
)
_BLANK_LINE = regex.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]*[\r\n]|[\f\u2029]")
_PLAIN = str.maketrans("’‘“”«»", '\'\'""""')
_CLIPPED = word_set("em tis twas n im er ere cause til")
_SENTENCE_OPENERS = word_set("he she it they his her its their the a an we i but in this")
_CARRIES_ON = word_set("the a an of and or to in with by for , mr. mrs. ms. dr. miss")


@dataclass(slots=True)
class Token:
    text: str
    word: str
    """In lower case, with plain quotation marks."""
    start: int
    end: int
    sentence: int = 0
    quoted: bool = False
    tag: str = ""


def split_sentences(text: str) -> list[list[Token]]:
    sentences: list[list[Token]] = []
    quotation = _Quotation()
    for match in _TOKEN.finditer(text):
        token = Token(match[0], match[0].lower().translate(_PLAIN), *match.span())
        current = sentences[-1] if sentences else []
        gap = text[current[-1].end : token.start] if current else ""
        parted = not current or (len(gap) > 1 and _BLANK_LINE.search(gap) is not None)
        if parted:
            quotation = _Quotation()
        closes = quotation.read(token, text)
        if parted or len(current) >= LONGEST_SENTENCE or (not closes and _begins(token, current, gap)):
            sentences.append([])
        token.sentence = len(sentences) - 1
        sentences[-1].append(token)
    return sentences


def _begins(token: Token, sentence: list[Token], gap: str) -> bool:
    last = sentence[-1]
    closed = last.word in ('"', ")") and len(sentence) > 1
    stop = sentence[-2] if closed else last
    if token.word in (")", ",", ";"):
        return False
    if stop.word[0] in ".!?…":
        return not token.text[0].islower() or (not closed and stop.word in ".!?")
    if not token.text[0].isupper():
        return False
    if stop.word.endswith("."):
        return token.word in _SENTENCE_OPENERS and len(stop.word) > 2 and stop.word not in _CARRIES_ON
    return "\n" in gap and last.end - sentence[0].start < _LONGEST_HEADING and _ends_heading(last, token)


def _ends_heading(last: Token, following: Token) -> bool:
    return last.word not in _CARRIES_ON and (following.word in _SENTENCE_OPENERS or last.word.isdigit())


class _Quotation:
    """Spells every quotation mark as a double one, which leaves the single one to mean possession."""

    def __init__(self) -> None:
        self.double = self.single = False

    def read(self, token: Token, text: str) -> bool:
        """Whether the token closes a quotation."""
        was_open = self.double, self.single
        if token.word in ('"', "``", "''", "'"):
            before, after = text[token.start - 1 : token.start], text[token.end : token.end + 8]
            if token.word == "'":
                self._read_single(token, before, after)
            else:
                token.word = '"'
                self.double = token.text in ("“", "«", "``") or (
                    token.text == '"' and (not self.double or (before.isspace() and after[:1].isalpha()))
                )
        token.quoted = self.double or self.single
        return (self.double, self.single) < was_open

    def _read_single(self, token: Token, before: str, after: str) -> None:
        if not before.isalnum() and after[:1].isalpha():
            if regex.split(r"\W", after.lower())[0] not in _CLIPPED:
                token.word, self.single = '"', True
        elif self.single and before != "s":
            token.word, self.single = '"', False
