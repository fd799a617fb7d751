from utils import Exit


def get_valves():
    return [
        {'name': 'bend', 'connection_sets': [[0, 1], [2, 4]]},
        {'name': 'fork', 'connection_sets': [[0, 2, 3]]},
        {'name': 'cross', 'connection_sets': [[0, 4], [1, 3], [2, 5]]},
    ]


def get_pipes():
    return [
        [Exit(0, 2), Exit(1, 5), Exit(2, 0)],
        [Exit(0, 3), Exit(2, 2)],
        [Exit(1, 1), Exit(1, 2)],
        [Exit(1, 4), Exit(2, 5)],
    ]


def get_source_entrance():
    return Exit(0, 0)


def get_sprinklers():
    return [[Exit(1, 1), Exit(1, 2)], [Exit(2, 4)]]
