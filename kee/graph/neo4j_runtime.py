"""Java, and Neo4j's own jars from Maven, fetched once into the user's cache."""

import re
import shutil
import subprocess
from pathlib import Path

from platformdirs import user_cache_path

from kee.errors import KeeError
from kee.files import file_hash
from kee.progress import Progress
from kee.storage import locked, writing

POM = Path(__file__).with_suffix(".xml")
OLDEST_JAVA = 17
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
    draft, log = folder.with_suffix(".draft"), folder.with_suffix(".log")
    with locked(folder), writing(folder):
        if not folder.exists():
            maven = _program("mvn", "Maven", "maven")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            shutil.copy(POM, draft / "pom.xml")
            goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=."]
            with progress.task("Fetching Neo4j (140 MB, once)"), log.open("wb") as output:
                fetched = subprocess.run(
                    [maven, "--batch-mode", "--strict-checksums", *goal],
                    cwd=draft,
                    stdout=output,
                    stderr=output,
                )
            if fetched.returncode:
                raise KeeError(f"Maven could not fetch Neo4j. Check the network, and see {log}.")
            draft.rename(folder)
    return folder


def _program(name: str, title: str, package: str) -> str:
    path = shutil.which(name)
    if not path:
        raise KeeError(
            f"`kee neo4j start` needs {title}, and `{name}` is not on the PATH. "
            f"Install it (on Debian: apt install {package}), or use kee's docker-compose.yml."
        )
    return path
