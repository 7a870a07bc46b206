//! The running stand-in, as a test sees and steers it.

use std::net::TcpListener;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::Value;

use super::faults::Fault;
use super::forward::Forwarded;
use super::http::{self, Answer, failure};
use super::objects::namespace;
use super::programs;
use super::request::{NAMESPACE, Request, Write};
use super::store::Store;

type Hook<Event> = Arc<dyn Fn(&Api, &Event) + Send + Sync>;

#[derive(Default)]
struct State {
    store: Store,
    faults: Vec<Fault>,
    requests: Vec<Request>,
    writes: Vec<Write>,
    request_hooks: Vec<Hook<Request>>,
    write_hooks: Vec<Hook<Write>>,
}

/// It serves until the test binary ends. A clone is the same stand-in.
#[derive(Clone)]
pub struct Api {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Api {
    /// Serves the Namespace `argocd` and these objects. Of two with one target, the later counts.
    pub fn start(objects: impl IntoIterator<Item = Value>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let api = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            state: Arc::default(),
        };
        for object in [namespace(NAMESPACE)].into_iter().chain(objects) {
            api.put(object);
        }
        let (served, forwarding) = (api.clone(), api.clone());
        let forward = move |request: &Request, stream| {
            let connection = Forwarded::accept(request, stream)?;
            programs::serve(&forwarding, &request.target(), connection)
        };
        http::serve(listener, move |request| served.answer(&request), forward);
        api
    }

    /// The object as it is now, or null if there is none.
    pub fn object(&self, target: &str) -> Value {
        let object = self.state().store.objects.get(target).cloned();
        object.unwrap_or_default()
    }

    /// Adds or replaces an object. A replacement keeps the uid, unless it brings its own.
    /// Like `change` and `remove`, this does not count as a write.
    pub fn put(&self, object: Value) {
        self.state().store.put(object);
    }

    /// Applies a JSON merge patch to an object that exists.
    pub fn change(&self, target: &str, patch: Value) {
        self.state().store.merge(target, &patch);
    }

    #[track_caller]
    pub fn remove(&self, target: &str) {
        let removed = self.state().store.objects.remove(target);
        assert!(removed.is_some(), "there is no {target}");
    }

    /// Every request, in the order of arrival.
    pub fn requests(&self) -> Vec<Request> {
        self.state().requests.clone()
    }

    /// The writes that were accepted, in order.
    pub fn writes(&self) -> Vec<Write> {
        self.state().writes.clone()
    }

    /// Every write, including those that were refused or left unanswered.
    pub fn attempted_writes(&self) -> Vec<Write> {
        let requests = self.requests();
        requests.iter().filter_map(Request::as_write).collect()
    }

    /// Answers `code` to each request with this verb whose path contains `path`.
    /// The verb `*` matches any. A `$` after the path means that the request's path ends there.
    pub fn fail(&self, verb: &str, path: &str, code: u16) {
        self.add_fault(verb, path, Some(code), usize::MAX);
    }

    /// Like `fail`, for only the next `times` requests that match.
    pub fn fail_times(&self, verb: &str, path: &str, code: u16, times: usize) {
        self.add_fault(verb, path, Some(code), times);
    }

    /// Never answers the requests that match, as in `fail`. Others are still served.
    pub fn stay_silent(&self, verb: &str, path: &str) {
        self.add_fault(verb, path, None, usize::MAX);
    }

    pub fn clear_faults(&self) {
        self.state().faults.clear();
    }

    /// Runs `hook` after each accepted write, before the client has its answer.
    /// With it, a test plays a controller.
    pub fn on_write(&self, hook: impl Fn(&Api, &Write) + Send + Sync + 'static) {
        self.state().write_hooks.push(Arc::new(hook));
    }

    /// Runs `hook` before each request is served.
    /// With it, a test changes an object between the client's read and its write.
    pub fn on_request(&self, hook: impl Fn(&Api, &Request) + Send + Sync + 'static) {
        self.state().request_hooks.push(Arc::new(hook));
    }

    fn add_fault(&self, verb: &str, path: &str, code: Option<u16>, remaining: usize) {
        self.state().faults.push(Fault {
            verb: verb.into(),
            path: path.into(),
            code,
            remaining,
        });
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Hooks run without the lock, because they call the methods above.
    fn answer(&self, request: &Request) -> Option<Answer> {
        self.state().requests.push(request.clone());
        let hooks = self.state().request_hooks.clone();
        hooks.iter().for_each(|hook| hook(self, request));

        let mut state = self.state();
        if let Some(fault) = state.faults.iter_mut().find(|fault| fault.matches(request)) {
            fault.remaining -= 1;
            return fault.code.map(|code| failure(code, "the stand-in fails"));
        }
        let answer = state.store.answer(request);
        if let Some(write) = request.as_write().filter(|_| answer.0 < 300) {
            state.writes.push(write.clone());
            let hooks = state.write_hooks.clone();
            drop(state);
            hooks.iter().for_each(|hook| hook(self, &write));
        }
        Some(answer)
    }
}
