"""The small data sets that the chapters work by hand, and toy shapes to draw on."""

from mlcore.datasets.shapes import make_blobs, make_moons, make_rings, make_spirals, make_swiss_roll
from mlcore.datasets.watermelon import CHINESE_NAMES, load_watermelon

__all__ = ["load_watermelon", "CHINESE_NAMES"]
__all__ += ["make_blobs", "make_moons", "make_rings", "make_spirals", "make_swiss_roll"]
