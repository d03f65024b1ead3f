"""The model as onnxruntime plays it: an ONNX graph, with the tower in 8-bit integers.

The graph is written out here because PyTorch's exporter takes seconds, in every generation.
"""

import logging
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from outread.core.arrays import Array, Floats
from outread.games.go.net.features import PLANES
from outread.games.go.net.network import Inputs, Outputs, onnx_runtime
from outread.training.go_net.model import (
    LEAST_DOUBT,
    MIDDLE_SIZE,
    SIZE_UNIT,
    Model,
    Shape,
    has_pooling,
)

OPSET = 17
IR_VERSION = 8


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
        kernel, bias = self.weights[f"{layer}.weight"], self.weights[f"{layer}.bias"]
        return self.add("Conv", planes, kernel, bias, pads=[1] * 4)

    def linear(self, layer: str, inputs: str) -> str:
        product = self.add("MatMul", inputs, self.weights[f"{layer}.weight"].T)
        return self.add("Add", product, self.weights[f"{layer}.bias"])

    def pick(self, value: str, index: int | list[int], axis: int) -> str:
        return self.add("Gather", value, np.array(index), axis=axis)

    def _constant(self, value: Array | float) -> str:
        array = np.array(value, np.float32) if isinstance(value, float) else value
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name


def export(model: Model, calibration: Sequence[Inputs] = ()) -> bytes:
    """The model in ONNX. Given typical inputs to find its ranges on, the tower is quantised."""
    graph = Graph(model.arrays())
    size = graph.add("Cast", graph.pick(graph.add("Shape", "planes"), 1, 0), to=TensorProto.FLOAT)
    scale = graph.add("Div", graph.add("Sub", size, MIDDLE_SIZE), SIZE_UNIT)
    trunk, tower = _tower(graph, model.shape, scale)
    _heads(graph, _by_point(graph, trunk, model.shape), scale)
    inputs = [
        helper.make_tensor_value_info("planes", TensorProto.FLOAT, ["n", "size", "size", PLANES]),
        helper.make_tensor_value_info("komi", TensorProto.FLOAT, ["n"]),
    ]
    outputs = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in Outputs._fields
    ]
    proto = helper.make_model(
        helper.make_graph(graph.nodes, "go", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
    )
    return _quantised(proto, tower, calibration) if calibration else proto.SerializeToString()


def _tower(graph: Graph, shape: Shape, scale: str) -> tuple[str, list[str]]:
    """The trunk, and the nodes that can run in 8 bits."""
    planes = graph.add("Transpose", "planes", perm=[0, 3, 1, 2])
    trunk, sums = graph.add("Relu", graph.convolution("stem", planes)), []
    for block in range(shape.blocks):
        layer, inputs = f"blocks.{block}", trunk
        if has_pooling(block):
            view = _pooled(graph, _by_point(graph, trunk, shape), scale)
            hidden = graph.add("Relu", graph.linear(f"{layer}.pooling.first", view))
            bias = graph.linear(f"{layer}.pooling.second", hidden)
            sums.append(
                inputs := graph.add("Add", trunk, graph.add("Unsqueeze", bias, np.array([2, 3])))
            )
        inner = graph.add("Relu", graph.convolution(f"{layer}.first", inputs))
        sums.append(graph.add("Add", graph.convolution(f"{layer}.second", inner), trunk))
        trunk = graph.add("Relu", sums[-1])
    narrow = {*sums, *(node.name for node in graph.nodes if node.op_type == "Conv")}
    return trunk, [
        *narrow,
        *(n.name for n in graph.nodes if n.op_type == "Relu" and n.input[0] in narrow),
    ]


def _by_point(graph: Graph, trunk: str, shape: Shape) -> str:
    turned = graph.add("Transpose", trunk, perm=[0, 2, 3, 1])
    return graph.add("Reshape", turned, np.array([0, -1, shape.channels]))


def _pooled(graph: Graph, points: str, scale: str) -> str:
    mean = graph.add("ReduceMean", points, axes=[1])
    parts = mean, graph.add("Mul", mean, scale), graph.add("ReduceMax", points, axes=[1])
    return graph.add(
        "Flatten", graph.add("Transpose", graph.add("Concat", *parts, axis=1), perm=[0, 2, 1])
    )


def _heads(graph: Graph, trunk: str, scale: str) -> None:
    """The same steps as `Model.forward`, with each number for a position in a column of its own."""
    add, across = graph.add, np.array([1])
    points = add("Transpose", graph.linear("points", trunk), perm=[0, 2, 1])
    owned = add("Tanh", graph.pick(points, 1, axis=1), name="ownership")
    count = add("Add", add("ReduceSum", owned, across), add("Unsqueeze", "komi", across))
    undecided = add("ReduceSum", add("Sub", 1.0, add("Mul", owned, owned)), across)
    doubt = add("Sqrt", add("Add", undecided, LEAST_DOUBT))
    summary = _pooled(graph, add("Relu", graph.linear("summary", trunk)), scale)
    standing = graph.linear("standing", add("Tanh", add("Div", count, doubt)))
    verdict = graph.linear(
        "verdict", add("Relu", add("Add", graph.linear("judge", summary), standing))
    )
    passing, correction, edge, sureness = (graph.pick(verdict, [i], axis=1) for i in (0, 2, 3, 4))
    lead = add("Add", count, correction)
    slope = add("Mul", add("Sigmoid", add("Sub", sureness, 1.0)), 4.0)
    winning = add("Add", add("Mul", add("Div", lead, doubt), slope), edge)
    add("Concat", graph.pick(points, 0, axis=1), passing, axis=1, name="logits")
    add("Squeeze", add("Sigmoid", winning), across, name="chance")
    add("Squeeze", lead, across, name="lead")


class _Calibration:
    def __init__(self, batches: Sequence[Inputs]) -> None:
        self._batches = (inputs._asdict() for inputs in batches)

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._batches, None)


def _quantised(proto: onnx.ModelProto, tower: list[str], batches: Sequence[Inputs]) -> bytes:
    quantization = onnx_runtime("onnxruntime.quantization")
    logging.disable(logging.WARNING)  # It advises on every call, through the root logger.
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "model.onnx")
            quantization.quantize_static(
                proto,
                path,
                _Calibration(batches),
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
