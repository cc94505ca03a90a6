"""ONNX graphs that have no weights of their own, and their matrix products in floats or 8-bit integers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from samestory.encoding.encoder import Vectors
from samestory.encoding.runtime import onnxruntime

FUSED = "com.microsoft"
PROVIDERS = ["CPUExecutionProvider"]
_INPUT_STEPS = 127
# Without VNNI, two products of bytes are summed in 16 bits, which weights of 8 bits would overflow.
_WEIGHT_STEPS = 63
_TINY = 1e-12


class Graph:
    """From the tensor `input` to the output of the last node."""

    def __init__(self, int8: bool) -> None:
        self._int8 = int8
        self._nodes: list[NodeProto] = []
        self._weights: dict[str, NDArray[Any]] = {}
        self._scalars: list[TensorProto] = []

    def node(self, operator: str, inputs: list[str], domain: str = "", **attributes: Any) -> str:
        output = f"value_{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], domain=domain, **attributes))
        return output

    def weight(self, array: NDArray[Any]) -> str:
        name = f"weight_{len(self._weights)}"
        self._weights[name] = np.ascontiguousarray(array)
        return name

    def products(self, inputs: str, *matrices: Vectors) -> list[str]:
        if not self._int8:
            return [self.node("MatMul", [inputs, self.weight(matrix)]) for matrix in matrices]
        # A step for each token. ONNX Runtime's own is for the whole batch, so texts would change each other.
        peak = self.node("ReduceMax", [self.node("Abs", [inputs])], axes=[-1])
        peak = self.node("Max", [peak, self._scalar(np.float32(_TINY))])
        step, zero = self._scalar(np.float32(1 / _INPUT_STEPS)), self._scalar(np.uint8(_INPUT_STEPS + 1))
        rounded = self.node("QuantizeLinear", [self.node("Div", [inputs, peak]), step, zero])
        products = (
            self.node("MatMulIntegerToFloat", [rounded, weights, step, steps, zero], FUSED)
            for weights, steps in map(self._rounded, matrices)
        )
        return [self.node("Mul", [product, peak]) for product in products]

    def session(self) -> Any:
        ends = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["texts", "tokens", None])]
            for name in ("input", self._nodes[-1].output[0])
        )
        placeholders = [_placeholder(name, array) for name, array in self._weights.items()]
        model = helper.make_model(
            helper.make_graph(self._nodes, "encoder", next(ends), next(ends), placeholders + self._scalars),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=8,
        )
        options = session_options()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # fused already
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(each) for each in self._weights.values()]
        options.add_external_initializers(list(self._weights), values)  # the session copies them
        return onnxruntime.InferenceSession(model.SerializeToString(), options, PROVIDERS)

    def _rounded(self, matrix: Vectors) -> tuple[str, str]:
        steps = np.maximum(np.abs(matrix).max(axis=0), _TINY) / _WEIGHT_STEPS
        return self.weight(np.rint(matrix / steps).astype(np.int8)), self.weight(steps)

    def _scalar(self, value: np.generic) -> str:
        self._scalars.append(numpy_helper.from_array(np.array(value), f"scalar_{len(self._scalars)}"))
        return self._scalars[-1].name


def session_options() -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every batch shape
    options.log_severity_level = 4
    return options


def _placeholder(name: str, array: NDArray[Any]) -> TensorProto:
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    tensor = TensorProto(name=name, data_type=kind, dims=array.shape, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value="given-at-load-time")
    return tensor
