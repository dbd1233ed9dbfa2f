"""Long runs: on a real Dask cluster, resumed, and from a URL."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import rasterio
import shapely
from distributed import Client
from made import cleared, forest_with_fields, metres, on_map, photo, polygon_file, read, write

import askearth
from askearth.cache import cache_folder
from askearth.errors import ConfigError
from askearth.models import dense

COUNT = "How many buildings are there?"


@pytest.fixture(autouse=True)
def _small_tiles(monkeypatch):
    monkeypatch.setattr(dense, "TILE_PX", 256)


def mirrored(side):
    return np.pad(photo(512), [(0, 0), (0, side - 512), (0, side - 512)], "symmetric")


@pytest.fixture
def image(tmp_path):
    return write(tmp_path / "image.tif", mirrored(1200))


@pytest.fixture
def pair(tmp_path):
    before = forest_with_fields(size=1024)
    after = cleared(before, (230, 230, 60, 300), (600, 500, 30, 30))
    return [
        write(tmp_path / name, date, metres(30))
        for name, date in (("a.tif", before), ("b.tif", after))
    ]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A scheduler on loopback, and a way to have two living workers."""
    folder = tmp_path_factory.mktemp("dask")
    file, processes = folder / "scheduler.json", []

    def start(*arguments):
        local = [
            "--host=127.0.0.1",
            f"--scheduler-file={file}",
            "--no-dashboard",
            "--dashboard-address=127.0.0.1:0",
        ]
        processes.append(
            subprocess.Popen([sys.executable, "-m", "dask", *arguments, *local], cwd=folder)
        )

    def two_workers():
        for _ in range(3 - sum(process.poll() is None for process in processes)):
            start("worker", "--nthreads=1", "--no-nanny")
        client.wait_for_workers(2, timeout=120)
        return client.scheduler.address, [p for p in processes[1:] if p.poll() is None]

    try:
        start("scheduler", "--port=0")
        with Client(scheduler_file=str(file), timeout=120, set_as_default=False) as client:
            yield two_workers
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def passes(monkeypatch):
    """Each tile that this process runs through a network."""
    seen, predict = [], dense.predict
    monkeypatch.setattr(dense, "predict", lambda *given: seen.append(1) or predict(*given))
    return seen


def stop_at(tile):
    def listen(activity, done, total):
        if activity in ("Mapping", "Comparing") and done == tile:
            raise KeyboardInterrupt

    return askearth.on_progress(listen)


def test_a_cluster_gives_the_local_result(run, cluster, image, pair, passes, tmp_path, monkeypatch):
    questions = [COUNT, "How many roads are there?", "What kind of place is this?"]
    monkeypatch.chdir(tmp_path)
    commands = [
        ("segment", "image.tif", write(tmp_path / "other.tif", photo()), "-o", "map", "--json"),
        ("ask", image, *questions, "--json"),
        ("change", *pair, "-o", "loss", "--json"),
    ]
    maps = [tmp_path / "map/image/landcover.tif", tmp_path / "loss/change.tif"]
    local = [json.loads(run(*command).out) for command in commands], list(map(read, maps))
    passes.clear()
    address, _ = cluster()
    assert [json.loads(run(*c, "--scheduler", address).out) for c in commands] == local[0]
    assert all(map(np.array_equal, map(read, maps), local[1]))
    assert local[0][2]["patches"] == 2
    assert not passes


def test_a_worker_may_die(cluster, image, passes):
    expected = askearth.segment(image).read()
    passes.clear()
    address, workers = cluster()

    def listen(activity, done, total):
        if activity == "Mapping" and done == 1:
            workers[0].kill()
            workers[0].wait()

    with askearth.on_progress(listen):
        assert np.array_equal(askearth.segment(image, scheduler=address).read(), expected)
    assert workers[0].poll() is not None
    assert not passes


def test_a_run_on_a_cluster_resumes_locally(cluster, image, passes):
    with stop_at(15), pytest.raises(KeyboardInterrupt):
        askearth.segment(image, scheduler=cluster()[0])
    resumed = askearth.segment(image).read()
    assert len(passes) <= 15
    assert np.array_equal(resumed, askearth.segment(image).read())


def test_a_scheduler_that_is_no_address_is_named(image):
    with pytest.raises(ConfigError, match="No Dask scheduler"):
        askearth.segment(image, scheduler="nonsense://127.0.0.1")


def test_an_interrupted_run_resumes(image, pair, passes, tmp_path):
    """Of a map's finished tiles, only the row that fades into the next is seen again."""
    for work, stop, most in (
        (lambda: askearth.segment(image, tmp_path / "map"), 20, 10),
        (lambda: askearth.change(*pair, tmp_path / "loss"), 12, 4),
    ):
        with stop_at(stop), pytest.raises(KeyboardInterrupt):
            work()
        passes.clear()
        resumed = work()
        assert len(passes) == most
        assert not list(cache_folder("unfinished").iterdir())
        values = resumed.read()
        assert resumed.summary == work().summary
        assert np.array_equal(values, resumed.read())


def test_tiles_of_a_changed_image_or_damaged_ones_are_not_resumed(image, passes):
    expected = askearth.ask(image, COUNT, "What kind of place is this?")
    with stop_at(20), pytest.raises(KeyboardInterrupt):
        askearth.Asker(image)
    next(cache_folder("unfinished").glob("*/256-256")).write_bytes(b"")
    assert askearth.ask(image, COUNT, "What kind of place is this?") == expected
    with stop_at(20), pytest.raises(KeyboardInterrupt):
        askearth.segment(image)
    os.utime(image, (0, time.time() + 5))
    passes.clear()
    askearth.segment(image)
    assert len(passes) == 25


@contextmanager
def serving(folder):
    """Files by range, to those who give the key. Yields their address and the ranges sent."""
    sent = []

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            name, _, query = self.path[1:].partition("?")
            if query != "key=secret" or not (folder / name).is_file():
                return self.send_error(404)
            content = (folder / name).read_bytes()
            span = re.match(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
            part = content[int(span[1]) : int(span[2]) + 1] if span else content
            self.send_response(206 if span else 200)
            self.send_header("Accept-Ranges", "bytes")
            self.send_header("Content-Length", str(len(part)))
            if span:
                last = int(span[1]) + len(part) - 1
                self.send_header("Content-Range", f"bytes {span[1]}-{last}/{len(content)}")
            self.end_headers()
            if self.command == "GET":
                sent.append((int(span[1]) if span else 0, len(part)))
                self.wfile.write(part)

        do_GET = do_HEAD = answer  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", sent
        server.shutdown()


def command(*arguments):
    """In another process, since GDAL can hold Python's lock while it waits for the server."""
    return subprocess.run(
        [sys.executable, "-m", "askearth", *map(str, arguments)],
        capture_output=True,
        text=True,
        timeout=200,
    )


def far_corner_sent(cog, sent):
    """How far right or down, in pixels, the blocks reach that were sent whole."""
    arrived = np.zeros(cog.stat().st_size, bool)
    for start, length in sent:
        arrived[start : start + length] = True
    reach = 0
    with rasterio.open(cog) as dataset:
        for (row, column), window in dataset.block_windows(1):
            start = int(dataset.get_tag_item(f"BLOCK_OFFSET_{column}_{row}", "TIFF", bidx=1))
            if arrived[start : start + dataset.block_size(1, row, column)].all():
                reach = max(reach, *(part.stop for part in window.toslices()))
    return reach


def test_a_url_is_read_by_range_and_its_key_stays_secret(tmp_path):
    cog = write(tmp_path / "cog.tif", mirrored(5120), driver="COG", compress="jpeg", blocksize=256)
    plot = polygon_file(
        tmp_path / "plot.geojson", {"plot": on_map(shapely.box(760, 760, 860, 860))}
    )
    with serving(tmp_path) as (address, sent):
        url = f"{address}/cog.tif?key=secret"
        mapped = command("segment", url, "--within", plot, "-o", tmp_path / "out", "--json")
        # The plot lies in the tile that ends at 2,048 px, and its context in the next block.
        assert far_corner_sent(cog, sent) == 2048 + 256
        sent.clear()
        asked = command("ask", url, COUNT, "--within", plot, "-o", tmp_path / "out", "--json")
        assert far_corner_sent(cog, sent) == 3072 + 256
        missing = command("segment", url.replace("cog", "none"), "-o", tmp_path / "none")
    local = command("segment", cog, "--within", plot, "-o", tmp_path / "local", "--json")
    assert json.loads(mapped.stdout)["classes"] == json.loads(local.stdout)["classes"]
    assert json.loads(asked.stdout)[0]["value"] > 0
    assert missing.returncode == 2
    written = [path.read_bytes() for path in (tmp_path / "out").iterdir()]
    assert not any(b"secret" in content for content in written)
    assert not any("secret" in each.stdout + each.stderr for each in (mapped, asked, missing))


def test_ask_maps_far_ground_only_when_a_question_needs_it(tmp_path, passes, monkeypatch):
    monkeypatch.setattr("askearth.api.look.TYPICAL_PX", 512)
    image = write(tmp_path / "long.tif", np.tile(photo(512), 6))
    plot = polygon_file(tmp_path / "plot.geojson", {"plot": on_map(shapely.box(20, 20, 200, 200))})
    whole = askearth.Asker(askearth.segment(image), within=plot)
    passes.clear()
    near = askearth.Asker(image, within=plot)
    for question in (COUNT, "What share is green?", "How many buildings are near a road?"):
        assert near.ask(question).value == pytest.approx(whole.ask(question).value)
    assert len(passes) == 8
    for question in ("How many roads are there?", "How far are the buildings from water?"):
        assert near.ask(question).value == whole.ask(question).value
    assert len(passes) == 8 + 24
