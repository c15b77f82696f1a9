"""The classifiers of Ansari et al. (2019), which decide each gap between two letters on its own.

scikit-learn fits them, and only the resulting arrays are kept. Its own predictors trust every index in a
stored estimator and change between releases; plain arrays can be checked, and segment without it.
"""
