//! The library's remedies as options of the command line.

use inkstyle_core::base::{Message, Setting};

/// A message, with its remedies as options.
pub fn worded(message: &Message) -> String {
    message.worded(|setting, value| {
        Some(match setting {
            Setting::Kind => format!("pass --as {}", if value == "character" { "characters" } else { value }),
            Setting::Conditions => format!("pass --where {value}"),
            Setting::PathPattern => format!("pass --path-pattern '{value}'"),
            _ => match (setting.to_string().replace('_', "-"), value) {
                (option, "true") => format!("pass --{option}"),
                (option, "false") => format!("leave out --{option}"),
                (option, _) => format!("pass --{option} {value}"),
            },
        })
    })
}
