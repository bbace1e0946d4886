"""Rewrite an ONNX encoder to multiply in 8 bits, without tying a text's vector to its batch.

Ordinary dynamic quantisation takes one scale for a whole batch, so a text's vector depends on
its neighbours. Here each token has its own scale.
"""

from typing import TypeGuard

import numpy as np
import onnx
from onnx import NodeProto, TensorProto, helper, numpy_helper

from models_ml.storage import Arrays

# Without VNNI, x86 adds pairs of 8-bit products in 16 bits: 2 * 255 * 64 just fits.
WEIGHT_LIMIT = 64
SHARED_CONSTANTS: Arrays = {
    "q/step": np.array(1 / 127, np.float32),
    "q/zero": np.array(128, np.uint8),
    "q/tiny": np.array(1e-12, np.float32),
    "q/last_axis": np.array([-1], np.int64),
}


def quantise_model(source: bytes) -> bytes:
    """Return the model with every product by a constant float matrix done in integers."""
    model = onnx.load_from_string(source)
    graph = model.graph
    opset = max(entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx"))
    constants = {tensor.name: tensor for tensor in graph.initializer}
    nodes: list[NodeProto] = []
    scaled: set[str] = set()
    for node in graph.node:
        if node.op_type == "Gather" and _is_float_matrix(table := constants.get(node.input[0])):
            nodes += _half_lookup(node)
            half = numpy_helper.to_array(table).astype(np.float16)
            constants[f"{table.name}/half"] = numpy_helper.from_array(half, f"{table.name}/half")
            continue
        weight = constants.get(node.input[1]) if node.op_type == "MatMul" else None
        if not _is_float_matrix(weight):
            nodes.append(node)
            continue
        if node.input[0] not in scaled:
            scaled.add(node.input[0])
            nodes += _quantise_rows(node.input[0], opset)
        nodes += _integer_product(node)
        constants |= {tensor.name: tensor for tensor in _quantise_columns(weight)}
    constants |= {name: numpy_helper.from_array(v, name) for name, v in SHARED_CONSTANTS.items()}
    used = {name for node in nodes for name in node.input}
    kept = [tensor for name, tensor in constants.items() if name in used]
    inputs = [value for value in graph.input if value.name not in constants]
    opsets = {entry.domain: entry.version for entry in model.opset_import} | {"com.microsoft": 1}
    rewritten = helper.make_model(
        helper.make_graph(nodes, graph.name, inputs, graph.output, kept),
        ir_version=model.ir_version,
        opset_imports=[helper.make_opsetid(*entry) for entry in opsets.items()],
    )
    return bytes(rewritten.SerializeToString())


def _is_float_matrix(tensor: TensorProto | None) -> TypeGuard[TensorProto]:
    return tensor is not None and tensor.data_type == TensorProto.FLOAT and len(tensor.dims) == 2


def _half_lookup(node: NodeProto) -> list[NodeProto]:
    """Most of a small encoder's size is its table of tokens, which needs no more than 16 bits."""
    (table, rows), (y,) = node.input, node.output
    lookup = helper.make_node("Gather", [f"{table}/half", rows], [f"{y}/half"])
    lookup.attribute.extend(node.attribute)
    return [lookup, helper.make_node("Cast", [f"{y}/half"], [y], to=TensorProto.FLOAT)]


def _quantise_columns(weight: TensorProto) -> list[TensorProto]:
    matrix = numpy_helper.to_array(weight)
    steps = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / WEIGHT_LIMIT
    return [
        numpy_helper.from_array(np.rint(matrix / steps).astype(np.int8), f"{weight.name}/int"),
        numpy_helper.from_array(steps.astype(np.float32), f"{weight.name}/steps"),
    ]


def _quantise_rows(x: str, opset: int) -> list[NodeProto]:
    if opset >= 18:  # The axes became an input.
        peak = helper.make_node("ReduceMax", [f"{x}/abs", "q/last_axis"], [f"{x}/peak"])
    else:
        peak = helper.make_node("ReduceMax", [f"{x}/abs"], [f"{x}/peak"], axes=[-1])
    return [
        helper.make_node("Abs", [x], [f"{x}/abs"]),
        peak,
        helper.make_node("Add", [f"{x}/peak", "q/tiny"], [f"{x}/range"]),
        helper.make_node("Div", [x, f"{x}/range"], [f"{x}/unit"]),
        helper.make_node("QuantizeLinear", [f"{x}/unit", "q/step", "q/zero"], [f"{x}/int"]),
    ]


def _integer_product(node: NodeProto) -> list[NodeProto]:
    (x, weight), (y,) = node.input, node.output
    operands = [f"{x}/int", f"{weight}/int", "q/step", f"{weight}/steps", "q/zero"]
    return [
        helper.make_node("MatMulIntegerToFloat", operands, [f"{y}/raw"], domain="com.microsoft"),
        helper.make_node("Mul", [f"{y}/raw", f"{x}/range"], [y]),
    ]
