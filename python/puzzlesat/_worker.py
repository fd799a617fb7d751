"""The process of one row of a comparison."""

import sys

from puzzlesat import _native

_native.work(sys.argv[-1])
