"""Rebuild the seminars task's word classes: k-means over bert-base-cased's input embeddings.

python training/word_classes.py
"""

from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from farfield.features.lexicons import WordClasses
from farfield.tagger import model_file

SOURCE = "google-bert/bert-base-cased"
SIZES = {"coarse-class": 64, "class": 256, "fine-class": 1024}
OUTPUT = Path(__file__).parents[1] / "src/farfield/bundled/word-classes.ff"


def main() -> None:
    pieces = Path(hf_hub_download(SOURCE, "vocab.txt")).read_text("utf-8").split("\n")[:-1]
    with safe_open(hf_hub_download(SOURCE, "model.safetensors"), "numpy") as weights:
        vectors = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    whole = np.array([not piece.startswith(("##", "[")) for piece in pieces])
    words = np.array(pieces)[whole].tolist()
    points = normalize(PCA(128, random_state=0).fit_transform(normalize(vectors[whole])))
    lexicons = {}
    for name, size in SIZES.items():
        classes = KMeans(size, max_iter=30, random_state=0).fit_predict(points)
        lexicons[name] = WordClasses(dict(zip(words, map(str, classes), strict=True)))
    OUTPUT.write_bytes(model_file.dumps(lexicons))


if __name__ == "__main__":
    main()
