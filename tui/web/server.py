"""The pages, the sockets and the downloads. Other sites' pages are refused."""

import html
import json
import secrets
import shutil
import sys
from importlib.resources import files
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler
from textual_serve.server import to_int

from core.compiled import cache
from core.errors import InputError
from core.language import current, tr
from tui.web import PLACE, REFUSAL
from tui.web.tab import Tab

LOOPBACK = ("127.0.0.1", "localhost", "::1")
PAGE = Path(__file__).parent / "page"
# The terminal writes styles of its own into the page.
POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


class Site:
    """Runs `python -m module` with these variables for each tab, in a folder within `private`."""

    def __init__(
        self, module: str, variables: dict[str, str], host: str, visitors: int, private: Path
    ) -> None:
        self.module, self.variables, self.host = module, variables, host
        self.visitors, self.private = visitors, private
        self.tabs: dict[str, Tab] = {}  # by a secret that only the tab's page knows

    def application(self) -> web.Application:
        app = web.Application(middlewares=[self._own_pages_only])
        app.router.add_get("/", self._index)
        app.router.add_get("/ws", self._visit)
        app.router.add_get("/download/{tab}/{place}/{name}", self._download, allow_head=False)
        app.router.add_static("/page", PAGE)
        app.router.add_static("/terminal", str(files("textual_serve") / "static"))
        app.on_shutdown.append(self._dismiss)
        return app

    @web.middleware
    async def _own_pages_only(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        own = f"{request.scheme}://{request.host}"
        rebound = self.host in LOOPBACK and urlsplit(own).hostname not in LOOPBACK
        if rebound or request.headers.get("Origin", own) != own:
            raise web.HTTPForbidden(text="Only valuelab's own page may use this server.")
        return await handler(request)

    async def _index(self, request: web.Request) -> web.Response:
        words = {
            "language": current(),
            "opening": tr("Opening …"),
            "lost": tr("The server does not answer. This page will keep trying."),
            "again": tr("Open again"),
            "lessons": tr("Lessons"),
            "back": tr("Back"),
            "next": tr("Next"),
            "keyboard": tr("Keyboard"),
        }
        page = Template((PAGE / "index.html").read_text("utf-8"))
        text = page.substitute({name: html.escape(word) for name, word in words.items()})
        headers = {"Content-Security-Policy": POLICY}
        return web.Response(text=text, content_type="text/html", headers=headers)

    async def _visit(self, request: web.Request) -> web.WebSocketResponse:
        page = web.WebSocketResponse(heartbeat=30)  # a device that has vanished frees its place
        await page.prepare(request)
        if len(self.tabs) < self.visitors:
            last = ["ended", await self._attend(request, page)]
        else:
            full = tr(
                "The server is full: its limit is {n:# visitor}. "
                "This page will open as soon as someone leaves.",
                n=self.visitors,
            )
            last = ["wait", full]
        if not page.closed:
            await page.send_json(last)
            await page.close()
        return page

    async def _attend(self, request: web.Request, page: web.WebSocketResponse) -> str:
        """Show the screen for as long as it lasts, and say how it ended."""
        secret, asked = secrets.token_hex(16), request.query
        variables = self.variables | {PLACE: json.dumps(asked.get("place", "")[:200])}
        tab = self.tabs[secret] = Tab(self.module, variables, self.private / secret, page)
        try:
            tab.folder.mkdir()
            await page.send_json(["downloads", f"/download/{secret}/"])
            width, height = to_int(asked.get("width", ""), 80), to_int(asked.get("height", ""), 24)
            status = await tab.attend(width, height)
            if (refusal := tab.folder / REFUSAL).exists():
                print("valuelab:", why := refusal.read_text("utf-8"), file=sys.stderr)
                return why
            if status == 0:
                return tr("The screen is closed.")
            return tr("The screen stopped unexpectedly. The lecturer's terminal has the details.")
        finally:
            del self.tabs[secret]
            shutil.rmtree(tab.folder, ignore_errors=True)

    async def _download(self, request: web.Request) -> web.StreamResponse:
        """A zip that the tab has made is sent once. The address is only compared, never opened."""
        tab, place, name = (request.match_info[part] for part in ("tab", "place", "name"))
        for path in self.tabs[tab].folder.glob("*/*.zip") if tab in self.tabs else ():
            if (path.parent.name, path.name) == (place, name):
                body = path.read_bytes()
                shutil.rmtree(path.parent)
                return web.Response(body=body, content_type="application/zip")
        raise web.HTTPNotFound

    async def _dismiss(self, app: web.Application) -> None:
        for tab in list(self.tabs.values()):
            await tab.page.close()


def serve_module(
    module: str, variables: dict[str, str], host: str, port: int, visitors: int
) -> None:
    """Until interrupted. All that the tabs write lies in one temporary folder, which then goes."""
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def announce(*_: object) -> None:
        text = tr("Open {address} in a browser. Ctrl+C stops the server.", address=address)
        print(text, file=sys.stderr)

    with TemporaryDirectory(prefix="valuelab-", ignore_cleanup_errors=True) as private:
        cache.copy_to(compiled := Path(private, "compiled"))
        variables = variables | {"NUMBA_CACHE_DIR": str(compiled)}
        app = Site(module, variables, host, visitors, Path(private)).application()
        try:
            web.run_app(app, host=host, port=port, print=announce, shutdown_timeout=2)
        except OSError as error:
            text = tr(
                "Cannot listen on {host}, port {port}: {why}.",
                host=host,
                port=port,
                why=error.strerror,
            )
            raise InputError(text) from None
