"""JupyterLite, with the course's files, extensions and settings, and little else."""

import json
import re
import sys
import tarfile
from collections.abc import Mapping
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from coro.commands import layout
from coro.commands.live import downloads
from coro.commands.live.trees import WEB, files_in, under, words, write_all
from coro.languages import ENGLISH, FOLDER, language_now

ETC = layout.ROOT / "etc"
EXTENSIONS = (
    "@deathbeds/jupyterlab-deck",
    "@deathbeds/jupyterlab-fonts",
    "@jupyter-widgets/jupyterlab-manager",
    "@jupyterlite/pyodide-kernel-extension",
    "anywidget",
)
_UNUSED = (
    *("*.map", "rspack*", "*.schema.v0.json", "doc/*", "lab/*/index.html", "*.ico"),
    *("build/fa-*.svg", "build/fa-*.eot", "build/fa-*.ttf", "build/fa-*.woff"),
    *(f"build/{app}/*" for app in ("consoles", "edit", "notebooks", "repl", "tree")),
    *("extensions/*/pypi/*", "extensions/anywidget/static/main.*"),
)
# Only extensions that web/jupyter-lite.json turns off load these: diagrams, charts
# and terminals. They are a third of JupyterLite.
_UNUSED_SOURCE = r"node_modules/(@?mermaid|elkjs|cytoscape|katex|dagre|d3-|vega|@xterm)"
_SHARED_SOURCE = r"@jupyter|\.css|/marked/"


def lite_files(contents: Mapping[str, bytes]) -> dict[str, bytes]:
    """`contents` is a learner's folder."""
    config = json.loads((WEB / "jupyter-lite.json").read_bytes())
    overrides: dict[str, object] = {}
    for path in sorted(
        [*ETC.glob("jupyterlab/*"), *FOLDER.glob(f"{language_now()}/*/*.json")]
    ):
        overrides |= json.loads(path.read_bytes())
    shared = downloads.wheels() / "share/jupyter/labextensions"
    extensions = [*(shared / name for name in EXTENSIONS), "coro-course"]
    build = {
        "apps": ["lab"],
        "federated_extensions": [str(path) for path in extensions],
        # Only another language's edition takes the language packs that are installed.
        "ignore_sys_prefix": language_now() == ENGLISH
        or ["federated_extensions", "icons"],
        "no_sourcemaps": True,
    }
    settings = {
        "build.json": {"LiteBuildConfig": build},
        "jupyter-lite.json": config,
        "overrides.json": overrides,
    }
    with TemporaryDirectory() as name:
        scratch = Path(name)
        write_all(scratch / "files", contents)
        write_all(scratch / "coro-course", extension_files())
        write_all(scratch, {k: json.dumps(v).encode() for k, v in settings.items()})
        downloads.run(
            [sys.executable, "-m", "jupyterlite_core", "build"]
            + ["--config=build.json", "--lite-dir=.", "--output-dir=_output"],
            "JupyterLite could not be built. It said: {}",
            cwd=scratch,
        )
        recipe = version("jupyterlite-core") + _UNUSED_SOURCE + _SHARED_SOURCE
        chunks = downloads.kept("chunks", recipe.encode(), _list_unused_chunks)
        unused = [*_UNUSED, *(chunks / "unused.txt").read_text("utf-8").split()]
        return files_in(scratch / "_output", without=unused)


def extension_files() -> dict[str, bytes]:
    """JupyterLab's extension, with the plugins that web/jupyter-lite.json names."""
    plugins = files_in(WEB.with_name("plugins"))
    return files_in(ETC / "labextension") | words() | under("plugins", plugins)


def _list_unused_chunks(folder: Path) -> None:
    """JupyterLite's scripts have numbers for names, but their maps say more."""
    unused = []
    [app] = Path(str(files("jupyterlite_core"))).glob("jupyterlite-app-*.tgz")
    with tarfile.open(app) as archive:
        for member in archive:
            chunk = re.fullmatch(r"package/(build/\d+\.\w+\.js)\.map", member.name)
            if chunk and (file := archive.extractfile(member)):
                sources = " ".join(json.load(file)["sources"])
                shared = re.search(_SHARED_SOURCE, sources)
                if re.search(_UNUSED_SOURCE, sources) and not shared:
                    unused.append(chunk[1])
    (folder / "unused.txt").write_text("\n".join(unused), "utf-8")
