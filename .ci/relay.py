"""The SMTP server behind .ci/with-mail. It delivers to Dovecot's mailboxes and nowhere else.

An address that starts with "gone" does not exist. One that starts with "busy" puts each
message off once, and takes it only when it comes again with the same Message-ID.
"""

import asyncio
import contextlib
import smtplib
import socket
import sys
import time
from email.parser import BytesHeaderParser

from aiosmtpd.smtp import SMTP, Envelope, Session

LOOPBACK = "127.0.0.1"


class Deliverer:
    def __init__(self, lmtp_socket: str) -> None:
        self.lmtp_socket = lmtp_socket
        self.put_off: set[str] = set()

    async def handle_RCPT(
        self, _server: SMTP, _session: Session, envelope: Envelope, to: str, _options: list[str]
    ) -> str:
        if to.startswith("gone") or not to.endswith(".test"):
            return "550 5.1.1 There is no such mailbox"
        envelope.rcpt_tos = [to]
        return "250 OK"

    async def handle_DATA(self, _server: SMTP, _session: Session, envelope: Envelope) -> str:
        message, to = envelope.original_content or b"", envelope.rcpt_tos[0]
        if to.startswith("busy"):
            message_id = str(BytesHeaderParser().parsebytes(message)["Message-ID"])
            if message_id not in self.put_off:
                self.put_off.add(message_id)
                return "451 4.7.1 Try again later"
        await asyncio.to_thread(self.deliver, envelope.mail_from or "", to, message)
        return "250 OK"

    def deliver(self, sender: str, to: str, message: bytes) -> None:
        with smtplib.LMTP(self.lmtp_socket, local_hostname="relay.test") as lmtp:
            lmtp.sendmail(sender, to, message)


async def serve(port: int, lmtp_socket: str) -> None:
    deliverer = Deliverer(lmtp_socket)
    server = await asyncio.get_running_loop().create_server(
        lambda: SMTP(deliverer, hostname="relay.test"), LOOPBACK, port
    )
    await server.serve_forever()


def free_ports(count: int) -> list[int]:
    # All are held open together, so that no two are the same.
    sockets = [socket.create_server((LOOPBACK, 0)) for _ in range(count)]
    return [each.getsockname()[1] for each in sockets]


def await_port(port: int) -> None:
    for _ in range(200):
        with contextlib.suppress(OSError), socket.create_connection((LOOPBACK, port)):
            return
        time.sleep(0.05)
    sys.exit(f"nothing is listening on port {port}")


def main() -> None:
    match sys.argv[1:]:
        case ["serve", port, lmtp_socket]:
            asyncio.run(serve(int(port), lmtp_socket))
        case ["free-ports", count]:
            print(*free_ports(int(count)))
        case ["await", *ports]:
            for port in ports:
                await_port(int(port))
        case _:
            sys.exit("usage: relay.py serve PORT LMTP_SOCKET | free-ports COUNT | await PORT...")


if __name__ == "__main__":
    main()
