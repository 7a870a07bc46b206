//! Port-forwarding: a WebSocket whose messages start with a channel, 0 for data and 1 for errors.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::net::TcpStream;

use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::Role;
use tungstenite::{Message, WebSocket};

use super::request::Request;

/// A connection to a pod's port, as the program in the pod sees it.
pub struct Forwarded {
    pub port: u16,
    socket: WebSocket<TcpStream>,
    unread: VecDeque<u8>,
}

impl Forwarded {
    pub fn accept(request: &Request, mut stream: TcpStream) -> Option<Self> {
        let key = derive_accept_key(request.header("sec-websocket-key").as_bytes());
        let response = format!(
            "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
             Sec-WebSocket-Accept: {key}\r\nSec-WebSocket-Protocol: v4.channel.k8s.io\r\n\r\n"
        );
        stream.set_nodelay(true).ok()?;
        stream.write_all(response.as_bytes()).ok()?;
        let port: u16 = request.query.get("ports")?.parse().ok()?;
        let mut socket = WebSocket::from_raw_socket(stream, Role::Server, None);
        // The first message of each channel names the port.
        let [low, high] = port.to_le_bytes();
        for channel in [0, 1] {
            socket.send(vec![channel, low, high].into()).ok()?;
        }
        let unread = VecDeque::new();
        Some(Self {
            port,
            socket,
            unread,
        })
    }

    /// Reads until the client gives up, and answers nothing.
    pub fn stay_silent(&mut self) -> Option<()> {
        io::copy(self, &mut io::sink()).ok().map(drop)
    }
}

impl Read for Forwarded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() {
            match self.socket.read() {
                Ok(Message::Binary(bytes)) => self.unread.extend(&bytes[1..]),
                Ok(Message::Close(_)) | Err(_) => break,
                Ok(_) => {}
            }
        }
        self.unread.read(buffer)
    }
}

impl Write for Forwarded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.socket.send([&[0], bytes].concat().into());
        sent.map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Forwarded {
    fn drop(&mut self) {
        let _ = self.socket.close(None);
    }
}
