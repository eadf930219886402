"""Java, and Neo4j's own jars from Maven, fetched once into the user's cache."""

import re
import shutil
import subprocess
from pathlib import Path

from platformdirs import user_cache_path

from kee.errors import KeeError
from kee.files import file_hash
from kee.progress import Progress
from kee.storage import locked, replacing

POM = Path(__file__).with_suffix(".xml")
OLDEST_JAVA = 17
STALL_SECONDS = 60
JAVA_OPTIONS = (
    "-XX:+UseParallelGC",
    "-Dfile.encoding=UTF-8",
    "-Dlog4j2.disable.jmx=true",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "--enable-native-access=ALL-UNNAMED",
)


def java_command(progress: Progress) -> list[str]:
    """Java with Neo4j on its class path. A main class goes after it."""
    java = _program("java", f"Java {OLDEST_JAVA} or later", "default-jre-headless")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    version = re.search(r'version "(?:1\.)?(\d+)', banner)
    if not version or int(version[1]) < OLDEST_JAVA:
        found = f"Java {version[1]}" if version else "not a working Java"
        raise KeeError(
            f"Neo4j needs Java {OLDEST_JAVA} or later, and {java} is {found}. Install a newer one."
        )
    return [java, *JAVA_OPTIONS, "-cp", str(_jars(progress) / "*")]


def _jars(progress: Progress) -> Path:
    folder = user_cache_path("kee") / f"neo4j-{file_hash(POM)[:8]}"
    if not folder.exists():
        with locked(folder, progress):
            if not folder.exists():
                _fetch(folder, progress)
    return folder


def _fetch(folder: Path, progress: Progress) -> None:
    maven, log = _program("mvn", "Maven", "maven"), folder.with_suffix(".log")
    options = [
        "--batch-mode",
        "--strict-checksums",
        "--update-snapshots",  # or Maven would remember a 404 for a day
        f"-Dmaven.wagon.rto={STALL_SECONDS}000",  # up to Maven 3.8; both default to half an hour
        f"-Daether.connector.requestTimeout={STALL_SECONDS}000",
    ]
    goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=."]
    with (
        replacing(folder) as draft,
        progress.task("Fetching Neo4j (140 MB, once)"),
        log.open("wb") as output,
    ):
        draft.mkdir()
        shutil.copyfile(POM, draft / "pom.xml")
        if subprocess.run([maven, *options, *goal], cwd=draft, stdout=output, stderr=output).returncode:
            raise KeeError(
                f"Maven could not fetch Neo4j. Check the network and the disk, and try again. See {log}."
            )


def _program(name: str, title: str, package: str) -> str:
    path = shutil.which(name)
    if not path:
        raise KeeError(
            f"`kee neo4j start` needs {title}, and `{name}` is not on the PATH. "
            f"Install it (on Debian: apt install {package}), or use kee's docker-compose.yml."
        )
    return path
