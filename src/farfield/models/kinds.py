"""The kinds of local model that farfield trains."""

from farfield.models.base import Trainer
from farfield.models.crf_training import train_crf
from farfield.models.hmm import train_hmm
from farfield.models.memm import train_memm

TRAINERS: dict[str, Trainer] = {"crf": train_crf, "hmm": train_hmm, "memm": train_memm}
