"""A XELIS node's getwork, on the package websockets. It is a program, for the system's Python."""
import asyncio
import functools
import json
import os
from http import HTTPStatus

import websockets

from .xelis import KEY, meets

DIFFICULTY = 4


async def check_path(path, headers):
    print("path", path)
    if not path.startswith("/getwork/xel:"):
        return HTTPStatus.BAD_REQUEST, [], b"Invalid miner address"


async def serve(socket, works, dropped):
    """It hangs up on the first block of a rig that is named "unlucky"."""
    await (await socket.ping(b""))  # No work comes before the pong.
    while True:
        works.append(os.urandom(40).hex() + "0" * 16 + os.urandom(32).hex() + KEY)
        text = json.dumps({"new_job": {"algorithm": "xel/v3", "miner_work": works[-1], "height": len(works),
                                       "difficulty": str(DIFFICULTY), "topoheight": len(works)}})
        await socket.send([text[:100], text[100:]])  # In two frames.
        work = json.loads(await socket.recv())["miner_work"]
        if socket.path.endswith("/unlucky") and not dropped:
            return dropped.append(work)
        if work in dropped:
            print("sent again")
        is_good = work[:80] + "0" * 16 + work[96:] in works and meets(work, DIFFICULTY)
        await socket.send('"block_accepted"' if is_good else '{"block_rejected":"Invalid difficulty"}')


async def main():
    handler = functools.partial(serve, works=[], dropped=[])
    async with websockets.serve(handler, "127.0.0.1", 0, process_request=check_path) as server:
        print("port", server.sockets[0].getsockname()[1])
        await asyncio.Future()


if __name__ == "__main__":
    asyncio.run(main())
