"""An inbox and an export place on a real S3 server."""

import hashlib
import json

import fsspec

from servers import s3_server
from shop import SECOND, until


def test_packages_come_from_an_object_store_and_exports_go_to_one(shop, tmp_path, monkeypatch):
    shop.configure(inbox_settle="0.3s")
    with s3_server(tmp_path) as environment:
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        store = fsspec.filesystem("s3", use_listings_cache=False)
        until(lambda: store.makedirs("retail", exist_ok=True) is None)
        assert "No whole package" in shop.cli("run", "--inbox", "s3://retail/in", code=1)
        assert "cannot be reached" in shop.cli("run", "--inbox", "s3://nobucket/in", code=1)
        until(lambda: store.put_file(shop.package(2, SECOND), "retail/in/night.zip") or True)
        shop.cli("run", "--inbox", "s3://retail/in/")
        assert shop.sales == 1335
        shop.cli("export", "s3://retail/out")
        runs = json.loads(store.cat("retail/out/manifest.json"))["runs"]
        assert len(runs) > 4
        assert [hashlib.sha256(store.cat(f"retail/out/{run['file']}")).hexdigest() for run in runs] == [
            run["sha256"] for run in runs
        ]
