//! The judge of the Job that delivers the entries, played round by round against objects in memory.
//! The cases are in entries.yaml.

use std::collections::BTreeMap;
use std::fs;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use json_patch::merge;
use serde_json::{Value, json};

use crate::job::{Job, errors, repository};

const KINDS: [&str; 3] = ["AppProject", "ApplicationSet", "Application"];
/// When each Job starts, which is 2030-01-01T00:01:00Z.
const START: u64 = 1_893_456_060;
const RESOURCES_FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";

/// The cluster's objects by `Kind/name`, and what the case and the table say.
struct World<'a> {
    table: &'a Value,
    objects: BTreeMap<String, Value>,
}

/// How a Job ended. `requests` has the purposes of those that change more than an annotation.
struct Ending {
    decision: Value,
    requests: Vec<String>,
}

fn entries(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

fn merged(mut base: Value, patch: &Value) -> Value {
    merge(&mut base, patch);
    base
}

impl World<'_> {
    /// Merges each patch into its object. One that is new starts as the table's sound object.
    fn change(&mut self, patches: &Value) {
        for (key, patch) in entries(patches) {
            let (kind, name) = key.split_once('/').unwrap_or_default();
            let identity =
                json!({ "metadata": { "name": name, "uid": name, "resourceVersion": "7" } });
            let sound = merged(self.table["sound"][kind].clone(), &identity);
            merge(self.objects.entry(key.clone()).or_insert(sound), patch);
        }
        self.objects.retain(|_, object| !object.is_null());
    }

    fn input(&self, apply: &Value) -> Value {
        let mut objects = json!({});
        for (key, patch) in entries(&apply["entries"]) {
            let (kind, name) = key.split_once('/').unwrap_or_default();
            let entry = json!({
                "kind": kind, "name": name, "labels": {}, "annotations": {}, "wait": true, "cascade": false,
                "spec": self.table["sound"][kind]["spec"],
            });
            objects[key] = merged(entry, patch);
        }
        let input = json!({ "objects": objects, "removed": {}, "usersElsewhere": {} });
        merged(input, apply.get("input").unwrap_or(&json!({})))
    }

    fn run(&mut self, apply: &Value) -> Result<Ending> {
        let job = Job::new()?;
        for entry in fs::read_dir(repository("charts/applications/files"))? {
            let (path, name) = entry.map(|it| (it.path(), it.file_name()))?;
            let folder = match path.extension().is_some_and(|it| it == "tpl") {
                true => "judge/templates",
                false => "judge",
            };
            let file = format!("{folder}/{}", name.display());
            job.write(&file, &fs::read_to_string(path)?)?;
        }
        job.write(
            "judge/Chart.yaml",
            "{apiVersion: v2, name: a, version: 1.0.0}",
        )?;
        job.write("judge/input.json", &self.input(apply).to_string())?;
        job.write("judge/notes/started", &START.to_string())?;
        self.change(&apply["live"]);

        let (mut now, mut requests) = (START, Vec::new());
        for _ in 0..20 {
            let decision = self.decide(&job, apply, now)?;
            let mut has_progressed = false;
            for line in decision["requests"].as_array().into_iter().flatten() {
                let line = line.as_str().unwrap_or_default();
                let [method, path, note, body, purpose] =
                    line.splitn(5, ' ').collect::<Vec<_>>()[..]
                else {
                    bail!("{line} is no request");
                };
                let note = format!("judge/notes/{note}");
                if let Some(refusal) = apply["refusals"][purpose].as_str() {
                    job.write(&format!("{note}.since"), &START.to_string())?;
                    job.write(&format!("{note}.refusal"), refusal)?;
                    continue;
                }
                has_progressed = true;
                if method == "GET" {
                    let answer = apply["answers"].get(path).unwrap_or(&json!({})).to_string();
                    job.write(&note, &answer)?;
                    continue;
                }
                let body = serde_json::from_slice(&BASE64_STANDARD.decode(&body[1..])?)?;
                self.carry_out(method, path, body)
                    .with_context(|| purpose.to_owned())?;
                job.write(&note, &now.to_string())?;
                for (_, patches) in entries(&apply["after"]).filter(|it| purpose.starts_with(it.0))
                {
                    self.change(patches);
                }
                if !["refresh", "retry", "settle", "look"]
                    .iter()
                    .any(|it| purpose.starts_with(it))
                {
                    requests.push(purpose.to_owned());
                }
            }
            self.act_as_argo_cd(apply);
            if decision["outcome"] != "waiting" || (!has_progressed && now > START) {
                return Ok(Ending { decision, requests });
            }
            if !has_progressed {
                now += 20;
            }
        }
        bail!("the Job never rests: {requests:?}")
    }

    fn decide(&self, job: &Job, apply: &Value, now: u64) -> Result<Value> {
        let mut values = json!({ "now": now, "destroy": apply["destroy"] == true, "timeout": 10 });
        for kind in KINDS {
            let prefix = format!("{kind}/");
            let of_kind = self.objects.iter().filter(|it| it.0.starts_with(&prefix));
            let items = Vec::from_iter(of_kind.map(|it| it.1));
            values[kind] = json!({ "items": items }).to_string().into();
        }
        job.write("judge/values.yaml", &values.to_string())?;
        let arguments = ["template", "judge", "--namespace=argocd"];
        let output = job.command("helm")?.args(arguments).output()?;
        ensure!(output.status.success(), "{}", errors(&output));
        Ok(yaml_serde::from_slice(&output.stdout)?)
    }

    fn carry_out(&mut self, method: &str, path: &str, body: Value) -> Result<()> {
        if method == "POST" {
            let (kind, name) = (&body["kind"], &body["metadata"]["name"]);
            let key = format!(
                "{}/{}",
                kind.as_str().unwrap_or_default(),
                name.as_str().unwrap_or_default()
            );
            ensure!(!self.objects.contains_key(&key), "{key} exists");
            self.change(&json!({ &key: { "spec": null } }));
            self.change(&json!({ key: body }));
            return Ok(());
        }
        let target = path.split('?').next().unwrap_or_default();
        let found = self.objects.iter_mut().find(|(key, _)| {
            target.ends_with(&format!("/{}", key.to_lowercase().replace('/', "s/")))
        });
        let (_, object) = found.context("no such object")?;
        if method == "DELETE" {
            ensure!(body["preconditions"]["uid"] == object["metadata"]["uid"]);
            ensure!(body["preconditions"]["resourceVersion"] == "7");
            object["metadata"]["deletionTimestamp"] = "2030-01-01T00:01:01Z".into();
            return Ok(());
        }
        Ok(json_patch::patch(
            object,
            &serde_json::from_value::<json_patch::Patch>(body)?,
        )?)
    }

    /// Every refresh ends. An Application's cascade ends too, unless the case says that it hangs.
    fn act_as_argo_cd(&mut self, apply: &Value) {
        self.objects.retain(|_, object| {
            let metadata = &mut object["metadata"];
            if let Some(annotations) = metadata["annotations"].as_object_mut() {
                annotations.retain(|name, _| !name.ends_with("refresh"));
            }
            let mut finalizers = metadata["finalizers"].as_array().into_iter().flatten();
            let is_held = finalizers.any(|it| it != RESOURCES_FINALIZER || apply["hangs"] == true);
            let stays = is_held || metadata.get("deletionTimestamp").is_none();
            // The API leaves out what is empty.
            let is_empty = |it: &Value| it.is_null() || *it == json!({}) || *it == json!([]);
            (metadata.as_object_mut().into_iter()).for_each(|it| it.retain(|_, it| !is_empty(it)));
            stays
        });
    }

    fn check(&self, apply: &Value, Ending { decision, requests }: Ending) -> Result<()> {
        let outcome = apply.get("outcome").cloned().unwrap_or("done".into());
        let summary = decision["summary"].as_str().unwrap_or_default();
        ensure!(
            decision["outcome"] == outcome,
            "{}: {summary}",
            decision["outcome"]
        );
        ensure!(
            summary.contains(apply["why"].as_str().unwrap_or_default()),
            "{summary}"
        );
        if let Some(expected) = apply.get("requests") {
            ensure!(
                json!(requests) == *expected,
                "the requests are {requests:?}"
            );
        }
        for (key, fields) in entries(&apply["objects"]) {
            let object = self.objects.get(key);
            ensure!(object.is_some() != fields.is_null(), "{key} is {object:?}");
            for (pointer, expected) in entries(fields) {
                let found = object
                    .and_then(|it| it.pointer(pointer))
                    .unwrap_or(&Value::Null);
                ensure!(found == expected, "{key} has {found} at {pointer}");
            }
        }
        Ok(())
    }
}

fn play(group: &str) -> Result<()> {
    let table: Value = yaml_serde::from_str(include_str!("entries.yaml"))?;
    let mut wrong = Vec::new();
    for (name, applies) in table[group].as_object().context("the group")? {
        let mut world = World {
            table: &table,
            objects: BTreeMap::new(),
        };
        for (index, apply) in applies
            .as_array()
            .context("the applies")?
            .iter()
            .enumerate()
        {
            if let Err(error) = world.run(apply).and_then(|it| world.check(apply, it)) {
                wrong.push(format!("{name}, apply {}: {error:#}", index + 1));
                break;
            }
        }
    }
    ensure!(wrong.is_empty(), "{}", wrong.join("\n"));
    Ok(())
}

#[test]
fn entries_are_written_and_taken_over() -> Result<()> {
    play("writes")
}

#[test]
fn an_apply_waits_for_what_it_changed() -> Result<()> {
    play("waits")
}

#[test]
fn only_our_objects_are_removed_and_workloads_only_in_a_cascade() -> Result<()> {
    play("removals")
}
