//! The library's remedies as keyword arguments.

use inkstyle_core::base::{Message, Setting};

/// A message, with its remedies in Python's terms.
pub fn worded(message: &Message) -> String {
    message.worded(|setting, value| {
        let (field, wanted) = value.split_once('=').unwrap_or_default();
        Some(match (setting, value) {
            (Setting::Add, _) => return None,
            (Setting::Columns, _) => format!("pass columns={{{field:?}: {wanted:?}}}"),
            (Setting::Conditions, _) => format!("pass where={{{field:?}: {wanted:?}}}"),
            (Setting::Rate | Setting::Rotate | Setting::StyleDistance, _) => format!("pass {setting}={value}"),
            (_, "true") => format!("pass {setting}=True"),
            (_, "false") => format!("pass {setting}=False"),
            _ => format!("pass {setting}={value:?}"),
        })
    })
}
