"""The map page on a 20,000 px scene: its first view, and its tiles.

    python benchmarks/page.py SCRATCH

It needs Chromium on PATH.
"""

import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from made_inputs import mirrored, repeated
from playwright.sync_api import sync_playwright

from askearth.api.demo import AERIAL


def main(scratch):
    scene = repeated(Path(scratch) / "large.tif", mirrored(AERIAL), 20_000, 0.5)
    command = [sys.executable, "-m", "askearth", "serve", scene, "--port", "0", "--no-browser"]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(300_000)
        start = time.perf_counter()
        server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        try:
            address = re.search(r"http\S+\d", server.stdout.readline())[0]
            page.goto(address)
            for label, layer in (("first view", "image"), ("land cover", "classes")):
                page.wait_for_selector(f".layer-{layer} .leaflet-tile-loaded")
                print(f"{label}: {time.perf_counter() - start:.1f} s after the command")
            page.wait_for_timeout(2000)
            for layer in ("image", "classes"):
                name = page.locator(f".layer-{layer} img").first.get_attribute("src").split("/")[2]
                for zoom in (13, 15, 16, 17, 18):
                    times = []
                    for x, y in ((-1, -1), (0, -1), (-1, 0), (0, 0)):
                        middle, start = 2 ** (zoom - 1), time.perf_counter()
                        page.request.get(f"{address}/tiles/{name}/{zoom}/{middle + x}/{middle + y}")
                        times.append(1000 * (time.perf_counter() - start))
                    print(f"{layer} tile at zoom {zoom}: {statistics.median(times):.0f} ms")
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
