use super::*;

#[test]
fn medians_are_held_against_their_baseline() {
    let mut report = Report::default();
    for (measure, runs) in [
        (Measure::PeerInstall, [40.0, 90.0, 38.0]),
        (Measure::SelfManaged, [30.0, 29.0, 70.0]),
        (Measure::Bootstrap, [28.0, 1.0, 29.0]),
    ] {
        for seconds in runs {
            report.add(
                measure,
                Sample {
                    seconds,
                    ..Sample::default()
                },
            );
        }
    }
    let series = report.series();
    let verdicts: Vec<_> = (series.iter())
        .map(|series| series.comparison.map(|c| (c.ratio, c.is_met())))
        .collect();
    assert_eq!(verdicts, [None, Some((0.75, true)), Some((0.7, false))]);
}
