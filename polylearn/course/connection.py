"""A connection between the browser and a kernel that holds no message back."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class PromptConnection(ZMQChannelsWebsocketConnection):
    """By default TCP holds a small message, such as a frame, until the last is acknowledged."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()
