"""XGBoost's trees, run by ONNX Runtime. A call of XGBoost's own costs as much as fifty pairs do."""

import numpy as np
import orjson
import xgboost
from numpy.typing import NDArray
from onnx import TensorProto, helper

from samestory.encoding.graphs import PROVIDERS, session_options
from samestory.encoding.runtime import onnxruntime

_DOMAIN = "ai.onnx.ml"


class Trees:
    def __init__(self, booster: xgboost.Booster) -> None:
        self._session = onnxruntime.InferenceSession(_as_onnx(booster), session_options(), PROVIDERS)
        self._base, row = 0, np.zeros((1, booster.num_features()), np.float32)
        whole = booster.inplace_predict(row, predict_type="margin", validate_features=False)
        self._base = whole[0] - self.margins(row)[0]

    def margins(self, matrix: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(self._session.run(None, {"features": matrix})[0][:, 0] + self._base)


def _as_onnx(booster: xgboost.Booster) -> bytes:
    trees = orjson.loads(booster.save_raw("json"))["learner"]["gradient_booster"]["model"]["trees"]

    def of_nodes(name: str) -> list[int]:
        return [value for tree in trees for value in tree[name]]

    sizes = [len(tree["parents"]) for tree in trees]
    tree, node = np.arange(len(trees)).repeat(sizes), np.concatenate([np.arange(size) for size in sizes])
    left = of_nodes("left_children")
    is_leaf = np.array(left) < 0
    values = np.array(of_nodes("split_conditions"), float)  # a leaf's is what it adds
    ensemble = helper.make_node(
        "TreeEnsembleRegressor",
        ["features"],
        ["margins"],
        domain=_DOMAIN,
        n_targets=1,
        nodes_treeids=tree.tolist(),
        nodes_nodeids=node.tolist(),
        nodes_modes=np.where(is_leaf, "LEAF", "BRANCH_LT").tolist(),
        nodes_featureids=of_nodes("split_indices"),
        nodes_values=values.tolist(),
        nodes_truenodeids=left,
        nodes_falsenodeids=of_nodes("right_children"),
        nodes_missing_value_tracks_true=of_nodes("default_left"),
        target_treeids=tree[is_leaf].tolist(),
        target_nodeids=node[is_leaf].tolist(),
        target_ids=[0] * int(is_leaf.sum()),
        target_weights=values[is_leaf].tolist(),
    )
    inputs, outputs = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["pairs", None])]
        for name in ("features", "margins")
    )
    graph = helper.make_graph([ensemble], "trees", inputs, outputs)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_DOMAIN, 3)]
    return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())
