"""Settings for the Jupyter kernels that the commands and the book start."""

import zmq
from traitlets.config import Config


def encryption(manager: type) -> Config:
    """Have this class of kernel manager encrypt its traffic, if it and ZeroMQ know how."""
    able = hasattr(manager, "transport_encryption") and zmq.has("curve")
    return Config({manager.__name__: {"transport_encryption": "auto"}} if able else {})
