"""Episodes that are given rather than sampled: typed paths and CSV files."""

from core.experience.paths import parse_paths
from core.experience.reading import read_experience
from core.experience.transitions import Experience
from core.experience.writing import write_experience

__all__ = ["Experience", "parse_paths", "read_experience", "write_experience"]
