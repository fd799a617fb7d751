//! The routes: the page's files, what it starts with, and jobs.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody, to_bytes};
use axum::extract::State;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use bytesize::ByteSize;
use puzzlesat::request::Worker;
use puzzlesat::{Kind, Rule, Value};
use serde_json::json;
use tokio::sync::Semaphore;
use tokio_stream::wrappers::ReceiverStream;

use super::guard::{MAX_BODY_BYTES, guard, refusal};
use super::{assets, runner};

const MAX_JOBS: usize = 8;
const TIME_TO_SEND_A_JOB: Duration = Duration::from_secs(10);

#[derive(Clone)]
struct Shared {
    worker: Worker,
    free_places: Arc<Semaphore>,
}

pub fn serve(listener: TcpListener, opening: Option<Value>, worker: Worker) -> io::Result<()> {
    let kinds = Kind::all().iter().map(|kind| {
        let rules: Vec<_> = kind.rules().iter().map(|rule| rule.name).collect();
        json!({"name": kind.name(), "rules": rules, "encodings": kind.encodings()})
    });
    let setup = json!({"opening": opening, "kinds": Value::from_iter(kinds), "rules": Rule::ALL,
        "solvers": runner::solvers(), "examples": assets::examples()});
    let setup = ([(header::CONTENT_TYPE, "application/json")], setup.to_string());
    let shared = Shared { worker, free_places: Semaphore::new(MAX_JOBS).into() };
    let routes = Router::new()
        .route("/api/setup", get(setup))
        .route("/api/job", post(job))
        .fallback(get(asset))
        .layer(axum::middleware::from_fn_with_state(listener.local_addr()?.port(), guard))
        .with_state(shared);
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        // A job's lines are short, and each should go at once.
        let at_once = |connection: &mut tokio::net::TcpStream| drop(connection.set_nodelay(true));
        let listener = tokio::net::TcpListener::from_std(listener)?;
        axum::serve(axum::serve::ListenerExt::tap_io(listener, at_once), routes).await
    })
}

async fn asset(address: Uri) -> Response {
    match assets::file(address.path()) {
        Some((media_type, text)) => ([(header::CONTENT_TYPE, media_type)], text).into_response(),
        None => refusal(StatusCode::NOT_FOUND, "there is no such page"),
    }
}

/// Streams what the job prints. It is cancelled by closing the connection.
async fn job(State(shared): State<Shared>, body: Body) -> Response {
    let too_large = || {
        let message =
            format!("a job may have {}; use the command", ByteSize(MAX_BODY_BYTES as u64));
        refusal(StatusCode::PAYLOAD_TOO_LARGE, &message)
    };
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return too_large();
    }
    let Ok(place) = shared.free_places.try_acquire_owned() else {
        let message = format!("{MAX_JOBS} jobs are running already; cancel one, or wait");
        return refusal(StatusCode::TOO_MANY_REQUESTS, &message);
    };
    match tokio::time::timeout(TIME_TO_SEND_A_JOB, to_bytes(body, MAX_BODY_BYTES)).await {
        Err(_) => refusal(StatusCode::REQUEST_TIMEOUT, "the job did not arrive in time"),
        Ok(Err(_)) => too_large(),
        Ok(Ok(request)) => {
            let output = ReceiverStream::new(runner::start(request, shared.worker, place));
            ([(header::CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(output))
                .into_response()
        }
    }
}
