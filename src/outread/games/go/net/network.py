"""A trained network: its file, and running it with onnxruntime.

The file is an archive. Its array `onnx` is the model that plays; the others are the weights that
training goes on from.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from outread.core.archives import ArchiveFormat
from outread.core.arrays import Floats
from outread.core.errors import BadFile
from outread.core.files import FilePath
from outread.games.go.net import tree
from outread.games.go.net.evaluations import Batch
from outread.games.go.net.features import PLANES

NETWORK_FILE = ArchiveFormat("outread-go-network", 1)
SHIPPED = Path(__file__).with_name("network.npz")
MODEL_KEY = "onnx"
INPUT = "planes"
ERRORS_ONLY = 4


class Outputs(NamedTuple):
    """For each position, from the mover's side. `logits` has one for each point, then the pass."""

    logits: Floats
    chance: Floats
    lead: Floats
    ownership: Floats


class Network:
    def __init__(self, model: bytes, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # Threads that spin while they wait would take a busy machine's time from the one at work.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = ERRORS_ONLY
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])

    def evaluate(self, planes: Floats) -> Outputs:
        """`planes` has the shape (positions, points, PLANES)."""
        size = round(planes.shape[1] ** 0.5)
        boards = planes.reshape(len(planes), size, size, PLANES)
        return Outputs(*self._session.run(Outputs._fields, {INPUT: boards}))

    def answer(self, forest: tree.Forest, batch: Batch) -> None:
        """Evaluate the leaves that wait, and back them up."""
        if count := batch.filled[0]:
            logits, chance, lead, _ = self.evaluate(batch.planes[:count])
            tree.deliver(forest, batch, logits, chance, lead)


def load_network(path: FilePath, threads: int = 1) -> Network:
    arrays = NETWORK_FILE.read(path).arrays
    try:
        network = Network(arrays[MODEL_KEY].tobytes(), threads)
        shapes = [output.shape for output in network.evaluate(np.zeros((1, 4, PLANES), np.float32))]
    except Exception as error:  # onnxruntime's errors have no base class of their own.
        raise BadFile(f"{path}: the model in this file cannot be run") from error
    if shapes != [(1, 5), (1,), (1,), (1, 4)]:
        raise BadFile(f"{path}: the model in this file has outputs of the wrong shape")
    return network
