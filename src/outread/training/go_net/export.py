"""The model as onnxruntime plays it: an ONNX graph, with the tower in 8-bit integers.

The graph is written out here because PyTorch's exporter takes seconds, in every generation.
"""

import logging
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime import quantization

from outread.core.arrays import Array, Floats
from outread.games.go.net.features import KOMI, LARGEST_KOMI, PLANES
from outread.games.go.net.network import INPUT, Outputs
from outread.training.go_net.model import LEAD_UNIT, Model

OPSET = 17
IR_VERSION = 8
NORM_EPSILON = 1e-5


class Graph:
    """An ONNX graph in the making. An operand is the name of a value, or a constant."""

    def __init__(self, weights: Mapping[str, Array]) -> None:
        self.weights = weights
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(
        self, operator: str, *operands: str | Array | float, name: str = "", **attributes: object
    ) -> str:
        name = name or f"{operator}{len(self.nodes)}"
        inputs = [each if isinstance(each, str) else self._constant(each) for each in operands]
        self.nodes.append(
            helper.make_node(operator, inputs, [name], name, None, None, None, **attributes)
        )
        return name

    def convolution(self, layer: str, planes: str) -> str:
        gain, bias, mean, variance = (
            self.weights[f"{layer}.norm.{key}"]
            for key in ("weight", "bias", "running_mean", "running_var")
        )
        scale = gain / np.sqrt(variance + NORM_EPSILON)
        kernel = self.weights[f"{layer}.conv.weight"] * scale[:, None, None, None]
        return self.add("Conv", planes, kernel, bias - mean * scale, pads=[1] * 4)

    def linear(self, layer: str, inputs: str) -> str:
        product = self.add("MatMul", inputs, self.weights[f"{layer}.weight"].T)
        return self.add("Add", product, self.weights[f"{layer}.bias"])

    def pick(self, value: str, index: int | list[int], axis: int) -> str:
        return self.add("Gather", value, np.array(index), axis=axis)

    def _constant(self, value: Array | float) -> str:
        array = np.array(value, np.float32) if isinstance(value, float) else value
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name


def export(model: Model, calibration: Floats | None = None) -> bytes:
    """The model in ONNX. Given typical planes to find its ranges on, the tower is quantised."""
    graph = Graph(model.arrays())
    trunk = _tower(graph, model.shape.blocks)
    tower = [node.name for node in graph.nodes[1:]]
    _heads(graph, graph.add("Transpose", trunk, perm=[0, 2, 3, 1]), model.shape.channels)
    planes = helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, ["n", "size", "size", PLANES])
    outputs = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in Outputs._fields
    ]
    proto = helper.make_model(
        helper.make_graph(graph.nodes, "go", [planes], outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
    )
    return (
        proto.SerializeToString() if calibration is None else _quantised(proto, tower, calibration)
    )


def _tower(graph: Graph, blocks: int) -> str:
    trunk = graph.add(
        "Relu", graph.convolution("stem", graph.add("Transpose", INPUT, perm=[0, 3, 1, 2]))
    )
    for block in range(blocks):
        inner = graph.add("Relu", graph.convolution(f"blocks.{block}.first", trunk))
        trunk = graph.add(
            "Relu", graph.add("Add", graph.convolution(f"blocks.{block}.second", inner), trunk)
        )
    return trunk


def _heads(graph: Graph, trunk: str, channels: int) -> None:
    trunk = graph.add("Reshape", trunk, np.array([0, -1, channels]))
    points = graph.add("Transpose", graph.linear("points", trunk), perm=[0, 2, 1])
    owners = graph.add("Tanh", graph.pick(points, 1, axis=1), name="ownership")
    komi = graph.pick(graph.add("Flatten", INPUT), [KOMI], axis=1)
    count = graph.add(
        "Add", graph.add("ReduceSum", owners, np.array([1])), graph.add("Mul", komi, LARGEST_KOMI)
    )
    summary = graph.add(
        "ReduceMean", graph.add("Relu", graph.linear("summary", trunk)), axes=[1], keepdims=0
    )
    summary = graph.add("Concat", summary, graph.add("Div", count, LEAD_UNIT), axis=1)
    verdict = graph.linear("verdict", graph.add("Relu", graph.linear("judge", summary)))
    graph.add(
        "Concat",
        graph.pick(points, 0, axis=1),
        graph.pick(verdict, [0], axis=1),
        axis=1,
        name="logits",
    )
    graph.add("Sigmoid", graph.pick(verdict, 1, axis=1), name="chance")
    graph.add("Mul", graph.pick(verdict, 2, axis=1), LEAD_UNIT, name="lead")


class _Calibration:
    def __init__(self, planes: Floats) -> None:
        self._batches = iter([{INPUT: planes}])

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._batches, None)


def _quantised(proto: onnx.ModelProto, tower: list[str], planes: Floats) -> bytes:
    logging.disable(logging.WARNING)  # It advises on every call, through the root logger.
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.onnx")
            quantization.quantize_static(
                proto,
                path,
                _Calibration(planes),
                quant_format=quantization.QuantFormat.QOperator,
                activation_type=quantization.QuantType.QUInt8,
                weight_type=quantization.QuantType.QInt8,
                nodes_to_quantize=tower,
                per_channel=True,
                reduce_range=True,  # Without VNNI, x86 saturates on full 8-bit weights.
            )
            return path.read_bytes()
    finally:
        logging.disable(logging.NOTSET)
