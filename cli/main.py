"""The entry point: finds the command, and turns every mistake into one line."""

import difflib
import gc
import importlib
import os
import signal
import sys

import click

from ..common.errors import LikelierError
from ..common.processes import PRELOAD, preload_for_workers
from .app import db_option, profile_option
from .output import say
from .remedies import REMEDIES

# Command name: the module that defines it, and its name there. In the order that `--help` lists them.
COMMANDS = {
    "demo": "demo.demo",
    "serve": "serve.serve",
    "add": "sources.add",
    "crawl": "sources.crawl",
    "sources": "sources.sources",
    "prune": "sources.prune",
    "storage": "storage.storage",
    "import": "imports.import_",
    "imports": "imports.imports",
    "pages": "pages.pages",
    "search": "pages.search",
    "rate": "ratings.rate",
    "unrate": "ratings.unrate",
    "ratings": "ratings.ratings",
    "save": "save.save",
    "recommend": "lists.recommend",
    "latest": "latest.latest",
    "mark-read": "latest.mark_read",
    "related": "lists.related",
    "profiles": "profiles.profiles",
    "mute": "profiles.mute",
    "interests": "insight.interests",
    "evaluate": "insight.evaluate",
    "record": "learning.record",
    "events": "learning.events",
    "encoder": "learning.encoder",
    "order": "order.order",
    "feed": "feed.feed",
    "digest": "digest.digest",
    "export": "exports.export",
    "backup": "exports.backup",
    "site-related": "exports.site_related",
    "accounts": "accounts.accounts",
    "tokens": "accounts.tokens",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            close = difflib.get_close_matches(cmd_name, COMMANDS, n=1, cutoff=0.7)
            hint = f"did you mean {close[0]}?" if close else "`likelier --help` lists them"
            ctx.fail(f"No such command {cmd_name!r}; {hint}")
        module, name = COMMANDS[cmd_name].split(".")
        return getattr(importlib.import_module(f".{module}", __package__), name)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="likelier", prog_name="likelier")
@db_option
@profile_option
def likelier() -> None:
    """Crawl the sites you follow, rate a few pages, and get the ones worth reading today."""


def main() -> None:
    # The matrices are small, and idle BLAS threads spin on the cores that the crawl needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # By default, a tenth of an import goes on looking for cycles among live objects.
    preload_for_workers(PRELOAD)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(likelier(prog_name="likelier", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        _fail("Stopped; finished work is kept", 130)
    except LikelierError as error:
        _fail(error.with_remedy(REMEDIES), 1)
    except OSError as error:
        _fail(": ".join(str(part) for part in (error.filename, error.strerror or error) if part), 1)
    except UnicodeEncodeError:
        _fail("An argument holds bytes that are not text in this terminal's encoding", 1)


def _fail(message: str, status: int) -> None:
    say(f"likelier: {message}", err=True)
    sys.exit(status)
