//! SPT results as drillers write them.

use crate::soil::correlations::HIGHEST_COUNT;

/// The least that a refusal counts as. It is not extrapolated to the whole drive.
pub(super) const REFUSAL: f64 = 50.0;

/// The length of the test drive, and of each of its four increments, mm.
const TEST_DRIVE: f64 = 300.0;
const INCREMENT: f64 = 75.0;

/// Fewer blows show no refusal, however little they achieved.
const FEWEST_TO_REFUSE: f64 = 5.0;

/// The blow count of a written SPT result, such as `N=12 (2,2/3,3,3,3)`, `6 for 0.30m`, `50/3"`,
/// `>50` or `WOH`. A refusal gives the blows counted, at least 50 and at most 100.
pub fn blow_count(report: &str) -> Option<f64> {
    Blows::parse(report).map(Blows::count)
}

/// What a written result says.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Blows {
    /// A finished test, or the blows of one that was given up in soil that did not refuse.
    Count(f64),
    /// The sampler stopped after this many blows.
    Refusal(f64),
}

impl Blows {
    pub(super) fn count(self) -> f64 {
        match self {
            Self::Count(count) => count.min(HIGHEST_COUNT),
            Self::Refusal(counted) => counted.clamp(REFUSAL, HIGHEST_COUNT),
        }
    }

    pub(super) fn parse(report: &str) -> Option<Self> {
        let report = report.trim().to_lowercase();
        let (head, detail) = report.split_once('(').unwrap_or((&report, ""));
        let head = head.trim();
        let sank = ["woh", "wor", "wh", "wr", "self w", "self-w", "weight of", "sank", "sunk"];
        if sank.iter().any(|word| head.starts_with(word)) {
            return Some(Self::Count(0.0));
        }
        let stated = stated_count(head);
        let drive = Drive::parse(detail).or_else(|| Drive::parse(head));
        if let Some(drive) = drive.filter(|drive| drive.refuses()) {
            // A stated N above the blows counted was extrapolated.
            let stated = stated.filter(|count| *count > 0.0);
            return Some(Self::Refusal(stated.map_or(drive.blows, |count| count.min(drive.blows))));
        }
        // ">10" is no refusal, only a lower bound.
        let is_above = head.contains('>') && stated >= Some(REFUSAL);
        if is_above || (stated.is_none() && (head.starts_with("ref") || head == "r")) {
            return Some(Self::Refusal(REFUSAL));
        }
        // "0 (,/,,,)" is a test that was never made.
        let is_blank = detail.contains('/') && numbers(detail).next().is_none();
        // Nor is "0 (10 for 100mm/0 for 0mm)" a count of zero.
        let is_driven = drive.is_some_and(|drive| drive.millimetres < TEST_DRIVE / 2.0);
        let stated = stated.filter(|&count| count > 0.0 || !(is_blank || is_driven));
        stated.or(drive.filter(|drive| drive.millimetres > 0.0).map(Drive::count)).map(Self::Count)
    }
}

/// Blows over a stated length.
#[derive(Debug, Clone, Copy)]
pub(super) struct Drive {
    pub blows: f64,
    pub millimetres: f64,
}

impl Drive {
    /// Whether it stopped short, in harder driving than 50 blows for the test drive.
    pub(super) fn refuses(self) -> bool {
        self.blows >= FEWEST_TO_REFUSE
            && self.millimetres < TEST_DRIVE
            && self.blows * TEST_DRIVE >= REFUSAL * self.millimetres
    }

    /// A long drive is scaled down to the test drive, but a short one is never scaled up.
    fn count(self) -> f64 {
        const ONE_FOOT: f64 = 305.0;
        let is_long = self.millimetres > ONE_FOOT;
        if is_long { self.blows * TEST_DRIVE / self.millimetres } else { self.blows }
    }

    /// The drive that ends the text, as in `6,13/20,30 for 40mm`, `50/220` or `50/3"`.
    fn parse(text: &str) -> Option<Self> {
        if !text.contains("for") {
            let (before, after) = text.split_once('/')?;
            let (blows, length) = (numbers(before).next_back()?, numbers(after).next()?);
            // Without a unit, `4/5` could be two increments.
            let has_unit =
                after.contains(|letter: char| letter.is_alphabetic() || "\"'".contains(letter));
            let is_length = has_unit || blows >= REFUSAL / 2.0 || length >= INCREMENT;
            return Some(Self { blows, millimetres: millimetres(after).filter(|_| is_length)? });
        }
        // Where the test drive never started, the seating drive tells.
        let is_driven = |part: &&str| numbers(part).any(|number| number > 0.0);
        let (before, after) = text.rsplit('/').find(is_driven)?.rsplit_once("for")?;
        let before = before.rsplit('=').next()?;
        let whole_increments = numbers(before).count().checked_sub(1)? as f64;
        let millimetres = whole_increments * INCREMENT + millimetres(after)?;
        Some(Self { blows: numbers(before).sum(), millimetres })
    }
}

fn numbers(text: &str) -> impl DoubleEndedIterator<Item = f64> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.').filter_map(|number| number.parse().ok())
}

/// One length. Without a unit it takes the longest reading that an SPT allows, which is the weakest.
fn millimetres(text: &str) -> Option<f64> {
    let text = text.trim_start();
    let text = text.strip_prefix("0,").map_or(text.into(), |decimals| format!("0.{decimals}"));
    let [length] = numbers(&text).collect::<Vec<_>>()[..] else { return None };
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || " .".contains(c));
    let is = |symbols: &[&str]| symbols.iter().any(|symbol| unit.starts_with(symbol));
    let scale = match () {
        () if is(&["mm", "mil"]) => 1.0,
        () if is(&["cm"]) => 10.0,
        () if is(&["\"", "''", "”", "in"]) => 25.4,
        () if is(&["'", "ft", "foot", "feet"]) => 304.8,
        () if is(&["m"]) || length < 1.0 => 1000.0,
        () if length <= 18.0 => 25.4,
        () => 1.0,
    };
    Some(length * scale)
}

/// The count before any bracket: after `N=`, or alone, or as the sum of the test drive's parts.
fn stated_count(head: &str) -> Option<f64> {
    if let Some((_, count)) = head.split_once(['=', '>', '<']) {
        return numbers(count).next();
    }
    let is_plain = head.chars().all(|c| c.is_ascii_digit() || " ,./+*".contains(c));
    let is_dashed = head.chars().all(|c| c.is_ascii_digit() || " -".contains(c));
    match numbers(head).collect::<Vec<_>>()[..] {
        [count] if is_plain || head.contains("blow") => Some(count),
        // Three drives of 150 mm, or six of 75 mm: the first 150 mm only seats the sampler. But
        // `25,50/100` ends in a length.
        [_, second, third] if (is_plain || is_dashed) && Drive::parse(head).is_none() => {
            Some(second + third)
        }
        [_, _, a, b, c, d] if is_plain => Some(a + b + c + d),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_is_never_zero_nor_extrapolated() {
        for report in [
            "50/220",
            "N=50/280",
            "25/0*",
            "N=50 (6,13/50 for 210mm)",
            "N=88 (6,13/50 for 170mm)",
            "50 (25 for 0mm/50 for 0mm)",
            "N>50 (3,5/9,13,18,24 for 25mm)",
            "0 (45 for 80mm/,,,)",
            "0 (24 for 0mm/0 for 0mm)",
            "50 BLOWS for 200mm",
            "50 for 0.15m",
            "22 (9,12/22 for 60mm)",
            "8 (5,8/8 for 25mm)",
            "50/3\"",
            "18-31-50/4\"",
            "25,50/100",
            ">50",
            "Refusal",
        ] {
            let blows = Blows::parse(report);
            assert!(matches!(blows, Some(Blows::Refusal(_))), "{report}: {blows:?}");
            assert_eq!(blow_count(report), Some(50.0), "{report}");
        }
        assert_eq!(blow_count("90 (10,14/90 for 200mm)"), Some(90.0));
    }

    #[test]
    fn soft_ground_is_never_a_refusal() {
        for (report, count) in [
            ("N = 10", 10.0),
            ("N=1 (1 for 450mm)", 1.0),
            ("3/450", 2.0),
            ("0 (10 for 100mm/0 for 0mm)", 10.0),
            ("N=2 (1 for 150mm/1,0,1,0)", 2.0),
            ("N=30 (25 for 100mm/8,8,7,7)", 30.0),
            ("N=20 (2,3/4,5,5,6 for 30mm)", 20.0),
            ("1,2/3,3,4,4", 14.0),
            ("5/7/9", 16.0),
            ("5-7-9", 16.0),
            ("12/12\"", 12.0),
            ("30/12", 30.0),
            ("16 for 0.30m", 16.0),
            ("16 for 0,30 m", 16.0),
            ("16 for 0.3", 16.0),
            ("16/1ft", 16.0),
            ("16 blows for 1 foot", 16.0),
            ("16 for 12 in", 16.0),
            ("16/30cm", 16.0),
            (">30", 30.0),
            ("WOH/18\"", 0.0),
        ] {
            assert_eq!(Blows::parse(report), Some(Blows::Count(count)), "{report}");
        }
        for report in ["0 (,/,,,)", "4/5", "", "not done", "no refusal", "1O", "10-15", "0 for 0"] {
            assert_eq!(Blows::parse(report), None, "{report}");
        }
    }
}
