use super::*;

fn sample(events: &[(&str, f64)]) -> Sample {
    let events = events.iter().map(|(event, at)| (event.to_string(), *at));
    Sample {
        events: events.collect(),
        ..Sample::default()
    }
}

#[test]
fn the_median_ignores_an_outlier_and_splits_an_even_count() {
    assert_eq!(median(vec![9.0, 1.0, 500.0]), 9.0);
    assert_eq!(median(vec![4.0, 1.0, 500.0, 2.0]), 3.0);
}

#[test]
fn a_timeline_is_in_order_and_leaves_out_rare_events() {
    let samples = [
        sample(&[("ready", 9.0), ("started", 1.0)]),
        sample(&[("ready", 30.0), ("started", 2.0), ("rare", 5.0)]),
        sample(&[("ready", 10.0), ("started", 3.0)]),
    ];
    let timeline = median_timeline(&samples);
    let found: Vec<_> = timeline.iter().map(|m| (&*m.event, m.seconds)).collect();
    assert_eq!(found, [("started", 2.0), ("ready", 10.0)]);
}

#[test]
fn only_events_since_the_start_are_noted() {
    let mut run = Sample {
        started: "2030-01-01T00:00:10Z".parse().unwrap(),
        ..Sample::default()
    };
    run.mark("earlier", &"2030-01-01T00:00:09Z".into());
    run.mark("never", &Value::Null);
    run.mark("cut", &"2030-01-01T00:00:12Z".into());
    run.mark("exact", &"2030-01-01T01:00:13.25+01:00".into());
    let expected = sample(&[("cut", 2.5), ("exact", 3.25)]);
    assert_eq!(run.events, expected.events);
}
