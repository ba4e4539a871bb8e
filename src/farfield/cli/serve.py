"""farfield serve"""

import os
import secrets
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from farfield.cli import console, options
from farfield.errors import require


def serve(
    models: Annotated[
        list[str] | None,
        Argument(metavar="[MODEL]...", help=f"{options.MODELS}  [default: the bundled ones]"),
    ] = None,
    host: Annotated[
        str,
        Option(metavar="ADDRESS", help="On any but a loopback address, the page needs a token."),
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 is any free one.")] = 8070,
    corrections: Annotated[
        Path, Option(metavar="FILE", help="Where the page keeps its work, as JSON Lines.")
    ] = Path("corrections.jsonl"),
    workers: Annotated[
        int | None, Option(min=1, metavar="N", help="[default: one for each core, from 2 to 4]")
    ] = None,
    timeout: Annotated[
        float, Option(min=0.001, max=86400, metavar="SECONDS", help="For one request's work.")
    ] = 60,
    max_upload: Annotated[
        float, Option(min=0.001, metavar="MB", help="The size of one request.")
    ] = 50,
) -> None:
    """Serve GROBID's routes, JSON routes and a page for corrections.

    The token is FARFIELD_TOKEN if that is set, and otherwise a new one, which is printed.
    """
    for module in ("starlette", "uvicorn", "python_multipart", "filelock", "PIL"):
        require(module, "serve")
    from farfield._kernels.threads import thread_count
    from farfield.server import app
    from farfield.server.settings import Settings, is_loopback
    from farfield.tasks.served import SERVED

    token = os.environ.get("FARFIELD_TOKEN")
    settings = Settings(
        models=tuple(models or SERVED),
        host=host,
        port=port,
        corrections=corrections,
        token=token or (None if is_loopback(host) else secrets.token_urlsafe()),
        workers=workers or max(2, min(thread_count(), 4)),
        seconds=timeout,
        megabytes=max_upload,
    )
    console.say(f"Loading {', '.join(settings.sources())}...")
    app.serve(settings, lambda address: console.say(f"Serving at {address} (Ctrl-C stops)"))
