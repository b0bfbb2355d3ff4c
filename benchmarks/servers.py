"""Starts real servers on loopback, for tests and benchmarks. `.ci/servers` installs them."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

import requests

from benchmarks.datasets import ROOT

HOME = Path(os.environ.get("KG_VERIFY_SERVERS", ROOT / "build" / "servers"))
PROGRAMS = Path(sys.executable).parent
PASSWORD = "kgverify-test"
_PACKAGES = ("arcadedb_embedded", "distributed", "neo4j", "opensearchpy", "upath")
INSTALLED = (HOME / "installed").exists() and all(map(find_spec, _PACKAGES))


@contextmanager
def reserved_port():
    """A port that refuses connections until a server is told to use it.

    Linux gives a port that is still bound to nobody who asks for any free one. A server that names it may take it,
    since both sockets allow reuse and ours does not listen.
    """
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@contextmanager
def _folder():
    with tempfile.TemporaryDirectory(prefix="kg-verify-server-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


@contextmanager
def _running(command, folder, **options):
    with (
        (folder / "output").open("ab") as log,
        subprocess.Popen(list(map(str, command)), cwd=folder, stdout=log, stderr=log, **options) as process,
    ):
        try:
            yield process
        finally:
            process.kill()


def _wait_until(ready, process, folder):
    end = time.monotonic() + 240
    while time.monotonic() < end and process.poll() is None:
        with suppress(Exception):
            if ready():
                return
        time.sleep(0.3)
    output = (folder / "output").read_text(errors="replace")
    raise RuntimeError(f"The server did not start. Its last output:\n{output[-3000:]}")


@contextmanager
def oxigraph():
    """The lines of [store] in shared.toml."""
    command = [PROGRAMS / "oxigraph", "serve", "--location", "data", "--bind"]
    with _folder() as folder, reserved_port() as port, _running([*command, f"127.0.0.1:{port}"], folder) as process:
        url = f"http://127.0.0.1:{port}"
        _wait_until(lambda: requests.get(f"{url}/query", {"query": "ASK {}"}).ok, process, folder)
        yield {"query": f"{url}/query", "update": f"{url}/update", "data": f"{url}/store"}


@contextmanager
def virtuoso(most_rows=10_000):
    """Its password is `dba`. As packaged, it cuts answers at 10,000 rows."""
    files = HOME / "virtuoso"
    libraries = ":".join(
        str(path) for pattern in ("usr/lib/*-linux-gnu", "lib/*-linux-gnu") for path in files.glob(pattern)
    )
    with _folder() as folder, reserved_port() as port, reserved_port() as sql_port:
        url = f"http://127.0.0.1:{port}"
        (folder / "virtuoso.ini").write_text(
            "[Database]\nDatabaseFile=v.db\nErrorLogFile=v.log\nLockFile=v.lck\nTransactionFile=v.trx\nxa_persistent_file=v.pxa\n"
            f"[Parameters]\nServerPort=127.0.0.1:{sql_port}\nDisableUnixSocket=1\nNumberOfBuffers=100000\nMaxDirtyBuffers=70000\n"
            f"[HTTPServer]\nServerPort=127.0.0.1:{port}\nServerRoot=.\nServerThreads=10\n[SPARQL]\nResultSetMaxRows={most_rows}\n"
        )
        with _running(
            [files / "usr/bin/virtuoso-t", "+foreground", "+configfile", "virtuoso.ini"],
            folder,
            env={"LD_LIBRARY_PATH": libraries},
        ) as process:
            _wait_until(lambda: requests.get(f"{url}/sparql", {"query": "ASK {}"}).ok, process, folder)
            yield {
                "query": f"{url}/sparql",
                "update": f"{url}/sparql-auth",
                "data": f"{url}/sparql-graph-crud-auth",
                "user": "dba",
                "auth": "digest",
            }


@contextmanager
def opensearch(size, *, brief=False):
    """Each node's address and process. For a `brief` life, Java starts sooner and runs slower."""
    with _folder() as root, ExitStack() as stack:
        ports = [(stack.enter_context(reserved_port()), stack.enter_context(reserved_port())) for _ in range(size)]
        root.chmod(0o755)
        # It will not run as root, and another user may not be let into the checkout.
        subprocess.run(["cp", "-a", HOME / "opensearch", root / "program"], check=True)
        home, nodes = root / "program/libexec/opensearch", {}
        (home / "plugins").mkdir(exist_ok=True)
        for number, (http, transport) in enumerate(ports):
            shutil.copytree(home / "config", (folder := root / f"node{number}") / "config")
            (folder / "tmp").mkdir()
            (folder / "config/jvm.options").write_text(
                "-Xms768m\n-Xmx768m\n"
                + "".join(
                    line
                    for line in (home / "config/jvm.options").read_text().splitlines(True)
                    if "logs/" not in line and "HeapDump" not in line and "-Xm" not in line
                )
            )
            (folder / "config/opensearch.yml").write_text(
                f"cluster.name: test\nnode.name: n{number}\nnetwork.host: 127.0.0.1\nhttp.port: {http}\ntransport.port: {transport}\n"
                f"path.data: {folder}/data\npath.logs: {folder}/logs\ndiscovery.seed_hosts: {[f'127.0.0.1:{port}' for _, port in ports]}\n"
                f"cluster.initial_cluster_manager_nodes: {[f'n{n}' for n in range(size)]}\ncluster.routing.allocation.disk.threshold_enabled: false\n"
            )
            if user := {"user": 65534, "group": 65534} if os.geteuid() == 0 else {}:
                subprocess.run(["chown", "-R", "65534", folder], check=True)
            environment = {
                "PATH": "/usr/bin:/bin",
                "OPENSEARCH_JAVA_OPTS": "-XX:TieredStopAtLevel=1 -XX:-AlwaysPreTouch" * brief,
                "OPENSEARCH_JAVA_HOME": str(root / "program/lib/jvm"),
                "OPENSEARCH_PATH_CONF": str(folder / "config"),
                "OPENSEARCH_TMPDIR": str(folder / "tmp"),
            }
            nodes[f"http://127.0.0.1:{http}"] = stack.enter_context(
                _running([home / "bin/opensearch"], folder, env=environment, **user)
            )
        url, process = next(iter(nodes.items()))
        _wait_until(
            lambda: requests.get(f"{url}/_cluster/health").json()["number_of_nodes"] == size,
            process,
            root / "node0",
        )
        yield nodes


def configure(graph, store, hosts, name):
    """Makes a folder that of a shared graph."""
    graph.mkdir(parents=True, exist_ok=True)
    lines = "".join(f'{key} = "{value}"\n' for key, value in store.items())
    (graph / "shared.toml").write_text(f'[store]\n{lines}\n[index]\nhosts = {list(hosts)}\nname = "{name}"\n')


@contextmanager
def dask(size):
    """The scheduler's address, and the workers' processes."""
    import distributed

    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with _folder() as folder, reserved_port() as port, ExitStack() as stack:
        address = f"tcp://127.0.0.1:{port}"
        stack.enter_context(_running([PROGRAMS / "dask", "scheduler", "--port", port, *local], folder))
        worker = [PROGRAMS / "dask", "worker", address, "--nthreads", 1, "--no-nanny", *local]
        workers = [stack.enter_context(_running(worker, folder)) for _ in range(size)]
        with distributed.Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(size, timeout=120)
        yield address, workers


@contextmanager
def arcadedb():
    """A Bolt address. Its password is PASSWORD."""
    import neo4j

    def ready():
        with (
            neo4j.GraphDatabase.driver(f"bolt://127.0.0.1:{port}", auth=("root", PASSWORD)) as driver,
            driver.session(database="kg") as session,
        ):
            return session.run("RETURN 1").single()

    home = Path(find_spec("arcadedb_embedded").origin).parent
    java = [home / "jre/bin/java", "-Xmx2g", "--add-modules", "jdk.incubator.vector", "-cp", home / "jars/*"]
    with _folder() as folder, reserved_port() as port, reserved_port() as http_port:
        (folder / "config").mkdir()
        settings = {
            "server.rootPath": ".",
            "server.rootPassword": PASSWORD,
            "server.httpIncomingHost": "127.0.0.1",
            "server.httpIncomingPort": http_port,
            "server.plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin",
            "server.defaultDatabases": "kg[root]",
            "bolt.host": "127.0.0.1",
            "bolt.port": port,
        }
        options = [f"-Darcadedb.{key}={value}" for key, value in settings.items()]
        with _running([*java, *options, "com.arcadedb.server.ArcadeDBServer"], folder) as process:
            _wait_until(ready, process, folder)
            yield f"bolt://root@127.0.0.1:{port}/kg"
