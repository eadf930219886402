"""All that `reader` works out from some questions before its networks see them."""

from functools import lru_cache

import numpy as np

from kee.progress import Progress
from kee.solvers.reading.background import Background
from kee.solvers.reading.crosses import crosses, story_keys
from kee.solvers.reading.lexicon import Ids, Lexicon, rows_by_story
from kee.solvers.reading.linear import Crosses
from kee.solvers.reading.links import Links
from kee.solvers.reading.matching import FOUND, Matcher
from kee.vectors import Floats


class Examples:
    def __init__(self, lexicon: Lexicon, background: Background, progress: Progress) -> None:
        self.lexicon, self.links = lexicon, Links(lexicon)
        questions = lexicon.questions
        matcher = Matcher(lexicon, self.links, background)
        self.vectors, self.columns, self.rarity = matcher.vectors, matcher.columns, matcher.rarity
        self.polarity = lexicon.among(["yes"]).astype(np.float32) - lexicon.among(["no"])
        matches = {}
        with progress.task("Matching words", len(questions)) as advance:
            for rows in rows_by_story(questions):
                matches.update({row: matcher.match(questions[row]) for row in rows})
                advance(len(rows))
        self.matches = [matches[row] for row in range(len(questions))]
        self.choices: Ids = np.array([len(question.choices) for question in questions])
        self.crosses = self._crosses()
        self.of_keys: list[Floats] = []
        """For each question, what the linear model's keys give its choices, once that is fitted."""

    def _crosses(self) -> Crosses:
        hashes = self.lexicon.hashes
        of_story = lru_cache(1)(lambda story: story_keys(hashes[story.words]))
        made = []
        for question, matches in zip(self.lexicon.questions, self.matches, strict=True):
            found = matches.features[:, FOUND].astype(np.uint64)
            asked, *choices = np.split(found, np.cumsum(question.lengths)[:-1])
            for choice, choice_found in zip(question.choices, choices, strict=True):
                words = of_story(question.story), hashes[question.words], hashes[choice]
                made.append(crosses(*words, asked, choice_found))
        keys, values = zip(*made, strict=True)
        return Crosses(np.concatenate(keys), np.concatenate(values), np.cumsum([0, *map(len, keys)]))
