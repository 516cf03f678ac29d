import asyncio

import pytest
from aiohttp import WSServerHandshakeError
from aiohttp.test_utils import TestClient, TestServer

from tui import web
from tui.cli.serve import CHOICES


@pytest.fixture
def server(valuelab, monkeypatch):
    """The server that `valuelab serve` would start."""
    made = []
    monkeypatch.setenv(CHOICES, "")
    monkeypatch.setattr(web.OwnPagesOnly, "serve", lambda self: made.append(self))
    assert valuelab("serve", "--paused", "--policy", "1=left; 2=left; 3=left")[0] == 0
    return made[0]


async def test_a_tab_gets_the_screen_with_the_options_given(server):
    assert server.host == "127.0.0.1"
    async with TestClient(TestServer(await server._make_app())) as client:
        page = await (await client.get("/")).text()
        assert "ws://127.0.0.1" in page
        assert page.index('id="terminal"') < page.index("keys.focus()") < page.index("</body>")
        async with client.ws_connect("/ws?width=80&height=24") as tab:
            drawn = b""
            while b"7.000" not in drawn:  # cell 3 under always-left
                drawn += await tab.receive_bytes(timeout=30)
            await tab.send_json(["stdin", "q"])
            async for _ in tab:  # until the server closes it
                pass
    await asyncio.sleep(0.5)  # the tab's process must be reaped before this loop closes


async def test_a_tab_gets_a_lesson(server, valuelab):
    assert valuelab("serve", "--lesson", "dp", "--lang", "ja")[0] == 0
    async with (
        TestClient(TestServer(await server._make_app())) as client,
        client.ws_connect("/ws?width=80&height=24") as tab,
    ):
        drawn = b""
        while "遊ばずに求める".encode() not in drawn:
            drawn += await tab.receive_bytes(timeout=30)
        await tab.send_json(["stdin", "q"])
        async for _ in tab:
            pass
    await asyncio.sleep(0.5)


async def test_other_sites_pages_are_refused(server):
    async with TestClient(TestServer(await server._make_app())) as client:
        assert (await client.get("/", headers={"Host": "other.example"})).status == 403
        with pytest.raises(WSServerHandshakeError):
            await client.ws_connect("/ws", origin="http://other.example")
