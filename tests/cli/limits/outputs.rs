//! Writing loses nothing: no input, no other file, no log.

use std::os::unix::fs::symlink;

use crate::run::{Desk, MAP};

#[test]
fn an_output_that_is_an_input_is_refused_by_any_path() {
    let desk = Desk::new();
    symlink("map.txt", desk.path("soft.svg")).unwrap();
    std::fs::hard_link(desk.path("map.txt"), desk.path("hard.svg")).unwrap();
    for command in
        ["export {} -o", "solve {} --svg", "show {} --svg", "compare dials.json {} --plot"]
    {
        let by_name =
            ["map.txt", "tmp/../map.txt", "soft.svg", "hard.svg", "/dev/fd/3 3>> map.txt"]
                .map(|output| ("map.txt", output));
        for (input, output) in by_name.into_iter().chain([("-", "hard.svg < map.txt")]) {
            let script = format!("puzzlesat {} {output}", command.replace("{}", input));
            assert_eq!(desk.shell(&script).exits(2).says("is the same file as").out, "");
        }
    }
    for command in ["export map.txt", "solve - < map.txt", "compare map.txt --csv"] {
        desk.shell(&format!("puzzlesat {command} >> map.txt")).exits(2).says("standard output");
    }
    assert_eq!(desk.read("map.txt"), MAP);
    desk.assert_tidy();
}

#[test]
fn a_proof_does_not_replace_its_puzzle() {
    let desk = Desk::new();
    desk.write("refutation.cnf", MAP);
    desk.run("solve refutation.cnf --proof .").exits(2).says("is in the way of the certificate");
    assert_eq!(desk.read("refutation.cnf"), MAP);
}

#[test]
fn a_picture_replaces_only_a_picture() {
    let desk = Desk::new();
    symlink("map.txt", desk.path("link.svg")).unwrap();
    desk.shell("puzzlesat compare --plot *.txt").exits(2).says("map.txt exists and is not an SVG");
    for command in ["solve dials.json --svg", "show dials.json --svg", "compare dials.json --plot"]
    {
        desk.run(&format!("{command} map.txt")).exits(2);
        desk.run(&format!("{command} link.svg")).exits(2);
        // From the second command on, this is a picture, though its name does not say so.
        desk.run(&format!("{command} picture")).exits(0);
    }
    assert_eq!(desk.read("map.txt"), MAP);
}

#[test]
fn a_picture_is_not_written_under_the_name_of_another_format() {
    let desk = Desk::new();
    for command in ["solve map.txt --svg", "show map.txt --svg", "compare map.txt --plot"] {
        for (name, message) in [("a.gif", "not GIF; name it a.svg"), ("a.Png", "not PNG")] {
            assert_eq!(desk.run(&format!("{command} {name}")).exits(2).says(message).out, "");
            assert!(!desk.path(name).exists());
        }
    }
}

#[test]
fn descriptors_and_pipes_are_written_to_in_place() {
    let desk = Desk::new();
    let puzzle = desk.run("generate dials").out;
    symlink("/dev/stdout", desk.path("link")).unwrap();
    for output in ["/dev/stdout >> log", "/dev/fd/5 5>> log", "/dev/stderr 2>> log", "link >> log"]
    {
        desk.write("log", "before\n");
        desk.shell(&format!("puzzlesat generate dials -o {output}")).exits(0);
        assert_eq!(desk.read("log"), format!("before\n{puzzle}"), "{output}");
    }
    desk.shell("{ echo before; puzzlesat generate dials -o /dev/stdout; echo after; } > log");
    assert_eq!(desk.read("log"), format!("before\n{puzzle}after\n"));
    desk.shell("puzzlesat show map.txt --svg /dev/stdout >> log").exits(0);
    assert!(desk.read("log").contains("after\n<svg"));

    let script = "mkfifo pipe; puzzlesat generate dials -o pipe & cat pipe; test -p pipe";
    assert_eq!(desk.shell(script).exits(0).out, puzzle);
}

#[test]
fn a_failed_write_leaves_the_old_file_whole() {
    let desk = Desk::new();
    desk.run("generate crucible --size 30x30 -o big").exits(0);
    for (command, file) in
        [("export big -o", "f.cnf"), ("export big -o", "f.cnf.gz"), ("show big --svg", "f.svg")]
    {
        desk.write(file, "precious");
        desk.shell(&format!("ulimit -f 1; puzzlesat {command} {file}"))
            .exits(5)
            .says("cannot write");
        assert_eq!(desk.read(file), "precious");
    }
    desk.run("export walled.txt -o f.cnf").exits(2);
    desk.run("export big --encoding textbook --bound 3000 --timeout 0.05 -o f.cnf").exits(3);
    assert_eq!(desk.read("f.cnf"), "precious");
    desk.run("export map.txt -o nowhere/f.cnf").exits(5);
    desk.assert_tidy();
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_the_machines_fault() {
    let desk = Desk::new();
    for command in ["solve map.txt", "export map.txt", "enumerate dials.json", "generate dials"] {
        desk.shell(&format!("puzzlesat {command} > /dev/full")).exits(5).says("cannot write");
    }
}

#[test]
fn an_output_link_stays_a_link() {
    let desk = Desk::new();
    desk.write("target", "old");
    std::os::unix::fs::symlink("target", desk.path("link")).unwrap();
    desk.run("export map.txt -o link").exits(0);
    assert!(desk.path("link").is_symlink() && desk.read("target").starts_with("c puzzlesat"));
}
