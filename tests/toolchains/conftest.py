import shutil
from pathlib import Path

import pytest

from tests.toolchains.shops import SHOPS

QUICK_START = "-XX:TieredStopAtLevel=1"
# Django's runner is built on unittest, which the other tests run alone.
INSTALLED = [name for name in SHOPS if name != "unittest"]


@pytest.fixture(scope="session")
def maven_repository(tmp_path_factory):
    """Debian's, of which Maven gets a copy that it may write to."""
    return shutil.copytree(
        "/usr/share/maven-repo", tmp_path_factory.mktemp("maven") / "repository", copy_function=_copy
    )


def _copy(source, target):
    return Path(source).exists() and shutil.copy(source, target)


@pytest.fixture
def shop(request, project):
    chosen = SHOPS[request.param]
    project.write(chosen.files)
    if "package.json" in chosen.files:
        project.write({".gitignore": "node_modules\n"})
        (project.root / "node_modules").symlink_to(Path(shutil.which(request.param)).parents[1])
    if "pom.xml" in chosen.files:
        repository = request.getfixturevalue("maven_repository")
        # Debian's Surefire often waits ten seconds for a forked JVM, so only one test has one.
        fork = f"-DargLine={QUICK_START}" if "each_outcome" in request.node.name else "-DforkCount=0"
        project.write({".mvn/maven.config": f"-o\n-Dmaven.repo.local={repository}\n{fork}\n"})
        project.write({".mvn/jvm.config": f"{QUICK_START} -XX:+UseSerialGC"})
    project.commit()
    return chosen


def of(*names):
    return pytest.mark.parametrize("shop", names or INSTALLED, indirect=True)


def gate(project, *command):
    done = project("gate", "--base", "main", "--json", *command)
    report = done.json
    results = {
        each["challenge"]["name"]: each["result"] for each in report["delivery"]["evidence"] if "challenge" in each
    }
    return report["status"], {each["rule"]: each for each in report["findings"]}, results, done.stderr
