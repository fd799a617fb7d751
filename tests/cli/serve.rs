//! The workbench's server. `web/test` goes through its page in a browser.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use itertools::Itertools;
use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::run::{Desk, MAP, project};

struct Server {
    desk: Desk,
    process: Child,
    port: u16,
}

impl Server {
    fn start(flags: &str) -> Self {
        let desk = Desk::new();
        let mut command = desk.command(&format!("puzzlesat serve --port 0 {flags}"));
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let address =
            BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let port = address.strip_prefix("http://127.0.0.1:").unwrap().trim_end_matches('/');
        Self { port: port.parse().unwrap(), desk, process }
    }

    /// HTTP/1.0, so that an answer comes in one piece and ends with the connection.
    fn send(&self, line: &str, headers: &str, body: &str) -> TcpStream {
        let mut connection = TcpStream::connect((Ipv4Addr::LOCALHOST, self.port)).unwrap();
        write!(connection, "{line} HTTP/1.0\r\n{headers}\r\n\r\n{body}").unwrap();
        connection
    }

    fn host(&self) -> String {
        format!("Host: localhost:{}", self.port)
    }

    fn get(&self, path: &str) -> String {
        whole(self.send(&format!("GET {path}"), &self.host(), ""))
    }

    fn begin(&self, job: &Value) -> TcpStream {
        let body = job.to_string();
        self.send(
            "POST /api/job",
            &format!("{}\r\nContent-Length: {}", self.host(), body.len()),
            &body,
        )
    }

    fn ask(&self, job: &Value) -> Value {
        last_line(self.begin(job))
    }

    /// Starts a job that takes minutes, and waits for its first report.
    fn begin_long_job(&self) -> TcpStream {
        let connection = self.begin(&long_job());
        let mut lines = BufReader::new(&connection).lines().map(Result::unwrap);
        assert!(lines.any(|line| line.contains("progress")));
        connection
    }

    fn jobs(&self) -> Vec<String> {
        let is_child = |id: &String| {
            let status = fs::read_to_string(format!("/proc/{id}/status")).unwrap_or_default();
            status.contains(&format!("PPid:\t{}\n", self.process.id()))
        };
        let entries = fs::read_dir("/proc").unwrap().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(is_child).collect()
    }

    fn assert_solves(&self) {
        assert_eq!(self.ask(&json!({"job": "solve", "text": MAP}))["result"]["cost"], 5);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

fn long_job() -> Value {
    let text = fs::read_to_string(project("puzzles/dials/large-ten-dials.json")).unwrap();
    json!({"job": "solve", "text": text, "encoding": "textbook"})
}

fn whole(mut connection: TcpStream) -> String {
    let mut answer = String::new();
    connection.read_to_string(&mut answer).unwrap();
    answer
}

fn last_line(connection: TcpStream) -> Value {
    serde_json::from_str(whole(connection).lines().last().unwrap()).unwrap()
}

#[track_caller]
fn eventually(holds: impl Fn() -> bool) {
    assert!((0..3000).any(|_| holds() || {
        thread::sleep(Duration::from_millis(10));
        false
    }));
}

#[test]
fn every_file_of_the_page_is_served_under_a_strict_policy() {
    let server = Server::start("map.txt --max-run 7");
    let scripts =
        WalkDir::new(project("web/js")).into_iter().map(|entry| entry.unwrap().into_path());
    for script in scripts.filter(|path| path.is_file()) {
        let answer =
            server.get(&format!("/{}", script.strip_prefix(project("web")).unwrap().display()));
        assert!(answer.ends_with(&fs::read_to_string(&script).unwrap()), "{script:?}");
    }
    assert!(
        server.get("/").contains("content-security-policy: default-src 'none'; script-src 'self';")
    );
    assert!(server.get("/../Cargo.toml").starts_with("HTTP/1.0 404"));
    let opening = &last_line(server.send("GET /api/setup", &server.host(), ""))["opening"];
    assert_eq!((&opening["text"], &opening["rules"]), (&json!(MAP), &json!({"max_run": 7})));
}

#[test]
fn another_sites_page_is_refused() {
    let server = Server::start("");
    let (host, port) = (server.host(), server.port);
    for (headers, status) in [
        (format!("{host}\r\nOrigin: http://127.0.0.1:{port}"), 200),
        (format!("{host}\r\nOrigin: http://example.org"), 403),
        (format!("{host}\r\nOrigin: http://localhost:{}", port - 1), 403),
        (format!("{host}\r\nOrigin: null"), 403),
        (format!("Host: localhost.example.org:{port}"), 403),
        ("Accept: */*".into(), 403),
    ] {
        let answer = whole(server.send("GET /api/setup", &headers, ""));
        assert!(answer.starts_with(&format!("HTTP/1.0 {status}")), "{headers}");
    }
}

#[test]
fn a_tunnel_to_another_port_works_and_a_refusal_says_why() {
    let server = Server::start("");
    let ask = |headers: &str| whole(server.send("GET /api/setup", headers, ""));
    for host in ["localhost:9000", "127.0.0.1:9000", "[::1]:9000", "localhost", "[::1]"] {
        assert!(ask(&format!("Host: {host}")).starts_with("HTTP/1.0 200"), "{host}");
        let answer = ask(&format!("Host: {host}\r\nOrigin: http://{host}"));
        assert!(answer.starts_with("HTTP/1.0 200"), "{host}");
    }
    for (headers, cause) in [
        ("Host: localhost:9000\r\nOrigin: http://localhost:9001".into(), "Origin is"),
        (format!("Host: localhost:9000\r\nOrigin: http://127.0.0.1:{}", server.port), "Origin is"),
        ("Host: example.org:9000\r\nOrigin: http://example.org:9000".into(), "ssh -L"),
        ("Host: localhost:9000.example.org".into(), "Host is"),
    ] {
        let answer = ask(&headers);
        assert!(answer.starts_with("HTTP/1.0 403") && answer.contains(cause), "{answer}");
    }
}

#[test]
fn a_job_names_no_path_and_no_program() {
    let server = Server::start("");
    for (key, value) in
        [("solver", "touch made {cnf}"), ("solver", "/bin/true"), ("output", "made")]
    {
        let answer = server.ask(&json!({"job": "solve", "text": MAP, key: value}));
        assert!(answer["error"]["message"].is_string(), "{answer}");
    }
    assert!(!server.desk.path("made").exists());
    assert_eq!(
        server.ask(&json!({"job": "read", "text": "123\n45\n678"}))["error"]["location"]["line"],
        2
    );
}

#[test]
fn a_large_body_and_a_flood_are_refused_and_cancelled_jobs_end() {
    let server = Server::start("");
    let huge = format!("{}\r\nContent-Length: 99000000", server.host());
    assert!(whole(server.send("POST /api/job", &huge, "")).starts_with("HTTP/1.0 413"));
    let running = (0..8).map(|_| server.begin_long_job()).collect_vec();
    assert!(whole(server.begin(&long_job())).starts_with("HTTP/1.0 429"));
    assert_eq!(server.jobs().len(), 8);
    drop(running);
    eventually(|| server.jobs().is_empty());
    server.assert_solves();
}

#[test]
fn a_job_that_dies_or_meets_a_limit_leaves_the_server_running() {
    let server = Server::start("--timeout 3");
    let doomed = server.begin_long_job();
    server.desk.shell(&format!("kill -KILL {}", server.jobs()[0])).exits(0);
    assert_eq!(last_line(doomed)["error"]["cause"], "crash");
    assert!(server.ask(&long_job()).to_string().contains(r#""cause":"timeout""#));
    server.assert_solves();
    let small = Server::start("--memory 1M");
    assert!(small.ask(&long_job()).to_string().contains(r#""cause":"memory""#));
}

#[test]
fn ctrl_c_leaves_no_process_and_no_file() {
    let mut server = Server::start("");
    let (_connection, job) = (server.begin_long_job(), server.jobs().remove(0));
    server.desk.shell(&format!("kill -INT {}", server.process.id())).exits(0);
    server.process.wait().unwrap();
    eventually(|| fs::read(format!("/proc/{job}/cmdline")).unwrap_or_default().is_empty());
    server.desk.assert_tidy();
}

#[test]
fn a_port_in_use_is_named() {
    let server = Server::start("");
    let port = server.port;
    server
        .desk
        .run(&format!("serve --port {port}"))
        .exits(5)
        .says(&format!("port {port}"))
        .says("in use");
}
