use std::str::FromStr;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::InputError;

const LONGEST_LIFETIME: u64 = 36_525 * 86_400;
const START_OF_YEAR_10000: u64 = 253_402_300_800;

/// How long a token stays valid. Parsed from text such as `90d` or `1h30m`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lifetime(i64);

impl Lifetime {
    pub fn seconds(self) -> i64 {
        self.0
    }
}

impl FromStr for Lifetime {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let duration =
            humantime::parse_duration(text).map_err(|_| InputError::Lifetime(text.into()))?;
        match duration.as_secs() {
            seconds @ 1..=LONGEST_LIFETIME => Ok(Self(seconds as i64)),
            _ => Err(InputError::LifetimeRange),
        }
    }
}

/// The present, in seconds since 1970, as tokens count time.
pub fn now() -> i64 {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH);
    elapsed.map_or(0, |elapsed| elapsed.as_secs() as i64)
}

/// A token's time in RFC 3339, or the bare number if it is no date that RFC 3339 can write.
pub fn format_time(seconds: i64) -> String {
    match u64::try_from(seconds) {
        Ok(seconds) if seconds < START_OF_YEAR_10000 => {
            humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds)).to_string()
        }
        _ => seconds.to_string(),
    }
}
