//! The table form in which each check has a healthy, a faulty and an unanswered case.

use serde_json::{Value, json};

use crate::stand_in::{Api, Folder, Ran, Write, merged, our_objects};

/// Makes three tests of each row, and lists the rows in `ROWS`. A row is named as its check, with
/// `_` for `-`. Each case starts from our healthy install, after the row's `given` if it has one.
///
/// - healthy: the check passes, and no other finds anything.
/// - faulty: the check fails, with this text in its evidence.
/// - unanswered: the check cannot tell, with this text in its reason.
macro_rules! table {
    ($($check:ident {
        $(given: $given:expr,)?
        faulty: $fault:expr => $evidence:expr,
        unanswered: $silence:expr => $reason:expr,
    })*) => {
        pub const ROWS: &[&str] = &[$(stringify!($check)),*];

        $(mod $check {
            use super::*;

            fn case() -> $crate::table::Case {
                $crate::table::Case::new(stringify!($check))$(.after($given))?
            }

            #[test]
            fn healthy() {
                case().passes();
            }

            #[test]
            fn faulty() {
                case().after($fault).fails($evidence);
            }

            #[test]
            fn unanswered() {
                case().after($silence).cannot_tell($reason);
            }
        })*
    };
}
pub(crate) use table;

/// One check on our healthy install. A test outside a table can use it for further cases.
pub struct Case {
    check: String,
    pub api: Api,
}

impl Case {
    pub fn new(check: &str) -> Self {
        Self {
            check: check.replace('_', "-"),
            api: healthy_install(),
        }
    }

    pub fn after(self, change: impl FnOnce(&Api)) -> Self {
        change(&self.api);
        self
    }

    #[track_caller]
    pub fn passes(&self) {
        let ran = self.examine("passed");
        assert_eq!(ran.findings(), [""; 0]);
    }

    /// Returns the finding that has this text in its evidence.
    #[track_caller]
    pub fn fails(&self, evidence: &str) -> Value {
        self.entry("findings", "evidence", evidence)
    }

    #[track_caller]
    pub fn cannot_tell(&self, reason: &str) {
        self.entry("skipped", "reason", reason);
    }

    #[track_caller]
    fn entry(&self, list: &str, field: &str, text: &str) -> Value {
        let report = self.examine(list).json();
        let mut entries = report[list].as_array().unwrap().iter();
        let entry = entries
            .find(|it| it["check"] == self.check && it[field].as_str().unwrap().contains(text));
        let entry = entry.unwrap_or_else(|| panic!("no {text:?} in {:#}", report[list]));
        entry.clone()
    }

    /// Runs `doctor`, which must write nothing and name the check in this list alone.
    #[track_caller]
    fn examine(&self, expected: &str) -> Ran {
        let ran = Folder::leading_to(&self.api).run("doctor --json");
        let report = ran.json();
        let has_check = |list: &&str| {
            let mut entries = report[list].as_array().unwrap().iter();
            entries.any(|entry| *entry == self.check || entry["check"] == self.check)
        };
        let lists = ["passed", "findings", "skipped"].into_iter();
        let lists = Vec::from_iter(lists.filter(has_check));
        assert_eq!(lists, [expected], "{} in {report:#}", self.check);
        assert_eq!(self.api.attempted_writes(), []);
        ran
    }
}

/// A stand-in that serves our healthy install.
pub fn healthy_install() -> Api {
    Api::start(our_objects([]))
}

/// The API server refuses to show this kind, such as `pods`.
pub fn forbid(plural: &'static str) -> impl Fn(&Api) {
    move |api| api.fail("*", &format!("/{plural}"), 403)
}

/// Runs `recover`, which waits for nothing for longer than a second.
pub fn recover(api: &Api) -> Ran {
    Folder::leading_to(api).run("recover --yes --timeout 1s")
}

/// A patch that holds only for the object as it is now.
pub fn versioned(api: &Api, target: &str, patch: Value) -> Value {
    let version = &api.object(target)["metadata"]["resourceVersion"];
    merged(patch, json!({ "metadata": { "resourceVersion": version } }))
}

/// A deletion that holds only for the object as it is now.
pub fn deletion(api: &Api, target: &str) -> Write {
    let metadata = &api.object(target)["metadata"];
    let same = json!({ "uid": metadata["uid"], "resourceVersion": metadata["resourceVersion"] });
    let options = json!({ "preconditions": same, "propagationPolicy": "Background" });
    Write::delete(target, options)
}
