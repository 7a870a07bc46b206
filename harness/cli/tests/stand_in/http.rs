//! HTTP on loopback, with one thread and one request per connection.
//!
//! It does not use tiny_http, which leaves some of a burst of kept connections unanswered.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use reqwest::{StatusCode, Url};
use serde_json::{Value, json};

use super::request::Request;

/// A status code and a body. A string is sent as plain text.
pub type Answer = (u16, Value);

/// The API server's answer to a request that failed.
pub fn failure(code: u16, message: &str) -> Answer {
    let reason = match code {
        400 => "BadRequest",
        401 => "Unauthorized",
        403 => "Forbidden",
        404 => "NotFound",
        405 => "MethodNotAllowed",
        409 => "Conflict",
        415 => "UnsupportedMediaType",
        422 => "Invalid",
        429 => "TooManyRequests",
        503 => "ServiceUnavailable",
        _ => "InternalError",
    };
    let status = json!({
        "kind": "Status", "apiVersion": "v1", "metadata": {},
        "status": "Failure", "code": code, "reason": reason, "message": message,
    });
    (code, status)
}

/// Where `answer` gives `None`, the connection stays silent until the client closes it.
/// Where it gives status 101, `upgrade` takes the connection over.
pub fn serve(
    listener: TcpListener,
    answer: impl Fn(Request) -> Option<Answer> + Clone + Send + 'static,
    upgrade: impl Fn(&Request, TcpStream) -> Option<()> + Clone + Send + 'static,
) {
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (answer, upgrade) = (answer.clone(), upgrade.clone());
            thread::spawn(move || {
                let request = read(&stream)?;
                match answer(request.clone()) {
                    Some((101, _)) => upgrade(&request, stream),
                    Some(answer) => send(&stream, answer).ok(),
                    None => io::copy(&mut &stream, &mut io::sink()).ok().map(drop),
                }
            });
        }
    });
}

pub fn read(stream: impl Read) -> Option<Request> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines().map_while(Result::ok);
    let first = lines.next()?;
    let headers: BTreeMap<String, String> = lines
        .map_while(|line| {
            let (name, value) = line.split_once(':')?;
            Some((name.to_lowercase(), value.trim().into()))
        })
        .collect();
    let length = headers.get("content-length");
    let mut body = vec![0; length.map_or(Ok(0), |length| length.parse()).ok()?];
    reader.read_exact(&mut body).ok()?;
    let mut words = first.split(' ');
    let (method, path) = (words.next()?, words.next()?);
    let url = Url::parse(&format!("http://localhost{path}")).ok()?;
    let body = serde_json::from_slice(&body).unwrap_or_default();
    Some(Request::new(method, &url, headers, body))
}

fn send(mut stream: &TcpStream, (code, body): Answer) -> io::Result<()> {
    let (content_type, body) = match body {
        Value::String(text) => ("text/plain", text),
        object => ("application/json", object.to_string()),
    };
    let (status, length) = (StatusCode::from_u16(code).unwrap(), body.len());
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {length}\r\n\
         Connection: close\r\n\r\n{body}"
    );
    stream.write_all(response.as_bytes())
}
