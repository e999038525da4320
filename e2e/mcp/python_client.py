"""Makes the calls on standard input with the official Python SDK, and prints what each returned."""

import json
import sys
from pathlib import Path

import anyio
import httpx2
from mcp import Client, StdioServerParameters, types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client


def transport(server):
    if server["type"] == "stdio":
        return StdioServerParameters(command=server["command"], args=server["args"], env=server["env"])
    if server["type"] == "sse":
        return sse_client(server["url"], headers=server.get("headers"))
    http = httpx2.AsyncClient(headers=server.get("headers"), timeout=60)
    return streamable_http_client(server["url"], http_client=http)


async def run(job):
    async def list_roots(_context):
        return types.ListRootsResult(roots=[types.Root(uri=Path(root).as_uri()) for root in job["roots"]])

    async with Client(transport(job["server"]), list_roots_callback=list_roots) as client:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        results = [await client.call_tool(name, arguments) for name, arguments in job["calls"]]
        return {"tools": tools, "results": [{"text": r.content[0].text, "refused": r.is_error} for r in results]}


print(json.dumps([anyio.run(run, job) for job in json.load(sys.stdin)]))
