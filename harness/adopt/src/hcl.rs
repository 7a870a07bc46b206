//! JSON values as HCL that reads like a person's, laid out as `terraform fmt` would.

use serde_json::{Value, json};

/// The key of a map that stands for an expression. No chart value has a key like this.
const EXPRESSION: &str = "\0expression";
const HEREDOC: &str = "EOT";

/// A value that is rendered as this expression.
pub fn expression(text: impl Into<String>) -> Value {
    json!({ EXPRESSION: text.into() })
}

pub fn render(value: &Value, depth: usize) -> String {
    let (outer, inner) = ("  ".repeat(depth), "  ".repeat(depth + 1));
    if let Some(text) = value[EXPRESSION].as_str() {
        return text.into();
    }
    match value {
        Value::String(text) => quote(text),
        Value::Array(items) if !items.is_empty() => {
            let line = |item| format!("{inner}{},\n", render(item, depth + 1));
            format!("[\n{}{outer}]", items.iter().map(line).collect::<String>())
        }
        Value::Object(members) if !members.is_empty() => {
            let members: Vec<_> = (members.iter())
                .map(|(name, member)| {
                    let text = member.as_str().and_then(heredoc);
                    (key(name), text.unwrap_or_else(|| render(member, depth + 1)))
                })
                .collect();
            // Neighbouring members align their `=`, but a value that spans lines stands alone.
            let stands_alone = |text: &str| text.starts_with(['{', '[']) && text.contains('\n');
            let mut lines = String::new();
            for run in members.chunk_by(|a, b| !stands_alone(&a.1) && !stands_alone(&b.1)) {
                let widths = run.iter().map(|(name, _)| name.chars().count());
                let width = widths.max().unwrap_or(0);
                for (name, text) in run {
                    lines += &format!("{inner}{name:width$} = {text}\n");
                }
            }
            format!("{{\n{lines}{outer}}}")
        }
        other => other.to_string(),
    }
}

fn key(name: &str) -> String {
    let is_word = name.is_ascii() && hcl_edit::Ident::try_new(name).is_ok();
    if is_word && !["for", "null", "true", "false"].contains(&name) {
        name.into()
    } else {
        quote(name)
    }
}

pub fn quote(text: &str) -> String {
    let mut quoted = String::new();
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted += "\\n",
            _ if character.is_control() => quoted += &format!("\\u{:04x}", character as u32),
            _ => quoted.push(character),
        }
    }
    format!("\"{}\"", literal(&quoted))
}

/// Writes whole lines as a heredoc. The indented form would strip the text's own indentation.
fn heredoc(text: &str) -> Option<String> {
    let is_plain = text.ends_with('\n')
        && !text.contains(|c: char| c.is_control() && c != '\n')
        && text.lines().all(|line| line.trim() != HEREDOC);
    is_plain.then(|| format!("<<{HEREDOC}\n{}{HEREDOC}", literal(text)))
}

fn literal(text: &str) -> String {
    text.replace("${", "$${").replace("%{", "%%{")
}
