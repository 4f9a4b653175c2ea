//! The files and samples that were not read, for any page.

use askama::Template;
use inkstyle_core::base::Problem;

/// A release of UNIPEN has some hundreds of notes and headers beside its data.
const MOST_LISTED: usize = 2000;

#[derive(Template)]
#[template(path = "unread.html")]
struct Lists<'a> {
    skipped: &'a [Problem],
    passed_over: &'a [Problem],
}

pub(crate) fn lists(skipped: &[Problem], passed_over: &[Problem]) -> String {
    Lists { skipped, passed_over }.to_string()
}
