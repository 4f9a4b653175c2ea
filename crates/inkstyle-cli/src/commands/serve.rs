//! The report with its writing pad, for one person on this machine.

use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context as _;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use inkstyle_core::Error;
use inkstyle_core::study::Model;
use inkstyle_report::pad::Pad;
use inkstyle_report::{atlas, results};
use inkstyle_storage::Saved;
use serde_json::json;

use super::learner::Learner;
use crate::context::Context;

/// Room for about a thousand characters from a fast pen.
const LARGEST_REQUEST: usize = 8 << 20;
/// A browser keeps the pad's ink by the port, so every run tries the same one first.
const USUAL_PORT: u16 = 8465;

#[derive(clap::Args)]
pub struct Arguments {
    /// The results of `analyze`
    #[arg(value_name = "DIR")]
    results: PathBuf,
    /// Recognise characters with this file from `inkstyle train`
    #[arg(long, value_name = "FILE", default_value = "latin")]
    recognizer: PathBuf,
    /// Read words with this file from `inkstyle train --text`
    #[arg(long, value_name = "FILE", default_value = "latin")]
    reader: PathBuf,
    /// Keep what the recogniser learns of one writer in this file, starting it if need be
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,
    /// The port on 127.0.0.1, or 0 for any [default: 8465, if it is free]
    #[arg(long)]
    port: Option<u16>,
}

struct Site {
    page: Bytes,
    /// The two ways to name this server in a Host header.
    hosts: [String; 2],
    learner: Mutex<Learner>,
}

impl Arguments {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let report = self.results.join(results::REPORT);
        let report = std::fs::read_to_string(&report).map_err(Error::io(&report))?;
        let memory = match &self.profile {
            Some(path) => std::path::absolute(path)?.display().to_string(),
            None => format!("{:?}", std::time::SystemTime::now()),
        };
        let mut pad = Pad::new(Saved::load(&self.recognizer)?, Saved::load(&self.reader)?, memory);
        pad.place_on(Model::load(results::model_in(&self.results))?);
        let learner = Mutex::new(Learner::new(pad, self.profile)?);
        let bind = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| format!("port {port}"));
        let elsewhere = |_| {
            context.terminal.warn(format_args!(
                "port {USUAL_PORT} is in use; the browser keeps the pad's ink by port, so download it before you stop"
            ));
            bind(0)
        };
        let listener = self.port.map_or_else(|| bind(USUAL_PORT).or_else(elsewhere), bind)?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let hosts =
            ["127.0.0.1", "localhost"].map(|name| if port == 80 { name.into() } else { format!("{name}:{port}") });
        let site = Arc::new(Site { page: atlas::with_pad(&report, false).into(), hosts, learner });
        let address = format!("http://{}/", site.hosts[0]);
        let routes = Router::new()
            .route("/", get(async |State(site): State<Arc<Site>>| Html(site.page.clone())))
            .route("/api/{question}", post(answer))
            .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
            .layer(middleware::from_fn_with_state(site.clone(), guard))
            .with_state(site);
        if context.json {
            context.terminal.json_lines([json!({"url": address})])
        } else {
            context.terminal.line(&address)
        }?;
        context.terminal.note("Open that address in a browser; Ctrl-C stops the server");
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await })?)
    }
}

/// Another site can make a browser call us, under its own name or ours; Host shows the one and Origin the other.
fn comes_from(hosts: &[String], request: &Request) -> bool {
    let is_ours = |name, prefix| {
        let host = request.headers().get(name)?.to_str().unwrap_or_default().strip_prefix(prefix);
        Some(hosts.iter().any(|own| Some(own.as_str()) == host))
    };
    is_ours(header::HOST, "") == Some(true)
        && is_ours(header::ORIGIN, "http://").unwrap_or(request.method() == Method::GET)
}

async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    if !comes_from(&site.hosts, &request) {
        return (StatusCode::FORBIDDEN, "only this server's own page may call it").into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn answer(State(site): State<Arc<Site>>, Path(question): Path<String>, body: Bytes) -> Response {
    let Ok(question) = question.parse() else { return StatusCode::NOT_FOUND.into_response() };
    match site.learner.lock().unwrap_or_else(PoisonError::into_inner).answer(question, &body) {
        Ok(answer) => Json(answer).into_response(),
        Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, error.message().text).into_response(),
    }
}
