//! Decides what is a secret, for every command: by its place, its name or its shape.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::text::{strings, yaml};

/// All text below these becomes a Secret's content, except the fields in `PUBLIC_FIELDS`.
const SECRET_SECTIONS: [&str; 5] = [
    "configs.secret.",
    "configs.repositories.",
    "configs.credentialTemplates.",
    "configs.clusterCredentials.",
    "notifications.secret.items.",
];
const PUBLIC_FIELDS: [&str; 6] = ["url", "type", "name", "project", "server", "namespaces"];

macro_rules! patterns {
    ($($(#[$comment:meta])* $name:ident = $pattern:literal;)*) => {$(
        $(#[$comment])*
        static $name: LazyLock<Regex> = LazyLock::new(|| Regex::new($pattern).expect("it is valid"));
    )*};
}

patterns! {
    /// Names that always hold a secret. They include all that the modules know.
    SECRET_NAME = r"(?xi) ( pass(word|wd|phrase) | bindpw | (private|client[_-]?cert)[_-]?key
        | bearer[_-]?token | (client|github|gitlab|gogs|bitbucketServer)[_-]?secret ) $";
    /// Names that hold a secret, unless they match `NAMES_A_SECRET`.
    LIKELY_NAME = r"(?x) (?i: token | secret | (api|access|secret|signing|encryption)[_-]?key ) $
        | [A-Z]_(KEY|PASS|PWD|PAT) $";
    /// Names whose value is the name of a Secret, such as `existingSecret`.
    NAMES_A_SECRET = r"(?i)existing|(pull|tls)[_-]?secret|/";
    /// Keys that end in the name of something else: labels, annotations, and settings for a kind.
    NAMES_ANOTHER_THING = r"^([a-z\d][a-z\d.-]*/|resource\.customizations\.)";
    /// The maps and the HTTP headers in which a notifier takes credentials.
    NOTIFIER_CREDENTIAL = r"(?xi) ^(apiKeys|serviceKeys|recipientUrls|webhooks)\.
        | (authorization|cookie|apikey|-(key|token|secret|password|auth))$";
    /// What a container's `env` or a template replaces: `$(NAME)`, `${NAME}` and `{{ ... }}`.
    PLACEHOLDER = r"^(\$\([A-Z_][A-Z\d_]*\)|\$\{[A-Z_][A-Z\d_]*\}|\{\{.*\}\})$";
    /// What Argo CD looks up in a Secret: `$key` and `$secret:key`.
    REFERENCE = r"^\$([a-z\d][a-z\d.-]*:[\w.-]+|[A-Za-z_][\w.-]*)$";
    /// Text that is a secret whatever its name.
    SECRET_SHAPE = r#"(?x) PRIVATE\ KEY | AGE-SECRET-KEY-1 | \$(2[abxy]\$\d\d|apr1)\$ | (?m:^kind:\ Secret\s*$)
        | ://[^/\s@:]*: ([^/\s${] | \$[^/\s({] | \{[^/\s{]) [^/\s]*@ | hooks\.slack\.com/services/\w | \bBearer\ [\w.~+/-]{16}
        | Authorization\W+Basic\ [A-Za-z0-9+/]{12}
        | \b(gh[pousr]_|github_pat_|gl(pat|dt)-|xox[abeprs]-|xapp-|hv[bs]\.|AIza|[rs]k_live_)[\w-]{16}
        | \bA[KS]IA[A-Z\d]{16}\b | \beyJ[\w-]+\.eyJ[\w-]+\."#;
    /// A name and its value inside text: `name: value` in YAML or JSON, `name=value`, or
    /// `--name value`. A value that opens a map, runs a command or starts with `-` is not matched.
    FIELD = r#"(?mx) (?: (?:^|[,{]) [\ \t-]* ["']? ([\w./-]+) ["']? :[\ \t]* | ([\w./-]+)= | (--[\w-]+)\ + )
        ( "[^"\n]*" | '[^'\n]*' | \{\{.*?\}\} | \$\{\w+\} | \$[^\s,&(]+ | [^\s,&{$-][^\s,&]* )?"#;
}

/// Calls `each` with the dotted path and the value of each secret in these chart values.
pub fn visit(values: &mut Value, each: &mut dyn FnMut(&str, &mut Value)) {
    visit_knowing(values, &[], each);
}

/// Like [`visit`], and also takes any copy of a `known` secret for one.
pub fn visit_knowing(values: &mut Value, known: &[&str], each: &mut dyn FnMut(&str, &mut Value)) {
    Walk { known, each }.value(values, "", Name::Key(""));
}

/// Whether `text`, as the value of `key`, is a secret itself and does not merely refer to one.
pub fn is_secret_field(key: &str, text: &str) -> bool {
    is_secret_literal(key, text) && !REFERENCE.is_match(text)
}

/// The same for a place where Argo CD looks nothing up, so that `$word` is a password.
fn is_secret_literal(key: &str, text: &str) -> bool {
    let key = key.trim_matches(['"', '\'']);
    let is_likely = LIKELY_NAME.is_match(key) && !NAMES_A_SECRET.is_match(key);
    (SECRET_NAME.is_match(key) || is_likely)
        && !NAMES_ANOTHER_THING.is_match(key)
        && !PLACEHOLDER.is_match(text)
        && !["", "true", "false"].contains(&text)
}

/// Whether text, which may be a document or a command line, has a secret in it.
fn holds_secret(text: &str) -> bool {
    let is_secret = |field: regex::Captures| {
        let key = field.get(1).or(field.get(2)).or(field.get(3));
        // A word that starts with `-` is left for the next match, as it may be a flag itself.
        let (head, rest) = text.split_at(field.get_match().end());
        let word = rest.split(char::is_whitespace).next().filter(|word| {
            let is_flag = field.get(3).is_some() && word.starts_with("--");
            word.starts_with('-') && *word != "-" && !is_flag && !head.ends_with(':')
        });
        let value = field.get(4).map(|it| it.as_str()).or(word).unwrap_or("");
        let (key, value) = (
            key.map_or("", |it| it.as_str()),
            value.trim_matches(['"', '\'']),
        );
        // A flag that stands alone reaches its program as it is, while a script's shell expands it.
        (is_secret_field(key, value) && !value.starts_with("$("))
            || (text.starts_with("--") && is_secret_literal(key, value))
            || (value.len() < text.len() && holds_secret(value))
    };
    SECRET_SHAPE.is_match(text) || FIELD.captures_iter(text).any(is_secret)
}

/// Whether a notifier's YAML has a credential where a `$name` reference belongs.
fn notifier_holds_secret(text: &str) -> bool {
    let notifier = yaml(text);
    let headers = notifier["headers"].as_array().into_iter().flatten();
    let headers =
        headers.filter_map(|it| Some((it["name"].as_str()?.into(), it["value"].as_str()?)));
    let mut fields = strings(&notifier, "").into_iter().chain(headers);
    fields.any(|(name, it)| {
        NOTIFIER_CREDENTIAL.is_match(&name) && !it.is_empty() && !it.contains(['$', '{'])
    })
}

/// What says whether a value is a secret.
#[derive(Clone, Copy)]
enum Name<'a> {
    /// Its key in a map.
    Key(&'a str),
    /// The name of the `env` entry or the flag whose value it is.
    Argument(&'a str),
    /// It is part of the data in a Secret's manifest.
    SecretData,
}

struct Walk<'a> {
    known: &'a [&'a str],
    each: &'a mut dyn FnMut(&str, &mut Value),
}

impl Walk<'_> {
    fn value(&mut self, value: &mut Value, path: &str, name: Name) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (kind, variable) = (text(&value["kind"]), text(&value["name"]));
        let is_external = value.get("remoteRef").is_some();
        match value {
            Value::Object(members) => {
                for (key, member) in members {
                    let name = match (name, key.as_str()) {
                        (Name::SecretData, _) => name,
                        (_, "data" | "stringData") if kind == "Secret" => Name::SecretData,
                        // An ExternalSecret names the key to write, and a SealedSecret is encrypted.
                        (_, "secretKey") if is_external => continue,
                        (_, "encryptedData") => continue,
                        (_, "value") => Name::Argument(&variable),
                        _ => Name::Key(key),
                    };
                    self.value(
                        member,
                        format!("{path}.{key}").trim_start_matches('.'),
                        name,
                    );
                }
            }
            Value::Array(items) => {
                let mut previous = String::new();
                for (index, item) in items.iter_mut().enumerate() {
                    let before = std::mem::replace(&mut previous, text(item));
                    let follows_flag = before.starts_with("--") && !previous.starts_with("--");
                    let flag = if follows_flag && !before.contains('=') {
                        &before
                    } else {
                        ""
                    };
                    self.value(item, &format!("{path}[{index}]"), Name::Argument(flag));
                }
            }
            Value::String(text) if self.is_secret(text, path, name) => (self.each)(path, value),
            Value::Number(number) if self.is_secret(&number.to_string(), path, name) => {
                (self.each)(path, value)
            }
            _ => {}
        }
    }

    fn is_secret(&self, text: &str, path: &str, name: Name) -> bool {
        let (key, by_name) = match name {
            Name::Key(key) => (key, is_secret_field(key, text)),
            Name::Argument(key) => (key, is_secret_literal(key, text)),
            Name::SecretData => ("", true),
        };
        let is_public = (PUBLIC_FIELDS.contains(&key) && !path.contains("configs.secret."))
            || path.contains(".labels.")
            || path.contains(".annotations.");
        let by_place = (SECRET_SECTIONS.iter().any(|it| path.contains(it)) && !is_public)
            || path.ends_with(".certificateSecret.key")
            || (path.contains("notifications.notifiers.") && notifier_holds_secret(text));
        // A short secret could be part of other text by chance.
        let is_copy = |known: &&str| text == *known || (known.len() >= 8 && text.contains(known));
        !text.is_empty()
            && (by_name || by_place || holds_secret(text) || self.known.iter().any(is_copy))
    }
}
