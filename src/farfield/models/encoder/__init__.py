"""A fine-tuned transformer encoder, whose scores are summed with those of a chain model.

Tagging needs `pieces`, `network`, `graph_check` and `summed`, and so only ONNX Runtime and a
tokenizer. `classifier`, `tuning` and `exporting` import torch, and are imported only to train.
"""
