"""The README's picture: ``python examples/typeset_picture.py docs/typeset.png``.

It needs TeX, poppler's pdftoppm, and Pillow, which comes with the ``plot`` extra.
"""

import subprocess
import sys
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from exactprob import *

e = Channel({0: "3/5|H> + 2/5|T>", 1: "1/2|H> + 1/2|T>"})
coins = Channel({0: "p|H> + (1-p)|T>", 1: "1/2|H> + 1/2|T>"})

report = Report()
report.add(compare(["5|H> + 5|T>", "9|H> + 1|T>", "8|H> + 2|T>"], e))
report.add(ml("9|H> + 1|T>", e), name=r"\mathit{ml}(\psi, e)", form="both")
report.add(ml("9|H> + 1|T>", coins), name=r"\mathit{ml}(\psi, \mathit{coins})")

with tempfile.TemporaryDirectory() as folder:
    pdf = report.save(Path(folder, "picture.pdf"))
    command = ["pdftoppm", "-r", "130", "-gray", "-singlefile", "-png", pdf]
    page = Image.open(BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
top = page.convert("L").crop((0, 0, page.width, page.height * 3 // 4))  # above the page number
picture = ImageOps.expand(top.crop(ImageOps.invert(top).getbbox()), border=20, fill=255)
picture.quantize(16).save(sys.argv[1] if sys.argv[1:] else "typeset.png", optimize=True)
