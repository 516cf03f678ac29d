"""The web server behind `valuelab serve`: textual-serve, closed to other sites' pages."""

import os
import shlex
import subprocess
import sys
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler
from textual_serve.server import Server

from core.errors import InputError

LOOPBACK = ("127.0.0.1", "localhost", "::1")

# The stock page ignores keys until it is clicked, and its letters are too small to project.
FOR_A_LECTURE = """<script>
const box = document.getElementById("terminal");
new MutationObserver((_, watcher) => {
  const keys = box.querySelector("textarea");
  if (keys) { keys.focus(); watcher.disconnect(); }
}).observe(box, {childList: true, subtree: true});
if (!new URLSearchParams(location.search).has("fontsize"))  // as large as leaves 80×24 cells
  box.dataset.fontSize = Math.max(8, Math.floor(Math.min(innerWidth / 52, innerHeight / 31)));
</script>"""


class OwnPagesOnly(Server):
    """The screen opens and saves files, so a page of another site must not be able to drive it."""

    async def _make_app(self) -> web.Application:
        @web.middleware
        async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
            own = f"{request.scheme}://{request.host}"
            rebound = self.host in LOOPBACK and urlsplit(own).hostname not in LOOPBACK
            if rebound or request.headers.get("Origin", own) != own:
                raise web.HTTPForbidden(text="Only valuelab's own page may use this server.")
            self.public_url = own  # the name that this browser knows us by
            response = await handler(request)
            if request.path == "/" and isinstance(response, web.Response) and response.text:
                response.text = response.text.replace("</body>", f"{FOR_A_LECTURE}</body>")
            # The stock page asks another site for a font, which a lecture hall may not reach.
            policy = "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
            response.headers["Content-Security-Policy"] = policy
            return response

        app = await super()._make_app()
        app.middlewares.append(guard)
        return app

    def initialize_logging(self) -> None:
        """Python's default, which shows errors but not every request."""

    def request_exit(self) -> None:
        """An orderly exit trips over the tabs' processes, which end anyway as their pipes close."""
        os._exit(0)

    async def on_startup(self, app: web.Application) -> None:
        print(f"Open {self.public_url} in a browser. Ctrl+C stops the server.", file=sys.stderr)


def serve_module(module: str, host: str, port: int) -> None:
    """Run `python -m module` for each browser tab, until interrupted."""
    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    command = quote([sys.executable, "-P", "-m", module])
    try:
        OwnPagesOnly(command, host, port, title="valuelab").serve()
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
