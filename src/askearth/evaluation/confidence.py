"""Temperature scaling (Guo et al. 2017), and how well confidence matches accuracy."""

import numpy as np

from askearth.learned.looker import Floats
from askearth.learned.verdict import log_softmax

_TEMPERATURES = np.geomspace(0.25, 8, 61)
_BINS = 10
_MOST_QUESTIONS = 20_000


def fit_temperature(logits: Floats, truth: Floats, weights: Floats) -> float:
    """The one under which the true answers are likeliest."""
    some = slice(None, None, 1 + len(truth) // _MOST_QUESTIONS)
    logits, truth, weights = logits[some], truth[some], weights[some]
    rows = np.arange(len(truth))
    likelihood = [weights @ log_softmax(logits / t)[rows, truth] for t in _TEMPERATURES]
    return round(float(_TEMPERATURES[np.argmax(likelihood)]), 3)


def calibration_error(logits: Floats, truth: Floats, weights: Floats, images: Floats) -> float:
    """The mean gap between confidence and accuracy, in ten bins.

    Each half of the `images` is scored with the temperature that the other half gives.
    """
    confidence = np.empty(len(truth))
    for half in (images % 2 == 0, images % 2 == 1):
        other = ~half if (~half).any() else half
        temperature = fit_temperature(logits[other], truth[other], weights[other])
        confidence[half] = np.exp(log_softmax(logits[half] / temperature).max(1))
    bins = np.minimum(_BINS - 1, (confidence * _BINS).astype(int))
    gaps = np.bincount(bins, weights * (confidence - (logits.argmax(1) == truth)))
    return round(float(np.abs(gaps).sum() / weights.sum()), 4)
