"""The docs' `sh` and `python` examples run, page by page, beside a demo store."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def run(command, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    result = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert result.returncode == 0, f"{command[-1]}\n{result.stderr}"


@pytest.fixture(scope="module")
def demo_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    run([sys.executable, "-m", "buzzer", "demo", "--keep", "buzzer-data"], folder)
    return folder


@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page)], ids=lambda page: page.name
)
def test_the_examples_run(page, demo_folder, tmp_path):
    shutil.copytree(demo_folder, tmp_path, dirs_exist_ok=True)
    script = ""
    for language, code in examples(page):
        if language == "sh":
            run(["bash", "-euc", code], tmp_path)
        else:
            # A page's later Python examples may use the names of its earlier ones.
            script = script + code if not re.search(r"^(import|from) buzzer", code, re.M) else code
            run([sys.executable, "-c", script], tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
