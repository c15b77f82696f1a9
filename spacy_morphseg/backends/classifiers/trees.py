"""Classifiers made of decision trees.

A tree that asks for one n-gram at a time cannot add up weak hints. These ask instead how strongly the
n-gram of each span goes with a boundary, which is more accurate and leaves only a few dense features.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np

from ...arrays import require, require_indices, require_offsets
from ...compiled import kernel
from ...text.batch import offsets_of
from .features import SPANS, Gaps, look_up
from .scorer import Scorer, require_table

_FOLDS = 8
_LEAF = -1  # scikit-learn's mark for "no child"
_TOUCHES_GAP = (SPANS[:, 0] <= 0) & (SPANS[:, 1] >= 0)
FEATURE_COUNT = len(SPANS) + 1


@dataclass
class Trees(Scorer):
    keys: Annotated[np.ndarray, np.uint32, 1]
    evidence: Annotated[np.ndarray, np.float32, 1]  # for each key
    roots: Annotated[np.ndarray, np.int64, 1]  # each tree's first node, then the number of nodes
    children: Annotated[np.ndarray, np.int32, 2]  # counted from the tree's root
    questions: Annotated[np.ndarray, np.int8, 1]  # the feature that a node compares with its threshold
    thresholds: Annotated[np.ndarray, np.float64, 1]
    votes: Annotated[np.ndarray, np.float32, 1]  # what a leaf adds to the score

    @classmethod
    def of_average(cls, estimator: Any, gaps: Gaps) -> Self:
        """A tree or a forest: the mean share of boundaries in the leaves reached."""
        table = _fit(estimator, gaps)
        trees = [member.tree_ for member in getattr(estimator, "estimators_", [estimator])]
        return cls._joined(table, trees, [tree.value[:, 0, 1] / len(trees) for tree in trees])

    @classmethod
    def of_boosting(cls, estimator: Any, gaps: Gaps) -> Self:
        """AdaBoost: the weighted share of trees that say "boundary"."""
        table = _fit(estimator, gaps)
        trees = [member.tree_ for member in estimator.estimators_]
        shares = estimator.estimator_weights_ / estimator.estimator_weights_.sum()
        votes = [shares[number] * tree.value[:, 0].argmax(axis=1) for number, tree in enumerate(trees)]
        return cls._joined(table, trees, votes)

    @classmethod
    def _joined(cls, table: tuple[np.ndarray, np.ndarray], trees: Sequence[Any], votes: list[Any]) -> Self:
        return cls(
            *table,
            roots=offsets_of(np.array([tree.node_count for tree in trees])),
            children=np.vstack([np.c_[tree.children_left, tree.children_right] for tree in trees]),
            questions=np.concatenate([tree.feature for tree in trees]),
            thresholds=np.concatenate([tree.threshold for tree in trees]),
            votes=np.concatenate(votes),
        )

    def check(self) -> None:
        require_table(self.keys, self.evidence)
        count = len(self.votes)
        same_count = len(self.questions) == len(self.thresholds) == count
        require(same_count and self.children.shape == (count, 2), "the trees' arrays differ in length")
        require_offsets(self.roots, count, "the list of trees")
        sizes = np.diff(self.roots)
        require(count > 0 and sizes.all(), "a tree is empty")
        forks = np.flatnonzero(self.children[:, 0] != _LEAF)
        require_indices(self.questions[forks], FEATURE_COUNT, "a tree's feature")
        # Children that come after their parent, within its tree, make every walk end.
        trees = np.searchsorted(self.roots, forks, side="right") - 1
        children = self.children[forks].T + self.roots[trees]
        require(((forks < children) & (children < self.roots[trees + 1])).all(), "a branch leads astray")
        highest_score = np.maximum.reduceat(self.votes, self.roots[:-1]).sum(dtype=np.float64)
        require(self.votes.min() >= 0 and highest_score < 1.001, "the trees' votes are not shares")

    def scores(self, ngrams: np.ndarray) -> np.ndarray:
        nodes = (self.children, self.questions, self.thresholds, self.votes)
        return np.minimum(_add_votes(self.features(ngrams), self.roots, *nodes), 1)

    def features(self, ngrams: np.ndarray) -> np.ndarray:
        return _with_total(look_up(self.keys, self.evidence, ngrams))


def _with_total(evidence: np.ndarray) -> np.ndarray:
    """Each span's evidence, then the sum over those at the gap, which a tree could not form itself."""
    total = (evidence * _TOUCHES_GAP).sum(axis=1)
    return np.column_stack([evidence, total])


def _fit(estimator: Any, gaps: Gaps) -> tuple[np.ndarray, np.ndarray]:
    """Fit `estimator` to the evidence of the gaps' n-grams, and return the table of that evidence."""
    keys, places = gaps.numbered()
    boundary_share = gaps.is_boundary.mean()

    def evidence_in(rows: np.ndarray) -> np.ndarray:
        """The smoothed log of p(n-gram | boundary) / p(n-gram | no boundary); 0 for an unseen n-gram."""
        at_boundaries = np.bincount(places[rows & gaps.is_boundary].ravel(), minlength=len(keys))
        elsewhere = np.bincount(places[rows & ~gaps.is_boundary].ravel(), minlength=len(keys))
        return np.log1p(at_boundaries / boundary_share) - np.log1p(elsewhere / (1 - boundary_share))

    # A word's evidence comes from other words, as it will for the new words that the trees are to cut.
    features = np.empty(places.shape, np.float32)
    for fold in range(_FOLDS):
        held_out = gaps.word % _FOLDS == fold
        features[held_out] = evidence_in(~held_out)[places[held_out]]
    estimator.fit(_with_total(features), gaps.is_boundary)
    return keys, evidence_in(np.ones(len(places), np.bool_))


@kernel
def _add_votes(
    features: np.ndarray,
    roots: np.ndarray,
    children: np.ndarray,
    questions: np.ndarray,
    thresholds: np.ndarray,
    votes: np.ndarray,
) -> np.ndarray:
    """totals[gap] = the sum over trees of the vote in the leaf that the gap's features lead to."""
    totals = np.zeros(len(features))
    for root in roots[:-1]:
        for gap in range(len(features)):
            node = root
            while children[node, 0] != _LEAF:
                node = root + children[node, int(features[gap, questions[node]] > thresholds[node])]
            totals[gap] += votes[node]
    return totals
