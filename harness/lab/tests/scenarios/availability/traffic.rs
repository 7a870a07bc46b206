//! A client that calls the API five times a second through the ingress, on a new connection each time.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::task::JoinHandle;

use crate::support::authority::client_trusting;
use crate::support::sso::{HOSTS, Sso};
use crate::support::stack::Stack;

const PATIENCE: Duration = Duration::from_secs(10);

/// When a call was made, and why it failed if it did.
type Call = (Instant, Option<String>);

pub struct Traffic {
    calls: Arc<Mutex<Vec<JoinHandle<Call>>>>,
    ticker: JoinHandle<()>,
    started: Instant,
}

pub struct Tally {
    pub calls: usize,
    /// For each lost call, its second since the start, and why.
    pub lost: Vec<(u64, String)>,
}

impl Traffic {
    pub fn start(stack: &Stack, sso: &Sso) -> Result<Self> {
        let ingress = SocketAddr::from((Ipv4Addr::LOCALHOST, sso.traefik.port()));
        let client = client_trusting(&[sso.traefik.authority()])?
            .resolve(HOSTS[0], ingress)
            .pool_max_idle_per_host(0)
            .timeout(PATIENCE)
            .build()?;
        let token = stack.pipeline_token()?;
        let calls = Arc::new(Mutex::new(Vec::new()));
        let made = calls.clone();
        let ticker = tokio::spawn(async move {
            let mut ticks = tokio::time::interval(Duration::from_millis(200));
            loop {
                ticks.tick().await;
                let url = format!("https://{}/api/v1/applications", HOSTS[0]);
                let request = client.get(url).bearer_auth(&token);
                made.lock().unwrap().push(tokio::spawn(async move {
                    let sent = Instant::now();
                    let answer = async { request.send().await?.error_for_status()?.bytes().await };
                    (sent, answer.await.err().map(|error| format!("{error:?}")))
                }));
            }
        });
        Ok(Self {
            calls,
            ticker,
            started: Instant::now(),
        })
    }

    pub async fn stop(self) -> Result<Tally> {
        self.ticker.abort();
        let calls = std::mem::take(&mut *self.calls.lock().unwrap());
        let mut tally = Tally {
            calls: calls.len(),
            lost: Vec::new(),
        };
        for call in calls {
            if let (sent, Some(why)) = call.await? {
                tally.lost.push(((sent - self.started).as_secs(), why));
            }
        }
        Ok(tally)
    }
}

impl Drop for Traffic {
    fn drop(&mut self) {
        self.ticker.abort();
    }
}
