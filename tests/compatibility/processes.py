"""An earlier commit of samestory, out of git's history and running on the libraries that are installed."""

import subprocess
import sys

from tests.servers import ROOT


def unpack(commit, folder):
    """Raises CalledProcessError where the history is missing, as in a shallow clone."""
    archive = subprocess.run(["git", "-C", ROOT, "archive", commit], capture_output=True, check=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder


def python_in(folder, code):
    root = folder / "app" if (folder / "app/samestory").is_dir() else folder  # a checkout, or installed
    return [sys.executable, "-P", "-c", f"import sys; sys.path.insert(0, {str(root)!r}); {code}"]


def samestory_in(folder):
    return python_in(folder, f"from {package_in(folder)}.cli.main import main; main()")


def package_in(folder):
    """Releases up to 0.2 installed it as `app`."""
    return "app" if (folder / "app/cli").is_dir() else "samestory"
