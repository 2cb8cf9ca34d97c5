"""Forward a loopback port to another with a round-trip delay, like a distant server.

python delay_proxy.py 8601 8501 --round-trip-ms 80
"""

import argparse
import asyncio
import time


async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, delay: float) -> None:
    """Copy bytes one way, each chunk `delay` seconds late, without limiting throughput."""
    chunks: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

    async def receive() -> None:
        try:
            while chunk := await reader.read(1 << 18):
                chunks.put_nowait((time.monotonic() + delay, chunk))
        finally:
            chunks.put_nowait((time.monotonic() + delay, b""))

    async def deliver() -> None:
        while True:
            due, chunk = await chunks.get()
            await asyncio.sleep(max(0, due - time.monotonic()))
            if not chunk:
                return writer.close()
            writer.write(chunk)
            await writer.drain()

    await asyncio.gather(receive(), deliver(), return_exceptions=True)


async def serve(listen: int, target: int, delay: float) -> None:
    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", target)
        await asyncio.gather(relay(reader, far_writer, delay), relay(far_reader, writer, delay))

    server = await asyncio.start_server(connect, "127.0.0.1", listen)
    await server.serve_forever()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("listen", type=int)
    parser.add_argument("target", type=int)
    parser.add_argument("--round-trip-ms", type=float, default=80)
    args = parser.parse_args()
    asyncio.run(serve(args.listen, args.target, args.round_trip_ms / 2000))
