//! The report with its writing pad, for one person on this machine.

use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context as _;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use inkstyle_core::Error;
use inkstyle_core::ink::Corpus;
use inkstyle_core::recognition::{Choices, Recognizer, StylePredictor};
use inkstyle_core::study::Model;
use inkstyle_formats::{self as formats, OnError, ReadOptions};
use inkstyle_report::{atlas, results};
use inkstyle_storage::Saved;
use serde_json::{Value, json};

use super::learner::Learner;
use crate::context::Context;

/// Room for about a thousand characters from a fast pen.
const LARGEST_REQUEST: usize = 8 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// The results of `analyze`
    #[arg(value_name = "DIR")]
    results: PathBuf,
    /// Recognise while you write, and learn from what you keep
    #[arg(long, value_name = "FILE")]
    recognizer: Option<PathBuf>,
    /// Keep what the recogniser learns in this file, starting it if need be
    #[arg(long, value_name = "FILE", requires = "recognizer")]
    profile: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    port: u16,
}

struct Pad {
    page: Bytes,
    /// The two ways to name this server in a Host header.
    hosts: [String; 2],
    model: Model,
    predictor: Option<StylePredictor>,
    learner: Option<Mutex<Learner>>,
}

impl Arguments {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let report = self.results.join(results::REPORT);
        let report = std::fs::read_to_string(&report).map_err(Error::io(&report))?;
        let model = Model::load(results::model_in(&self.results))?;
        let learner = self.recognizer.map(|path| Learner::new(&Recognizer::load(&path)?, self.profile)).transpose()?;
        let listener =
            TcpListener::bind((Ipv4Addr::LOCALHOST, self.port)).with_context(|| format!("port {}", self.port))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        let pad = Arc::new(Pad {
            page: atlas::with_pad(&report, learner.is_some()).into(),
            hosts: ["127.0.0.1", "localhost"]
                .map(|name| if port == 80 { name.into() } else { format!("{name}:{port}") }),
            predictor: model.predictor(),
            model,
            learner: learner.map(Mutex::new),
        });
        let address = format!("http://{}/", pad.hosts[0]);
        let routes = Router::new()
            .route("/", get(async |State(pad): State<Arc<Pad>>| Html(pad.page.clone())))
            .route("/api/place", post(place))
            .route("/api/recognize", post(recognize))
            .route("/api/learn", post(learn))
            .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
            .layer(middleware::from_fn_with_state(pad.clone(), guard))
            .with_state(pad);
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

async fn guard(State(pad): State<Arc<Pad>>, request: Request, next: Next) -> Response {
    if !comes_from(&pad.hosts, &request) {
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

struct Refusal(Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (StatusCode::UNPROCESSABLE_ENTITY, self.0.message().text).into_response()
    }
}

/// Only JSON Lines: other formats can name files to include, or unpack far past the limit.
fn ink(body: &[u8]) -> Result<Corpus, Error> {
    if !body.starts_with(b"{") {
        return Err(Error::TooLittleData("expected ink as JSON Lines".into()));
    }
    let corpus = formats::read_bytes(
        Path::new("pad.jsonl"),
        body,
        &ReadOptions { on_error: OnError::Stop, ..ReadOptions::default() },
    )?;
    if corpus.samples.is_empty() { Err(Error::TooLittleData("there is no ink".into())) } else { Ok(corpus) }
}

impl Pad {
    fn with_learner<T>(&self, work: impl FnOnce(&mut Learner) -> Result<T, Error>) -> Result<T, Error> {
        let learner =
            self.learner.as_ref().ok_or(Error::Settings("the server was started without --recognizer".into()))?;
        let mut learner = learner.lock().unwrap_or_else(PoisonError::into_inner);
        learner.catch_up()?;
        work(&mut learner)
    }
}

async fn place(State(pad): State<Arc<Pad>>, body: Bytes) -> Result<Json<Value>, Refusal> {
    let placements = match pad.model.place(&ink(&body)?) {
        // The pad may be used to collect ink that the maps know nothing of.
        Err(Error::TooLittleData(_)) => Vec::new(),
        other => other?,
    };
    Ok(Json(json!(placements.first().map(|placement| {
        let expected = pad.predictor.iter().flat_map(|predictor| pad.model.expected_styles(placement, predictor));
        json!({"characters": placement.by_characters, "text": placement.by_text, "styles": placement.styles, "expected": expected.collect::<Vec<_>>()})
    }))))
}

async fn recognize(State(pad): State<Arc<Pad>>, body: Bytes) -> Result<Json<Value>, Refusal> {
    let corpus = ink(&body)?;
    Ok(Json(json!(pad.with_learner(|learner| learner.adapter.recognize(&corpus.samples[0], &Choices::default()))?)))
}

async fn learn(State(pad): State<Arc<Pad>>, body: Bytes) -> Result<Json<Value>, Refusal> {
    let corpus = ink(&body)?;
    let prototypes = pad.with_learner(|learner| learner.learn(&corpus))?;
    Ok(Json(json!({"prototypes": prototypes})))
}
