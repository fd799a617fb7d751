"""Turns puzzles into SAT, solves them, decodes the model and proves the answer.

>>> import puzzlesat
>>> city = puzzlesat.read("1999\\n1119\\n9911")
>>> city.solve().cost
5
"""

from puzzlesat.comparison import compare
from puzzlesat.errors import Error, InputError, LimitError, MachineError, WrongAnswerError
from puzzlesat.puzzle import Cnf, Puzzle, Result, generate, load, read

__all__ = [
    "Cnf",
    "Error",
    "InputError",
    "LimitError",
    "MachineError",
    "Puzzle",
    "Result",
    "WrongAnswerError",
    "compare",
    "generate",
    "load",
    "read",
]
