"""One way to drive a tab of any browser, as a reader would. Elements are CSS selectors.

Playwright drives only its own builds of Firefox and WebKit, so the stock ones are spoken to in
WebDriver: BiDi for Firefox, and the classic kind for WebKit, which is Safari's engine.
"""

import contextlib
import itertools
import json
import os
import shutil
import socket
import subprocess
import time
from http.client import HTTPConnection

import pytest
import websocket

LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 375, "height": 700}
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
WEBKIT = shutil.which("Xvfb") and shutil.which("WebKitWebDriver")
KEYS = {"Shift": "\ue008", "Control": "\ue009", "Enter": "\ue006", "Tab": "\ue004"}
KEYS |= {"Escape": "\ue00c", "End": "\ue010"}
IS_READY = "!e || !JSON.parse(e.text).cells.length || !!document.querySelector('.pl-finish')"


def eventually(question, seconds=120):
    deadline = time.monotonic() + seconds
    while not (answer := question()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return answer


class Tab:
    def of(self, selector, expression):
        """The value of some JavaScript about the element `e`."""
        return self.call(f"s => (e => {expression})(document.querySelector(s))", selector)

    def text(self, selector):
        return self.of(selector, "e?.innerText ?? ''")

    def wait_for(self, selector, words=""):
        return eventually(lambda: words in (text := self.text(selector)) and text)

    def code(self, cell):
        lines = "[...e.querySelectorAll('.cm-line')].map(line => line.textContent)"
        self.of(cell, "e.scrollIntoView({behavior: 'instant'})")
        return "\n".join(self.of(cell, lines))

    def open(self, address):
        """Load a page, and wait for its script, which first reads the browser's database."""
        self.go(address)
        if address.startswith("http"):
            eventually(lambda: self.of("#polylearn-page", IS_READY))

    def write(self, cell, code):
        """Paste code over all that a cell holds."""
        self.of(f"{cell} .cm-content", "e.focus()")  # In WebKit, a click may hit the scroll bar.
        self.press("Control+a")
        self.call(
            """code => {
                const paste = new ClipboardEvent("paste", {clipboardData: new DataTransfer()});
                paste.clipboardData.setData("text/plain", code);
                document.activeElement.dispatchEvent(paste);
            }""",
            code,
        )

    def run(self, cell, code=None):
        """Run a cell, and return the text that appears under it."""
        if code is not None:
            self.write(cell, code)
        self.click(f"{cell} .pl-run")
        return self.finish(cell)

    def finish(self, cell):
        eventually(lambda: self.of(f"{cell} .pl-status button", "e.hidden"))
        return self.text(f"{cell} .pl-output")


class ChromiumTab(Tab):
    def __init__(self, page):
        self.page, self.go, self.call = page, page.goto, page.evaluate
        self.press, self.upload = page.keyboard.press, page.set_input_files

    def click(self, selector):
        self.page.locator(selector).first.click()

    def download(self, selector):
        with self.page.expect_download() as saving:
            self.click(selector)
        return saving.value.path()


class WebDriverTab(Tab):
    """Both kinds of WebDriver describe a click or a key in the same way."""

    def click(self, selector):
        # An editor measures itself as it comes into view, which moves what is below it.
        for _ in range(2):
            self.of(selector, "e.scrollIntoView({block: 'center', behavior: 'instant'})")
            self.call("() => new Promise(requestAnimationFrame)")
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": self._origin(selector)}
        self._act(
            "pointer", [move, *({"type": f"pointer{w}", "button": 0} for w in ("Down", "Up"))]
        )

    def press(self, chord):
        keys = [KEYS.get(key, key) for key in chord.split("+")]
        down = [{"type": "keyDown", "value": key} for key in keys]
        self._act("key", down + [{"type": "keyUp", "value": key} for key in reversed(keys)])


class FirefoxTab(WebDriverTab):
    def __init__(self, send, downloads, viewport):
        self.send, self.downloads = send, downloads
        self.user = send("browser.createUserContext")
        self.tab = {"context": send("browsingContext.create", type="tab", **self.user)["context"]}
        send("browsingContext.setViewport", viewport=viewport, **self.tab)

    def go(self, address):
        self.send("browsingContext.navigate", url=address, wait="complete", **self.tab)

    def call(self, function, argument=None):
        code = f"(async () => JSON.stringify(await ({function})({json.dumps(argument)}) ?? null))()"
        return json.loads(self._evaluate(code)["value"])

    def _evaluate(self, code):
        reply = self.send("script.evaluate", expression=code, target=self.tab, awaitPromise=True)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return reply["result"]

    def _element(self, selector):
        found = self._evaluate(f"document.querySelector({json.dumps(selector)})")
        return {"sharedId": found["sharedId"]}

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self.send("input.performActions", actions=[source], **self.tab)

    def _origin(self, selector):
        return {"type": "element", "element": self._element(selector)}

    def upload(self, selector, path):
        self.send("input.setFiles", element=self._element(selector), files=[str(path)], **self.tab)

    def download(self, selector):
        before = set(self.downloads.iterdir())
        self.click(selector)

        def finished():
            new = list(set(self.downloads.iterdir()) - before)
            return len(new) == 1 and new[0].suffix != ".part" and new[0].stat().st_size and new[0]

        return eventually(finished)


class WebKitTab(WebDriverTab):
    def __init__(self, send, downloads):
        self.send, self.downloads = send, downloads

    def go(self, address):
        self.send("url", url=address)

    def call(self, function, argument=None):
        script = f"return (async () => JSON.stringify(await ({function})(arguments[0]) ?? null))()"
        return json.loads(self.send("execute/sync", script=script, args=[argument]))

    def _origin(self, selector):
        return self.send("element", using="css selector", value=selector)

    def _act(self, device, actions):
        self.send("actions", actions=[{"type": device, "id": device, "actions": actions}])

    def upload(self, selector, path):
        [element] = self._origin(selector).values()
        self.send(f"element/{element}/value", text=str(path))

    def download(self, selector):
        """WebDriver cannot answer the dialog that asks where to save, so the link is read."""
        self.call(CATCH_DOWNLOAD)
        self.click(selector)
        name, content = eventually(lambda: self.call("() => window.caught"))
        (self.downloads / name).write_text(content, encoding="utf-8")
        return self.downloads / name


CATCH_DOWNLOAD = """() => {
    const read = async link => window.caught = [link.download, await (await fetch(link)).text()];
    window.caught = null;
    HTMLAnchorElement.prototype.click = function () { read(this); };
    window.onclick = ({ target }) => { if (target.download) return read(target) && false; };
}"""


@contextlib.contextmanager
def started(command, **options):
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.communicate()


@contextlib.contextmanager
def webkit():
    """Start WebKit's driver on a screen of its own, and yield a function that asks it something."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]

    def ask(method, path, **body):
        with contextlib.closing(HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
            connection.request(method, path, json.dumps(body))
            reply = connection.getresponse()
            value = json.load(reply)["value"]
        assert reply.status == 200, value
        return value

    def is_listening():
        with contextlib.suppress(ConnectionError):
            return ask("GET", "/status")

    with started(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        variables = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        with started([WEBKIT, f"--port={port}"], env=variables):
            eventually(is_listening)
            yield ask


@contextlib.contextmanager
def firefox(profile):
    """Start Firefox, and yield a function that sends it a command."""
    (profile / "downloads").mkdir()
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(profile / "downloads"),
        "browser.download.alwaysOpenPanel": False,
        "ui.prefersReducedMotion": 1,
    }
    lines = [f"user_pref({json.dumps(list(pair))[1:-1]});" for pair in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines), encoding="utf-8")
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    numbers = itertools.count()

    def send(method, **params):
        connection.send(json.dumps({"id": next(numbers), "method": method, "params": params}))
        reply = json.loads(connection.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    with started(command, stdout=subprocess.DEVNULL):
        notice = profile / "WebDriverBiDiServer.json"
        port = json.loads(eventually(lambda: notice.exists() and notice.read_bytes()))["ws_port"]
        address = f"ws://127.0.0.1:{port}/session"
        connection = websocket.create_connection(address, timeout=120, suppress_origin=True)
        try:
            send("session.new", capabilities={})
            yield send
        finally:
            connection.shutdown()  # Left open, it would warn in whichever test collects it.


def chromium_tabs(request, _):
    browser = request.getfixturevalue("browser")

    def tab(viewport=LAPTOP):
        with browser.new_context(viewport=viewport, reduced_motion="reduce") as context:
            yield ChromiumTab(context.new_page())

    yield tab


def firefox_tabs(_, folder):
    if FIREFOX is None:
        pytest.skip("Firefox is not on PATH; install it to run the tests in every browser")

    def tab(viewport=LAPTOP):
        made = FirefoxTab(send, folder / "downloads", viewport)
        try:
            yield made
        finally:
            send("browser.removeUserContext", **made.user)

    with firefox(folder) as send:
        yield tab


def webkit_tabs(_, folder):
    if not WEBKIT:
        pytest.skip("install webkit2gtk-driver and xvfb to run the tests in every browser")

    def tab(viewport=LAPTOP):
        session = "/session/" + ask("POST", "/session", capabilities={})["sessionId"]
        made = WebKitTab(lambda path, **body: ask("POST", f"{session}/{path}", **body), folder)
        try:
            made.send("window/rect", **viewport)
            yield made
        finally:
            ask("DELETE", session)

    with webkit() as ask:
        yield tab


def tabs_of(*browsers):
    @pytest.fixture(scope="module", params=browsers, ids=lambda each: each.__name__.split("_")[0])
    def tabs(request, tmp_path_factory):
        """A context manager that gives a tab with storage of its own."""
        with contextlib.contextmanager(request.param)(request, tmp_path_factory.mktemp("t")) as tab:
            yield contextlib.contextmanager(tab)

    return tabs


tabs = tabs_of(chromium_tabs, firefox_tabs)
