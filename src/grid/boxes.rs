//! The box-drawing characters. A set of arms is a number: up 1, right 2, down 4 and left 8.

/// The light character of each set of arms.
pub(crate) const LIGHT_BOXES: [char; 16] =
    [' ', '╵', '╶', '└', '╷', '│', '┌', '├', '╴', '┘', '─', '┴', '┐', '┤', '┬', '┼'];

/// The heavy character of each set of arms.
pub(crate) const HEAVY_BOXES: [char; 16] =
    [' ', '╹', '╺', '┗', '╻', '┃', '┏', '┣', '╸', '┛', '━', '┻', '┓', '┫', '┳', '╋'];

/// The arms of a light, heavy or rounded character. It has at least one.
pub(crate) fn box_arms(mark: char) -> Option<u8> {
    let square = match mark {
        '╰' => '└',
        '╭' => '┌',
        '╯' => '┘',
        '╮' => '┐',
        _ => mark,
    };
    (1..16)
        .find(|&arms| [LIGHT_BOXES[arms], HEAVY_BOXES[arms]].contains(&square))
        .map(|arms| arms as u8)
}
