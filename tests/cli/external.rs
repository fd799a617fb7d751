//! Solver programs: real ones, and scripts that misbehave.

use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use itertools::Itertools;

use crate::run::{Desk, KINDS};

const REAL: [&str; 6] = ["cadical {cnf}", "minisat", "picosat", "cryptominisat5", "clingo", "z3"];

fn with_script(desk: &Desk, script: &str, more: &str) -> String {
    desk.write("solver.sh", script);
    format!("solve dials.json --solver 'sh solver.sh {{cnf}}' {more}")
}

#[test]
#[ignore = "needs cadical, minisat, picosat, cryptominisat5, clingo and z3"]
fn real_solvers_run_wherever_varisat_does() {
    let desk = Desk::new();
    for kind in KINDS {
        desk.generate(kind);
        let cost = desk.run(&format!("solve {kind} --json")).json()["cost"].clone();
        for solver in REAL {
            for encoding in ["tuned", "textbook"] {
                let result = desk
                    .run(&format!("solve {kind} --json --solver '{solver}' --encoding {encoding}"))
                    .exits(0)
                    .json();
                assert_eq!((&result["cost"], result["solver"].as_str()), (&cost, Some(solver)));
            }
        }
    }
    desk.run("generate valves --size 3x3 --seed 2 -o maze").exits(0);
    for solver in REAL {
        desk.run(&format!("solve walled.txt --solver '{solver}'")).exits(1);
        for job in ["dials.json", "maze", "maze --distinct flow"] {
            let count = |more: &str| {
                desk.run(&format!("count {job} --json {more}")).exits(0).json()["count"].clone()
            };
            assert_eq!(count(&format!("--solver '{solver}'")), count(""), "{job} on {solver}");
        }
    }
    desk.assert_tidy();
}

#[test]
#[ignore = "needs cadical, minisat, picosat, cryptominisat5, clingo and z3"]
fn what_real_solvers_print_is_decoded() {
    let desk = Desk::new();
    for kind in KINDS {
        desk.generate(kind);
        for (twin, status) in [("", 0), ("--twin", 1)] {
            desk.run(&format!("export {kind} {twin} -o f.cnf")).exits(0);
            for solver in [
                "cadical f.cnf >",
                "minisat f.cnf",
                "picosat f.cnf >",
                "cryptominisat5 f.cnf >",
                "cryptominisat5 --maxsol 3 f.cnf >",
                "clingo --mode=clasp f.cnf >",
                "z3 -dimacs f.cnf >",
            ] {
                desk.shell(&format!("rm -f f.out; {solver} f.out; puzzlesat decode f.cnf f.out"))
                    .exits(status);
            }
        }
    }
}

#[test]
#[ignore = "needs cadical, minisat, picosat, cryptominisat5, clingo, z3 and sat4j"]
fn real_solvers_report_their_effort() {
    let desk = Desk::new();
    desk.run("generate dials --unsolvable -o hard").exits(0);
    for solver in REAL.iter().chain(&["sat4j"]) {
        let line =
            format!("solve hard --encoding textbook --no-explanation --json --solver '{solver}'");
        let stats = &desk.run(&line).exits(1).json()["stats"];
        assert!(
            stats["conflicts"].as_u64() > Some(50) && stats["decisions"].as_u64() > Some(50),
            "{solver}: {stats}"
        );
    }
}

#[test]
#[ignore = "needs sat4j"]
fn sat4j_takes_a_projected_export() {
    let script = "puzzlesat export dials.json --projection ind -o f.cnf
        java -jar $(which sat4j) f.cnf | puzzlesat decode f.cnf -";
    Desk::new().shell(script).exits(0).prints("Solved");
}

#[test]
fn programs_are_called_and_read_as_their_sources_say() {
    let desk = Desk::new();
    let literals =
        crate::dimacs::model(&desk.run("export dials.json").out).unwrap().iter().join(" ");
    let stats = "echo 'c conflicts: 12'; echo 'c decisions: 34'";
    for (name, script, more) in [
        ("kissat", format!("[ $# = 1 ] && echo 's SATISFIABLE\nv {literals} 0'; exit 10"), ""),
        (
            "glucose",
            format!("[ $1 = -model ] && echo 's SATISFIABLE\nv {literals} 0'; exit 10"),
            "",
        ),
        ("glucose", format!("echo '{literals} 0' > $2; exit 10"), " {cnf} {out}"),
        ("clingo", format!("echo 'v {literals} 0\ns SATISFIABLE'; exit 30"), ""),
        ("z3", format!("echo 's SATISFIABLE\nv {literals} '"), ""),
        ("lister", format!("echo 's SATISFIABLE\nv {literals} 0\ns UNSATISFIABLE'; exit 20"), ""),
    ] {
        let install = format!("cp script {name}; chmod +x {name}");
        desk.write("script", format!("#!/bin/sh\n{stats}\n{script}"));
        desk.shell(&install).exits(0);
        let stats = &desk
            .run(&format!("solve dials.json --json --solver './{name}{more}'"))
            .exits(0)
            .json()["stats"];
        assert_eq!([&stats["conflicts"], &stats["decisions"]], [12, 34], "{name}");
    }
}

#[test]
#[ignore = "needs Python"]
fn the_memory_limit_holds_behind_a_wrapper() {
    let desk = Desk::new();
    let hog = "python3 -c 'import time; held = b\"x\" * (300 << 20); time.sleep(60)'; echo done";
    let result = desk.run(&with_script(&desk, hog, "--memory 100M --json")).exits(3).json();
    assert_eq!(result["cause"], "memory");
}

#[test]
#[cfg(feature = "cadical")]
fn linked_cadical_agrees_and_reports_its_effort() {
    let desk = Desk::new();
    for kind in KINDS {
        desk.generate(kind);
        let result = desk
            .run(&format!("solve {kind} --json --solver cadical --encoding textbook"))
            .exits(0)
            .json();
        assert_eq!(result["cost"], desk.run(&format!("solve {kind} --json")).json()["cost"]);
        assert!(result["stats"]["conflicts"].is_u64() && result["stats"]["decisions"].is_u64());
    }
    assert_eq!(desk.run("count dials.json --solver cadical --json").json()["count"], "8");
}

#[test]
fn a_missing_solver_is_the_machines_fault() {
    let desk = Desk::new();
    desk.run("solve map.txt --solver no-such-solver")
        .exits(5)
        .says("\"no-such-solver\" is not installed");
    desk.run("solve map.txt --solver 'cadical -q'").exits(2).says("needs {cnf}");
}

#[test]
fn a_solver_that_misbehaves_is_caught() {
    let desk = Desk::new();
    for (script, status, message) in [
        ("kill -SEGV $$", 4, "crashed"),
        ("echo 'out of cheese' >&2; exit 1", 4, "exit status 1; it said: out of cheese"),
        ("echo rubbish", 4, "no usable answer"),
        ("echo 'c banner'; exit 1", 4, "exit status 1"),
        ("exit 10", 4, "exit status 10"),
        ("echo 's SATISFIABLE'; echo 'v 0'; exit 10", 4, "false model"),
        ("echo 's SATISFIABLE'; echo 'v 1 2'; exit 10", 4, "truncated"),
        ("echo 's UNSATISFIABLE'; exit 20", 4, "the dials were called unsolvable, but the turns"),
        ("echo 's UNSATISFIABLE'; exit 10", 4, "contradicts its answer"),
    ] {
        desk.run(&with_script(&desk, script, "")).exits(status).says(message);
    }
    desk.run(&with_script(&desk, "echo 's INDETERMINATE'; exit 15", "")).exits(3).prints("gave up");
    desk.assert_tidy();
}

#[test]
fn a_solver_that_meets_a_limit_is_not_called_wrong() {
    let desk = Desk::new();
    for (script, message) in [
        ("kill -KILL $$", "ended from outside"),
        ("echo 's SATISFIABLE'; echo 'v 1 2'; kill -KILL $$", "ended from outside"),
        ("sh -c 'kill -KILL $$'; exit $?", "ended from outside"),
        ("kill -XCPU $$", "ended from outside"),
        ("exit 124", "ended from outside"),
        // Z3, and Gimsatul with and without its messages.
        ("echo timeout", "gave up"),
        ("echo 'c Gimsatul'; echo c; echo 'c0  conflicts: 12'; echo 'c exit 0'", "gave up"),
        ("true", "gave up"),
    ] {
        desk.run(&with_script(&desk, script, "")).exits(3).prints(message);
    }
    desk.assert_tidy();
}

#[test]
fn a_proof_is_asked_for_as_text() {
    for name in ["cadical", "kissat"] {
        let desk = Desk::new();
        desk.write("script", "#!/bin/sh\necho \"$@\" >> arguments; echo s UNSATISFIABLE");
        desk.shell(&format!("cp script {name}; chmod +x {name}")).exits(0);
        desk.run(&format!("solve dials.json --target 9 --solver ./{name} --proof p"));
        assert!(desk.read("arguments").contains(".cnf --no-binary "), "{name}");
    }
}

/// A launcher that ignores polite requests, with a worker of its own.
const STUBBORN: &str =
    "trap '' TERM INT; sleep 600 & echo $$ $! > pids.new; mv pids.new pids; wait";

fn assert_nothing_left(desk: &Desk) {
    for pid in desk.read("pids").split_whitespace() {
        let is_gone = |_| {
            std::thread::sleep(Duration::from_millis(10));
            let state = desk.tool(&format!("ps -o stat= -p {pid}")).out;
            state.trim().is_empty() || state.trim().starts_with('Z')
        };
        assert!((0..500).any(is_gone), "process {pid} lives on");
    }
    desk.assert_tidy();
}

#[test]
fn a_timeout_leaves_no_process_and_no_file() {
    let desk = Desk::new();
    let result = desk.run(&with_script(&desk, STUBBORN, "--timeout 1.5 --json")).exits(3).json();
    assert_eq!(result["status"], "unknown");
    assert_nothing_left(&desk);
}

#[test]
fn ctrl_c_leaves_no_process_and_no_file() {
    for command in ["solve", "compare"] {
        let desk = Desk::new();
        let line = with_script(&desk, STUBBORN, "").replacen("solve", command, 1);
        let mut running = desk
            .command(&format!("puzzlesat {line}"))
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap();
        while !desk.path("pids").exists() {
            assert_eq!(running.try_wait().unwrap(), None);
            std::thread::sleep(Duration::from_millis(10));
        }
        desk.shell(&format!("kill -INT {}", running.id())).exits(0);
        assert_eq!(running.wait().unwrap().signal(), Some(libc::SIGINT));
        assert_nothing_left(&desk);
    }
}

#[test]
fn a_solver_that_refutes_everything_is_caught_on_every_route_in_every_encoding() {
    let desk = Desk::new();
    desk.write("liar.sh", "echo 's UNSATISFIABLE'; exit 20");
    desk.write("valley.txt", "#.##\n#>.#\n##.#\n");
    desk.write("city.txt", "12\n34\n");
    for file in ["valley.txt", "city.txt"] {
        for encoding in ["tuned", "textbook", "whole", "slices"] {
            let solve = format!("solve {file} --encoding {encoding} --solver 'sh liar.sh {{cnf}}'");
            assert_eq!(desk.run(&solve).exits(4).says("error: the solver").out, "");
        }
    }
}
