import os

# Left on, ONNX Runtime reports its use to its makers over the network. It reads this as it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
