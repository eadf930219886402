"""Twins: two problems with the same candidates, in which a few changed words change the answer."""

from collections import defaultdict, deque
from dataclasses import replace

from kee.problems import Dataset, PronounProblem
from kee.solvers.mentions import DETERMINERS
from kee.text import tokenise

# A problem is compared with this many earlier ones of the same candidates, which keeps the search linear.
_LOOK_BACK = 20
# The share of the shorter text's words that the other must hold. Twins mostly stand side by side.
_ALIKE, _ALIKE_AS_NEIGHBOURS = 0.7, 0.3
# A set with fewer twins than this was not built of them: it quotes some passage twice.
_FEWEST = 0.1


def with_twins(dataset: Dataset[PronounProblem]) -> Dataset[PronounProblem]:
    words = [frozenset(tokenise(problem.text)) for problem in dataset.problems]
    unpaired: dict[frozenset[str], deque[tuple[int, str]]] = defaultdict(lambda: deque(maxlen=_LOOK_BACK))
    twins = []
    for one, (problem, answer) in enumerate(zip(dataset.problems, dataset.answers, strict=True)):
        if answer is None:
            continue
        names = [" ".join(w for w in tokenise(name) if w not in DETERMINERS) for name in problem.candidates]
        waiting = unpaired[frozenset(names)]
        for other, right in reversed(waiting):
            needed = _ALIKE_AS_NEIGHBOURS if other == one - 1 else _ALIKE
            alike = len(words[one] & words[other]) >= needed * min(len(words[one]), len(words[other]))
            if alike and right != names[answer] and problem.text != dataset.problems[other].text:
                waiting.remove((other, right))
                twins.append((other, one))
                break
        else:
            waiting.append((one, names[answer]))
    return replace(dataset, twins=sorted(twins)) if 2 * len(twins) >= _FEWEST * len(words) else dataset
