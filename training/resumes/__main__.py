"""Rebuild the bundled résumé model from invented résumés: python training/resumes [MODEL]"""

import sys
from dataclasses import replace
from pathlib import Path

from pages import resume

import farfield as ff

COUNT = 2000
SMALLEST_WEIGHT = 0.03
BUNDLED = Path(__file__).parents[2] / "src/farfield/bundled/resume.ff"


def pruned(tagger: ff.Tagger) -> ff.Tagger:
    inner = {label: pruned(each) for label, each in tagger.inner.items()}
    return replace(tagger, model=tagger.model.pruned(SMALLEST_WEIGHT), inner=inner)


if __name__ == "__main__":
    tagger = ff.train([resume(seed) for seed in range(COUNT)], task="resume")
    pruned(tagger).save(sys.argv[1] if sys.argv[1:] else BUNDLED)
