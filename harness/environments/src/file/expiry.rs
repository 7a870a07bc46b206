use jiff::Timestamp;
use toml::Value;
use toml::value::Datetime;

/// The expiry as it is shown, and its last second. A date lasts to its end in UTC.
pub(super) fn parse(written: &Value) -> Result<(String, i64), String> {
    let moment = match written {
        Value::Datetime(moment) => Some(*moment),
        Value::String(text) => text.trim().parse().ok(),
        _ => None,
    };
    let instant = match moment {
        Some(Datetime {
            date: Some(date),
            time: None,
            ..
        }) => format!("{date}T23:59:59Z"),
        Some(moment) if moment.offset.is_some() => moment.to_string(),
        Some(moment) if moment.date.is_some() => {
            return Err(format!(
                "{moment} has no time zone: add Z for UTC, or drop the time"
            ));
        }
        _ => return Err(format!("{written} is not a date as year-month-day")),
    };
    // The last days of the year 9999 lie beyond a Timestamp, and are a usual way to say never.
    let last = instant
        .parse()
        .or_else(|error| match instant.starts_with("9999-12") {
            true => Ok(Timestamp::MAX),
            false => Err(format!("{written} is not a date: {error}")),
        })?;
    let shown = moment.map(|it| it.to_string()).unwrap_or_default();
    Ok((shown, last.as_second()))
}
