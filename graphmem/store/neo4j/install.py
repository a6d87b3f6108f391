"""What a local server needs: Java, and Neo4j Community in the user's cache. It is GPL, so never bundled."""

import os
import re
import shutil
import subprocess
from functools import partial
from pathlib import Path
from typing import NamedTuple

from graphmem.language.downloads import DownloadError, cached, run_client, unpack
from graphmem.model.errors import StoreError


class Release(NamedTuple):
    """A version of Neo4j, and how it differs from the others."""

    version: str
    java: int
    main_class: str
    sha256: str
    """Of the tarball, as the official Docker image of that version pins it."""
    settings: tuple[str, ...] = ()


RELEASES = {
    release.version: release
    for release in (
        Release(
            "5.26.30",
            java=17,
            main_class="org.neo4j.server.CommunityEntryPoint",
            sha256="f22934e3f7c1ddae743d91243f38aa492f007471c6a2bdbdc882fe2b3e1e4bdd",
            # Stopping waits ten idle seconds otherwise.
            settings=("internal.dbms.bolt.netty_server_shutdown_quiet_period=0",),
        ),
        Release(
            "2026.08.1",
            java=21,
            main_class="org.neo4j.server.Neo4jCommunity",
            sha256="6e4bb155a4bd02a8a7a7e83a56aca70df1cd5d90ff4dd94b540f20f49f000084",
            settings=(
                "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration=0s",
                # As in the configuration that Neo4j ships.
                "db.query.default_language=CYPHER_25",
                # It broadcasts on the local network otherwise.
                "dbms.fleet_manager.enabled=false",
                "server.fleet_discovery.enabled=false",
            ),
        ),
    )
}

_TARBALL = "https://dist.neo4j.org/neo4j-community-{version}-unix.tar.gz"
_POM = """\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>graphmem</groupId><artifactId>neo4j-server</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{version}</version>
    </dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId><version>5.24.0</version>
    </dependency>
  </dependencies>
</project>
"""


def find_java(release: Release) -> str:
    """The `java` of $JAVA_HOME, else the one on PATH, if it is recent enough for the release."""
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=Path(home, "bin") if home else None)
    needs = f"Neo4j {release.version} needs Java {release.java} or later"
    cure = "Install it, and put it on PATH or name it in $JAVA_HOME."
    if java is None:
        raise StoreError(f"{needs}, and there is none {f'in {home}' if home else 'on PATH'}. {cure}")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, errors="replace").stderr
    major = re.search(r'version "(?:1\.)?(\d+)', banner)
    if major is None:
        raise StoreError(f"{needs}, and {java} does not run ({banner.strip()}). {cure}")
    if int(major[1]) < release.java:
        raise StoreError(f"{needs}, and {java} is Java {major[1]}. {cure}")
    return java


def install(release: Release) -> Path:
    """The folder that has the release's `lib`, downloaded if need be."""
    sources = {"Neo4j's release": partial(_from_tarball, release), "Maven": partial(_from_maven, release)}
    try:
        return cached(
            f"neo4j-{release.version}", sources, is_whole=lambda folder: any(folder.glob("lib/*.jar"))
        )
    except DownloadError as error:
        raise StoreError(
            f"Neo4j {release.version} cannot be downloaded ({error}). "
            "Connect to the network once, or run Neo4j another way and give graphmem its URI."
        ) from error


def _from_tarball(release: Release, folder: Path) -> Path:
    url = _TARBALL.format(version=release.version)
    return unpack(url, release.sha256, folder) / f"neo4j-community-{release.version}"


def _from_maven(release: Release, folder: Path) -> Path:
    maven = shutil.which("mvn")
    if maven is None:
        raise OSError("no mvn on PATH")
    (folder / "pom.xml").write_text(_POM.format(version=release.version))
    goal = ["dependency:copy-dependencies", "-DoutputDirectory=server/lib", "-DincludeScope=runtime"]
    run_client([maven, "--quiet", "--batch-mode", *goal], folder)
    return folder / "server"
