"""Jupyter's server, set up for the course."""

from typing import Any

from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyter_server.services.kernels.kernelmanager import MappingKernelManager
from traitlets.config import Config

from polylearn.course.kernels import encryption
from polylearn.datasets.reader.source import MOST_BYTES

FOLDER_SETTINGS = ("root_dir", "notebook_dir", "preferred_dir")
NEWS_PLUGIN = "@jupyterlab/apputils-extension:announcements"


def without_news(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """JupyterLab's offer of news covers a corner of the lesson, even when it has no feed."""
    return page | {"disabledExtensions": [*page["disabledExtensions"], NEWS_PLUGIN]}


class PromptConnection(ZMQChannelsWebsocketConnection):
    """By default TCP holds a small message, such as a frame, until the last is acknowledged."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


class CourseServer(ServerApp):
    """Serves the current folder, whichever one the user's own Jupyter settings name."""

    def update_config(self, config: Config) -> None:
        # Every source of settings passes through here, and some outrank the command line.
        for section in config.values():
            if isinstance(section, Config):
                for name in FOLDER_SETTINGS:
                    section.pop(name, None)
        super().update_config(config)

    def init_configurables(self) -> None:
        settings = encryption(MappingKernelManager)
        settings.ServerApp.kernel_websocket_connection_class = PromptConnection
        settings.merge(self.config)
        self.update_config(settings)
        # An upload travels as one message, and past Tornado's 10 MB it would vanish without a
        # word. With room to spare, a file that is too large reaches the reader, which says so.
        self.tornado_settings.setdefault("websocket_max_message_size", 2 * MOST_BYTES)
        self.tornado_settings.setdefault("page_config_hook", without_news)
        super().init_configurables()
