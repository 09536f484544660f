"""The manifests in `deploy/`, put to a real Kubernetes API server on loopback. No pod runs."""

import json
import secrets
import shutil
import socket
import ssl
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from http.client import HTTPSConnection
from pathlib import Path

import pytest
import yaml

from lambeer import PATIENCE_S, ROOT, Json, tool, wait_until

COLLECTIONS = {
    "Job": "jobs",
    "NetworkPolicy": "networkpolicies",
    "Pod": "pods",
    "Service": "services",
}
JOB = (ROOT / "deploy/loadtest-job.yaml").read_text()


class Cluster:
    """An API server and its etcd, with a namespace `load` that holds pods to the `restricted` standard."""

    def __init__(self, cleanup: ExitStack, folder: Path) -> None:
        def start(program: str, *arguments: str) -> None:
            log = cleanup.enter_context((folder / f"{program}.log").open("w"))
            process = subprocess.Popen([tool(program), *arguments], cwd=folder, stdout=log, stderr=log)
            cleanup.enter_context(process)
            cleanup.callback(process.kill)

        with ExitStack() as held:
            listeners = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
            self._port, clients, peers = (listener.getsockname()[1] for listener in listeners)
        self._token = secrets.token_hex()
        self._certificate = folder / "certificates/apiserver.crt"
        (folder / "tokens.csv").write_text(f"{self._token},admin,admin,system:masters\n")
        key = ["ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", "accounts.key"]
        subprocess.run([tool("openssl"), *key], cwd=folder, check=True)
        start(
            "etcd",
            f"--listen-client-urls=http://127.0.0.1:{clients}",
            f"--advertise-client-urls=http://127.0.0.1:{clients}",
            f"--listen-peer-urls=http://127.0.0.1:{peers}",
            f"--initial-advertise-peer-urls=http://127.0.0.1:{peers}",
            f"--initial-cluster=default=http://127.0.0.1:{peers}",
            "--unsafe-no-fsync",
        )
        start(
            "kube-apiserver",
            f"--etcd-servers=http://127.0.0.1:{clients}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--secure-port={self._port}",
            "--cert-dir=certificates",
            "--token-auth-file=tokens.csv",
            "--service-account-issuer=lambeer",
            "--service-account-key-file=accounts.key",
            "--service-account-signing-key-file=accounts.key",
            "--service-cluster-ip-range=10.0.0.0/24",
            # No controller runs to make the namespace's account.
            "--disable-admission-plugins=ServiceAccount",
        )
        wait_until(self._is_ready, f"the API server is ready; its log is in {folder}")
        labels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
        namespace = {"metadata": {"name": "load", "labels": labels}}
        assert self._request("POST", "/api/v1/namespaces", namespace)[0] == 201

    def _is_ready(self) -> bool:
        try:
            return self._request("GET", "/readyz")[0] == 200
        except OSError:
            return False

    def _request(self, method: str, path: str, body: Json | None = None) -> tuple[int, str]:
        context = ssl.create_default_context(cafile=self._certificate)
        # The certificate that the server makes for itself lacks extensions that Python 3.13 insists on.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        connection = HTTPSConnection("127.0.0.1", self._port, context=context, timeout=PATIENCE_S)
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        connection.request(method, path, json.dumps(body) if body else None, headers)
        with connection.getresponse() as reply:
            text = reply.read().decode()
            return reply.status, reply.getheader("Warning", "") + (text if reply.status >= 400 else "")

    def complaints(self, manifest: str) -> str:
        """Every error and warning about a manifest, as `kubectl apply --dry-run=server` would give them."""
        found = ""
        for thing in yaml.safe_load_all(manifest):
            group = f"/{'apis' if '/' in thing['apiVersion'] else 'api'}/{thing['apiVersion']}"
            path = f"{group}/namespaces/load/{COLLECTIONS[thing['kind']]}?dryRun=All&fieldValidation=Strict"
            status, complaint = self._request("POST", path, thing)
            assert status == 201 or complaint
            found += complaint
        return found


@pytest.fixture(scope="module")
def cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Cluster]:
    for program in ("kube-apiserver", "etcd"):
        if not (shutil.which(program) or shutil.which(program, path=ROOT / ".ci/.tools/usr/bin")):
            pytest.skip(f"{program} is missing; .ci/run installs it if micromamba is there")
    with ExitStack() as cleanup:
        yield Cluster(cleanup, tmp_path_factory.mktemp("cluster"))


@pytest.mark.parametrize("file", ["loadtest-job.yaml", "loadtest-server.yaml", "agones-restore.yaml"])
def test_the_manifest_is_accepted_without_a_warning(cluster: Cluster, file: str) -> None:
    assert cluster.complaints((ROOT / "deploy" / file).read_text()) == ""


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("parallelism:", "paralelism:", "unknown field"),
        ("completionMode: Indexed", "completionMode: NonIndexed", "requires indexed completion mode"),
        ("mountPath: /secret", "mountPath: ''", "mountPath: Required value"),
        ("runAsNonRoot: true", "runAsNonRoot: false", "would violate PodSecurity"),
    ],
)
def test_a_broken_job_is_not(cluster: Cluster, right: str, wrong: str, complaint: str) -> None:
    assert complaint in cluster.complaints(JOB.replace(right, wrong))
