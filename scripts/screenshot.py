"""Takes the screenshot of the demo that the README shows.

uv run python scripts/screenshot.py
"""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from newshive import Newshive, demo
from newshive.web.listener import listen
from newshive.web.server import serving

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        with Newshive(db := Path(folder, "demo.db")) as news:
            demo.load(news)
        listener = listen(port=0)
        with serving(db, listener):
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
            page = browser.new_page(viewport={"width": 1280, "height": 960}, timezone_id="UTC")
            page.goto(listener.url)
            page.evaluate("document.fonts.ready")
            shot = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    smaller = shot.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    smaller.save(Path(__file__).parent.parent / "docs" / "images" / "dashboard.png", optimize=True)


if __name__ == "__main__":
    main()
