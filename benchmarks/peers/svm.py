"""The ranking peer: TF-IDF word pairs and a linear SVM, with the parameters that arxiv-sanity-lite uses."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC


class SvmRanker:
    def __init__(self, texts, min_df=5):
        self.vectors = TfidfVectorizer(
            strip_accents="unicode",
            stop_words="english",
            token_pattern=r"(?u)\b[a-zA-Z_]\w+\b",
            ngram_range=(1, 2),
            max_features=20_000,
            sublinear_tf=True,
            min_df=min_df,
            max_df=0.1,
        ).fit_transform(texts)

    def top(self, liked, rated, count):
        """Refit for the liked rows, and give the best rows that are not rated."""
        labels = np.isin(np.arange(self.vectors.shape[0]), liked)
        model = LinearSVC(C=0.01, class_weight="balanced", max_iter=10_000, tol=1e-6, random_state=0)
        scores = model.fit(self.vectors, labels).decision_function(self.vectors)
        scores[rated] = -np.inf
        return (-scores).argsort(kind="stable")[:count].tolist()
