//! Who may ask, and what the browser may do with the answer.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde_json::json;

pub const MAX_BODY_BYTES: usize = 16 << 20;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

/// A refusal, in the form of a job's last line.
pub fn refusal(status: StatusCode, message: &str) -> Response {
    let line = json!({"error": {"message": message}}).to_string() + "\n";
    (status, [(header::CONTENT_TYPE, "application/json")], line).into_response()
}

/// Says why a request is not from the workbench's own page, if it is not.
///
/// Another site's page shows itself by its `Origin`, or by its `Host` if it has pointed its own name
/// at this machine. The port may be any, because a tunnel such as `ssh -L` changes it.
fn check_sender(headers: &HeaderMap, own_port: u16) -> Result<(), String> {
    const LOOPBACK: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    let with_port =
        host.rsplit_once(':').and_then(|(name, port)| Some((name, port.parse::<u16>().ok()?)));
    let (name, port) = with_port.unwrap_or((host, 80));
    if !LOOPBACK.contains(&name) {
        return Err(format!(
            "the request's Host is \"{host}\", not localhost, 127.0.0.1 or [::1]; to reach the \
             workbench from another machine, forward a port with `ssh -L`"
        ));
    }
    let Some(origin) = text(header::ORIGIN) else { return Ok(()) };
    let is_own_address = port == own_port && origin == format!("http://127.0.0.1:{own_port}");
    if origin == format!("http://{host}") || is_own_address {
        return Ok(());
    }
    Err(format!("the request's Origin is \"{origin}\", not \"http://{host}\""))
}

pub async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let mut response = match check_sender(request.headers(), port) {
        Ok(()) => next.run(request).await,
        Err(cause) => refusal(
            StatusCode::FORBIDDEN,
            &format!("the workbench answers only its own page: {cause}"),
        ),
    };
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, it)| (name, HeaderValue::from_static(it))));
    response
}
