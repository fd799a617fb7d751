"""Two ways to the far end, which cross at junction 2. Only one passes both sprinklers."""
import utils
from utils import Exit


def get_junctions():
    end = {'connection_lists': [[]]}
    switch = {'connection_lists': [[1], [-1], []]}
    overpass = {'connection_lists': [[2], [2], [2], [2]], 'max_spin': 1}
    return [end, switch, overpass, dict(switch), dict(switch), dict(end)]


def get_edges():
    return utils.create_edge_hash([
        [Exit(0, 0), Exit(1, 0)],
        [Exit(1, 1), Exit(2, 0)],
        [Exit(1, 2), Exit(2, 3)],
        [Exit(2, 1), Exit(3, 0)],
        [Exit(2, 2), Exit(4, 0)],
        [Exit(3, 1), Exit(4, 1)],
        [Exit(4, 2), Exit(5, 0)],
    ])


def get_source():
    return Exit(0, 0)


def get_sprinklers():
    return [[Exit(3, 1), Exit(4, 1)], [Exit(4, 2), Exit(5, 0)]]
