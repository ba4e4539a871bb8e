"""From a torch classifier to a `Network` with 8-bit weights, and back."""

import io
import warnings
from typing import Any

import numpy as np
import onnx
import torch
from onnx.helper import make_node
from onnx.numpy_helper import from_array, to_array

from farfield.errors import FarfieldError
from farfield.models.encoder.classifier import Trainable, restored
from farfield.models.encoder.network import Network, like_tags
from farfield.models.networks import first_line

# Without VNNI, a processor adds pairs of 8-bit products in 16 bits, which full weights overflow.
_LARGEST_WEIGHT = 63
_STEPS, _SCALES = ":steps", ":scales"
# A new tag starts this far below O, so that it displaces nothing but is soon learnt.
_NEW_TAG_HANDICAP = 3.0


def exported(trainable: Trainable) -> Network:
    classifier = trainable.classifier.cpu().eval()
    classifier.body.set_attn_implementation("eager")
    example = torch.zeros(1, 5, dtype=torch.int64), torch.zeros(1, 5, trainable.reader.width)
    file = io.BytesIO()
    try:
        with warnings.catch_warnings(action="ignore"):
            # With these settings every weight keeps its name, which `trainable_of` goes by.
            torch.onnx.export(
                classifier,
                example,
                file,
                dynamo=False,
                opset_version=17,
                do_constant_folding=False,
                keep_initializers_as_inputs=True,
                input_names=["ids", "cues"],
                output_names=["logs"],
                dynamic_axes={name: {1: "pieces"} for name in ("ids", "cues", "logs")},
            )
        model = onnx.load_from_string(file.getvalue())
        del model.graph.input[2:]
        _quantise(model.graph)
        graph = np.frombuffer(model.SerializeToString(), np.uint8)
        return Network(trainable.names, trainable.origin, trainable.config, trainable.reader, graph)
    # Tracing runs the encoder's own code, which may raise anything.
    except Exception as error:
        raise FarfieldError(
            f"the encoder {trainable.origin} cannot be stored as ONNX: {first_line(error)}"
        ) from error


def _quantise(graph: Any) -> None:
    """Make each linear layer, x @ transpose(weight), a product of integers.

    Each output's weights have a scale of their own, and x is scaled by its range when it is known.
    """
    weights = {tensor.name: tensor for tensor in graph.initializer}
    transposed = {
        node.output[0]: node.input[0]
        for node in graph.node
        if node.op_type == "Transpose" and node.input[0] in weights
    }
    nodes, quantised = [], set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in transposed:
            nodes.append(node)
            continue
        x, name, y = node.input[0], transposed[node.input[1]], node.output[0]
        if name + _STEPS not in weights:
            matrix = to_array(weights[name]).T
            scales = np.maximum(np.abs(matrix).max(axis=0), np.float32(1e-8)) / _LARGEST_WEIGHT
            steps = np.round(matrix / scales).astype(np.int8)
            for suffix, array in (_STEPS, steps), (_SCALES, scales):
                weights[name + suffix] = from_array(array, name + suffix)
        if x not in quantised:
            quantised.add(x)
            nodes.append(make_node("DynamicQuantizeLinear", [x], [f"{x}:{k}" for k in "qsz"]))
        nodes += [
            make_node("MatMulInteger", [f"{x}:q", name + _STEPS, f"{x}:z"], [f"{y}:sum"]),
            make_node("Cast", [f"{y}:sum"], [f"{y}:float"], to=onnx.TensorProto.FLOAT),
            make_node("Mul", [f"{x}:s", name + _SCALES], [f"{y}:scale"]),
            make_node("Mul", [f"{y}:float", f"{y}:scale"], [y]),
        ]
    needed, kept = {output.name for output in graph.output}, []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            kept.append(node)
    tensors = [tensor for name, tensor in weights.items() if name in needed]
    slim = onnx.helper.make_graph(kept[::-1], "encoder", graph.input, graph.output, tensors)
    graph.CopyFrom(slim)


def trainable_of(network: Network, names: tuple[str, ...]) -> Trainable:
    """A network's classifier, to train further. `names` are its own tags, and then any new ones."""
    graph = onnx.load_from_string(network.graph.tobytes()).graph
    weights = {tensor.name: to_array(tensor) for tensor in graph.initializer}
    for name in [name.removesuffix(_STEPS) for name in weights if name.endswith(_STEPS)]:
        weights[name] = (weights.pop(name + _STEPS) * weights.pop(name + _SCALES)).T
    columns = like_tags(network.names, names)
    weights["head"], weights["bias"] = weights["head"][:, columns], weights["bias"][columns]
    weights["bias"][len(network.names) :] -= _NEW_TAG_HANDICAP
    classifier = restored(network.config, weights, network.reader.width, len(names))
    return Trainable(classifier, names, network.origin, network.config, network.reader)
