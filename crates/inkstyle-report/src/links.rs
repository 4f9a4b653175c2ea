//! The fragments of the report's addresses, which `assets/atlas/address.js` reads. They hold names, so that a link keeps
//! its meaning when a study is run again.

use inkstyle_core::allographs::Prototype;

fn encoded(text: &str) -> String {
    let Ok(encoded) = askama::filters::urlencode_strict(text);
    encoded.0.to_string()
}

pub(crate) fn writer(id: &str) -> String {
    format!("writer={}", encoded(id))
}

pub(crate) fn class(label: &str) -> String {
    format!("class={}", encoded(label))
}

/// A name is a rank, which another run may give to another style; the sample decides.
pub(crate) fn prototype(prototype: &Prototype) -> String {
    format!("prototype={}&sample={}", encoded(&prototype.name), encoded(&prototype.example.id))
}

pub(crate) fn cluster(basis: &str, cluster: usize) -> String {
    format!("cluster={basis}:{}", cluster + 1)
}
