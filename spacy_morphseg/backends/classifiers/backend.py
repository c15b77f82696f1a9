"""The eight classifiers, with the paper's variants as options."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from ...errors import MorphsegError
from .base import Classifier, ClassifierOptions, ProbabilisticClassifier
from .features import SPANS, Gaps
from .linear import Weights
from .overlap import Neighbors, SupportVectors
from .scorer import Scorer
from .trees import Trees

_KERNEL_CACHE_MEGABYTES = 1500


class Svm(Classifier):
    @dataclass(frozen=True)
    class Options(ClassifierOptions):
        kernel: Literal["linear", "poly", "rbf"] = "poly"
        degree: int = 2
        c: float = 1.0
        threshold: float = -0.1  # boundaries are the rarer class, and at 0 too many are missed

        @property
        def most_gaps(self) -> float:
            return math.inf if self.kernel == "linear" else 50_000

    @staticmethod
    def learn(gaps: Gaps, options: Options, seed: int) -> Scorer:
        from sklearn.svm import SVC, LinearSVC

        # Each kernel is scaled so that one value of c suits them all.
        if options.kernel == "linear":
            linear = LinearSVC(C=options.c / 10, random_state=seed)
            return Weights.of_linear_model(linear, gaps, options.threshold)
        gamma = 1 / len(SPANS) / (options.degree if options.kernel == "poly" else 2)
        svc = SVC(C=10 * options.c, kernel=options.kernel, degree=options.degree, gamma=gamma, coef0=1)
        # Nearly all the time goes into kernel values, which shrinking would compute a second time.
        svc.set_params(shrinking=False, cache_size=_KERNEL_CACHE_MEGABYTES)
        return SupportVectors.of_svc(svc, gaps, options.threshold)

    @classmethod
    def load(cls, folder: Path, options: Any) -> Self:
        return cls((Weights if options.kernel == "linear" else SupportVectors).load(folder))


class Logistic(ProbabilisticClassifier):
    scorer_class = Weights

    @dataclass(frozen=True)
    class Options(ClassifierOptions):
        solver: Literal["lbfgs", "liblinear", "sag"] = "lbfgs"
        c: float = 10.0

    @staticmethod
    def learn(gaps: Gaps, options: Options, seed: int) -> Scorer:
        from sklearn.linear_model import LogisticRegression

        # With more n-grams than gaps the dual problem is the smaller one, but only liblinear solves it.
        dual = options.solver == "liblinear"
        estimator = LogisticRegression(C=options.c, solver=options.solver, dual=dual, random_state=seed)
        return Weights.of_linear_model(estimator, gaps)


class Perceptron(Classifier):
    scorer_class = Weights

    @dataclass(frozen=True)
    class Options(ClassifierOptions):
        iterations: int = 50

    @staticmethod
    def learn(gaps: Gaps, options: Options, seed: int) -> Scorer:
        from sklearn.linear_model import SGDClassifier

        # scikit-learn's Perceptron is this without the averaging.
        estimator = SGDClassifier("perceptron", penalty=None, learning_rate="constant", eta0=1, average=True)
        estimator.set_params(max_iter=options.iterations, tol=None, random_state=seed)
        return Weights.of_linear_model(estimator, gaps)


class NaiveBayes(Classifier):
    scorer_class = Weights

    @dataclass(frozen=True)
    class Options(ClassifierOptions):
        smoothing: float = 0.1

    @staticmethod
    def learn(gaps: Gaps, options: Options, seed: int) -> Scorer:
        from sklearn.naive_bayes import BernoulliNB

        return Weights.of_naive_bayes(BernoulliNB(alpha=options.smoothing), gaps)


class Knn(ProbabilisticClassifier):
    scorer_class = Neighbors

    @dataclass(frozen=True)
    class Options(ClassifierOptions):
        neighbors: int = 30

        @property
        def most_gaps(self) -> float:
            return 100_000

    @staticmethod
    def learn(gaps: Gaps, options: Options, seed: int) -> Scorer:
        return Neighbors(gaps.ngrams.T, gaps.is_boundary, np.array([options.neighbors]))


class Tree(Classifier):
    scorer_class = Trees

    @dataclass(frozen=True)
    class Options(ClassifierOptions):
        leaf_size: int = 40

    @staticmethod
    def learn(gaps: Gaps, options: Options, seed: int) -> Scorer:
        from sklearn.tree import DecisionTreeClassifier

        tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=options.leaf_size)
        return Trees.of_average(tree.set_params(random_state=seed), gaps)


@dataclass(frozen=True)
class EnsembleOptions(ClassifierOptions):
    estimators: int = 100


class Forest(ProbabilisticClassifier):
    scorer_class = Trees
    Options = EnsembleOptions

    @staticmethod
    def learn(gaps: Gaps, options: EnsembleOptions, seed: int) -> Scorer:
        from sklearn.ensemble import RandomForestClassifier

        gaps_per_tree = min(len(gaps.ngrams), 50_000)
        forest = RandomForestClassifier(options.estimators, min_samples_leaf=3, max_samples=gaps_per_tree)
        return Trees.of_average(forest.set_params(random_state=seed), gaps)


class AdaBoost(Classifier):
    scorer_class = Trees
    Options = EnsembleOptions

    @staticmethod
    def learn(gaps: Gaps, options: EnsembleOptions, seed: int) -> Scorer:
        from sklearn.ensemble import AdaBoostClassifier

        try:
            return Trees.of_boosting(
                AdaBoostClassifier(n_estimators=options.estimators, random_state=seed), gaps
            )
        except ValueError as error:
            raise MorphsegError("AdaBoost found no rule that beats chance. Give it more words.") from error
