"""The "it" that stands for nothing: weather, time, clefts, and a subject or object put off till later.

The patterns are narrow. A dummy that they miss is left to the ranker, which may find no antecedent for it.
"""

import re

from kee.solvers.salience.tokens import Token

_REACH = 14


def _any(words: str) -> str:
    return rf"(?:(?:{'|'.join(words.split())})/. )"


def _tag(letters: str) -> str:
    return rf"(?:\S+/[{letters}] )"


_LEAD = rf"{_tag('XR')}{{0,4}}"
_BE = _any("be is was 's were been seems? seemed becomes? became feels felt gets got getting grew growing")
_IS = rf"{_LEAD}{_BE}(?:to/T be/X )?(?:(?!too/|so/){_tag('R')}|more/. |most/. ){{0,3}}"
_SOMEONE = rf"{_tag('DOJNSMUIZ')}{{1,4}}"
_CLAUSE = rf"(?:that/[WD] |{_any('whether how why what i we you he she they')})"
# "It is hard to break the habit", but not "it is hard to break".
_WHOLE_INFINITIVE = (
    rf"(?:{_any('for of')}{_SOMEONE})?(?:not/R )?to/T "
    rf"(?:\S+ {_tag('P')}?{_tag('DOUMNSIC')}|\S+ {_tag('J')}{_tag('NS')}|\S+ (?:{_CLAUSE}|if/)"
    rf"|{_any('be go come stay wait leave say tell know believe imagine live sleep think stop start work')})"
)
_JUDGEMENT = _any(
    """possible impossible necessary unnecessary important essential vital crucial clear unclear obvious
    evident apparent plain true probable doubtful easy easier hard harder difficult tough good better best
    bad worse nice great fine fun lovely wonderful pleasant strange odd funny curious surprising interesting
    natural normal usual unusual common rare right wrong fair unfair wise foolish silly rude polite kind safe
    safer dangerous illegal legal useful useless helpful pointless sad lucky fortunate unfortunate
    cheaper okay ok customary reasonable tempting remarkable amazing"""
)
_REPORTED = _any(
    """said believed thought known expected estimated reported assumed agreed decided announced hoped
    understood supposed rumou?red claimed noted found shown suggested recommended argued revealed confirmed
    discovered feared likely unlikely certain"""
)
_OCCASION = _any("pity shame wonder fact truth pleasure mistake idea miracle relief duty custom job honou?r")
_HOUR = _any(
    """sunny cloudy windy foggy rainy stormy snowy overcast noon midnight midday dawn dusk daylight morning
    afternoon evening night time o'clock winter summer autumn spring
    (?:mon|tues|wednes|thurs|fri|satur|sun)day"""
)
_AIR = _any("late early dark cold hot warm chilly freezing humid light quiet")
_AFTER_IT = re.compile(
    "|".join(
        (
            rf"{_LEAD}(?:{_any('began begins started starts stopped kept going looks like to')}){{0,3}}"
            + _any("(?:rain|snow|hail|thunder)(?:s|ed|ing)? drizzl(?:es|ed|ing) pouring"),
            rf"{_IS}(?:{_tag('CP')}|half/. |high/. |early/. |late/. ){{0,3}}{_HOUR}(?!{_tag('NSZ')})",
            rf"{_IS}an?/D {_tag('JK,R')}{{1,5}}{_any('day night morning evening afternoon')}",
            rf"{_IS}(?:so/R |too/R )?{_AIR}{_any('outside out today tonight yesterday here outdoors')}",
            rf"{_LEAD}{_any('getting growing')}{_any('late dark')}",
            rf"{_IS}too/R {_any('late early')}{_any('to for')}",
            rf"{_LEAD}{_any('(?:seem|appear|happen|turn|occur|follow|look|sound)(?:s|ed|red)?')}(?:out/. )?"
            rf"(?:to/T {_SOMEONE})?(?:{_CLAUSE}|as/A {_any('if though')}|like/. {_tag('U')})",
            rf"{_IS}{_JUDGEMENT}(?:(?:to/T {_SOMEONE})?{_CLAUSE}|{_WHOLE_INFINITIVE})",
            rf"{_IS}{_REPORTED}{_CLAUSE}",
            rf"{_any('turns turned')}out/. (?:{_tag('DOMU,')}|there/)",
            rf"would/X be/X {_JUDGEMENT}if/",
            rf"{_IS}{_tag('CDJ')}{{1,3}}{_any('miles? kilomet(?:er|re)s?')}{_any('to from')}",
            rf"{_IS}{_tag('DOJ')}{{1,3}}{_OCCASION}(?:\S+ ){{0,2}}(?:{_CLAUSE}|to/T )",
            rf"{_IS}(?:{_any('worth')}|no/D {_any('use good')}){_tag('G')}{_tag('DOUWHPT')}",
            rf"{_IS}(?:{_SOMEONE}who/H |{_tag('MU')}{{1,3}}that/. )",
            rf"{_IS}{_any('until then')}(?:\S+ ){{0,6}}that/. ",
            rf"{_LEAD}{_any('takes? took taken')}(?:\S+ ){{0,3}}"
            + _any("(?:second|minute|hour|day|week|month|year|age)s? time long while courage")
            + _WHOLE_INFINITIVE,
            rf"{_LEAD}{_any('matters? depends')}{_any('whether if how what who which that')}",
            rf"{_any('does did')}{_tag('R')}+matter/",
        )
    )
)
_AROUND_IT = re.compile(
    "|".join(
        (
            _any("makes? made making finds? found thinks? thought considers? considered")
            + rf"it/U {_tag('R')}?(?:more/. )?{_JUDGEMENT}(?:{_CLAUSE}|(?:for/A {_SOMEONE})?to/T )",
            r"(?:damn|worth)/. it/U |as/A it/U were/|when/W it/U (?:comes|came)/. to/T |take/. it/U easy/",
            rf"(?:is|was)/X it/U (?:{_JUDGEMENT}(?:{_CLAUSE}|{_WHOLE_INFINITIVE})|raining/|time/)",
        )
    )
)


def is_dummy(sentence: list[Token], index: int) -> bool:
    if sentence[index].word != "it":
        return False
    words = [f"{token.word}/{token.tag} " for token in sentence[max(index - 1, 0) : index + _REACH]]
    after = "".join(words[2 if index else 1 :])
    return bool(_AFTER_IT.match(after) or _AROUND_IT.match("".join(words)))
