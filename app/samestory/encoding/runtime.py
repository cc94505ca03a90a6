"""ONNX Runtime, without its reports to its makers over the network. Import it only from here."""

import os

_SWITCH = "ORT_DISABLE_TELEMETRY"  # read once, as it is imported
_was_set = _SWITCH in os.environ
os.environ.setdefault(_SWITCH, "1")
try:
    import onnxruntime
finally:
    if not _was_set:
        del os.environ[_SWITCH]

__all__ = ["onnxruntime"]
