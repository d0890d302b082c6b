"""A webhook and a mail server on loopback, which can be made to fail."""

import asyncio
import email
import email.policy
import re
from contextlib import asynccontextmanager
from types import SimpleNamespace

from aiohttp import web
from aiosmtpd.smtp import SMTP

SECRET = "hunter2hunter2"


def keys(messages):
    return [key for message in messages for key in re.findall(r"Key: (\S+)", message["message"])]


def webhook(serve):
    """Its `status` is what it answers; with None, it takes a message and never answers.

    `refuses` may give a message another status.
    """
    hook = SimpleNamespace(status=200, refuses=lambda message: None, got=[], tried=[])

    async def take(request):
        hook.tried.append(await request.json())
        if status := hook.refuses(hook.tried[-1]):
            return web.Response(status=status)
        if hook.status is None:
            return await site.stall()
        if hook.status == 200:
            hook.got.append(hook.tried[-1])
        return web.Response(status=hook.status, text=request.path)

    site = serve({f"/{SECRET}": take, f"/hooks/{SECRET}": take})
    hook.port, hook.url = site.port, f"json://ann:{SECRET}@127.0.0.1:{site.port}/{SECRET}"
    return hook


@asynccontextmanager
async def mail_server():
    """While it is not `up`, it hangs up on every caller. It refuses mail about a lottery."""
    box = SimpleNamespace(up=True, got=[], calls=0)

    async def take(server, session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        text = mail.get_body(("plain",)).get_content()
        if "lottery" in mail["Subject"] + text:
            return "550 Spam"
        box.got.append({"title": mail["Subject"], "message": text, "mail": mail, "to": envelope.rcpt_tos})
        return "250 OK"

    class HangUp(asyncio.Protocol):
        def connection_made(self, transport):
            transport.close()

    def answer():
        box.calls += 1
        return SMTP(SimpleNamespace(handle_DATA=take), hostname="mail.example") if box.up else HangUp()

    server = await asyncio.get_running_loop().create_server(answer, "127.0.0.1", 0)
    port = server.sockets[0].getsockname()[1]
    box.url = f"mailto://127.0.0.1:{port}?from=news@paper.example&to=desk@paper.example"
    try:
        yield box
    finally:
        server.close()
