//! The trials on disk, in the format of Optuna's `JournalFileBackend`.
//!
//! Two lines create the study and say what it searched. Each trial is then one line, written when
//! it and all before it have ended, so a kill can damage only the last line.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::record::{Record, TrialOutcome};
use super::space::{Domain, Space};
use crate::{Error, Result};

/// The study's name, the worker's, and the key of the study's identity.
const NAME: &str = "geocapacity";

// Optuna's `JournalOperation`, `StudyDirection` and `TrialState`.
const CREATE_STUDY: u8 = 0;
const SET_STUDY_USER_ATTR: u8 = 2;
const CREATE_TRIAL: u8 = 4;
const MAXIMIZE: u8 = 2;
const COMPLETE: u8 = 1;
const PRUNED: u8 = 2;
const FAIL: u8 = 3;

/// When a trial started and ended.
pub(super) type Span = [SystemTime; 2];

/// What must be the same for a search to resume.
#[derive(Clone, Copy)]
pub(super) struct Identity<'a> {
    pub(super) space: &'a Space,
    pub(super) seed: u64,
    pub(super) subject: &'a str,
}

impl Identity<'_> {
    fn header(self) -> [Value; 2] {
        let identity = json!({
            "data": self.subject,
            "search space": self.space.parameters,
            "seed": self.seed,
        });
        [
            json!({"op_code": CREATE_STUDY, "worker_id": NAME, "study_name": NAME,
                "directions": [MAXIMIZE]}),
            json!({"op_code": SET_STUDY_USER_ATTR, "worker_id": NAME, "study_id": 0,
                "user_attr": {NAME: identity}}),
        ]
    }
}

/// A whole trial, as Optuna's `add_trial` writes one.
#[derive(Serialize, Deserialize)]
struct TrialLine {
    op_code: u8,
    worker_id: String,
    study_id: u8,
    state: u8,
    value: Option<f64>,
    params: BTreeMap<String, f64>,
    intermediate_values: BTreeMap<usize, f64>,
    user_attrs: Attributes,
    datetime_start: String,
    datetime_complete: String,
    distributions: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct Attributes {
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    test_score: Option<f64>,
}

impl TrialLine {
    fn new(space: &Space, record: &Record, [start, end]: Span) -> Self {
        let (state, failure) = match &record.outcome {
            TrialOutcome::Complete(_) => (COMPLETE, None),
            TrialOutcome::Pruned(_) => (PRUNED, None),
            TrialOutcome::Failed(reason) => (FAIL, Some(reason.clone())),
        };
        let set = || {
            let pairs = space.parameters.iter().zip(&record.coordinates);
            pairs.filter_map(|(parameter, value)| Some((parameter, (*value)?)))
        };
        Self {
            op_code: CREATE_TRIAL,
            worker_id: NAME.into(),
            study_id: 0,
            state,
            value: record.outcome.score(),
            params: set().map(|(parameter, value)| (parameter.name.clone(), value)).collect(),
            intermediate_values: record.reports.iter().copied().collect(),
            user_attrs: Attributes { failure, test_score: record.test_score },
            datetime_start: timestamp(start),
            datetime_complete: timestamp(end),
            distributions: set().map(|(p, _)| (p.name.clone(), distribution(&p.domain))).collect(),
        }
    }

    /// `None` if the line does not describe an ended trial in `space`.
    fn into_record(self, space: &Space) -> Option<Record> {
        let outcome = match self.state {
            COMPLETE => TrialOutcome::Complete(self.value?),
            PRUNED => TrialOutcome::Pruned(self.value?),
            FAIL => TrialOutcome::Failed(self.user_attrs.failure?),
            _ => return None,
        };
        let mut fits = true;
        let coordinates = space.fill(|index, domain| {
            let value = self.params.get(&space.parameters[index].name).copied();
            let value = value.filter(|&value| domain.contains(value));
            fits &= value.is_some();
            value.unwrap_or_else(|| domain.at_share(0.0))
        });
        let reports = self.intermediate_values.into_iter().collect();
        let (point, test_score) = (space.point(&coordinates), self.user_attrs.test_score);
        fits.then_some(Record { point, outcome, reports, test_score, coordinates })
    }
}

/// Optuna keeps a distribution as JSON inside a string.
fn distribution(domain: &Domain) -> String {
    let (name, attributes) = match domain {
        Domain::Choices(all) => ("CategoricalDistribution", json!({"choices": all})),
        Domain::Integers { low, high, step } => {
            ("IntDistribution", json!({"low": low, "high": high, "step": step, "log": false}))
        }
        Domain::Numbers { low, high, log } => {
            ("FloatDistribution", json!({"low": low, "high": high, "step": null, "log": log}))
        }
    };
    json!({"name": name, "attributes": attributes}).to_string()
}

/// An open journal, locked against other searches.
pub(super) struct Journal {
    path: PathBuf,
    file: File,
    space: Space,
}

impl Journal {
    /// Opens or creates a journal and gives its trials. A file that is refused is left as it was.
    pub(super) fn open(path: &Path, identity: Identity<'_>) -> Result<(Self, Vec<Record>)> {
        let io = |cause| Error::io(path, cause);
        let mut file =
            File::options().read(true).append(true).create(true).open(path).map_err(io)?;
        // A file system without locks is no reason to refuse.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(refusal(path, None, "another search is writing to this journal"));
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(io)?;
        let header = identity.header();
        let opening = format!("{}\n{}\n", header[0], header[1]);
        let mut trials = Vec::new();
        if let Some(missing) = opening.as_bytes().strip_prefix(bytes.as_slice()) {
            file.write_all(missing).map_err(io)?;
        } else {
            let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
            let mut lines = bytes[..whole].split_inclusive(|&byte| byte == b'\n');
            check_header(&header, &mut lines).map_err(|cause| refusal(path, None, &cause))?;
            for (line, row) in lines.zip(3..) {
                let trial = read_line(line, identity.space);
                trials.extend(trial.map_err(|cause| refusal(path, Some(row), cause))?);
            }
            // Windows does not shorten a file through a handle that appends.
            let shorten = |file: File| file.set_len(whole as u64);
            File::options().write(true).open(path).and_then(shorten).map_err(io)?;
        }
        Ok((Self { path: path.into(), file, space: identity.space.clone() }, trials))
    }

    pub(super) fn append(&mut self, record: &Record, span: Span) -> Result<()> {
        let line = format!("{}\n", json!(TrialLine::new(&self.space, record, span)));
        self.file.write_all(line.as_bytes()).map_err(|cause| Error::io(&self.path, cause))
    }
}

fn refusal(path: &Path, row: Option<usize>, cause: &str) -> Error {
    Error::in_file(&path.display().to_string(), row, cause)
}

fn check_header<'a>(
    expected: &[Value; 2],
    lines: &mut impl Iterator<Item = &'a [u8]>,
) -> Result<(), String> {
    let mut next = || lines.next().and_then(|line| serde_json::from_slice(line).ok());
    let found: [Value; 2] = [next(), next()].map(Option::unwrap_or_default);
    let [theirs, ours] = [&found, expected].map(|header| &header[1]["user_attr"][NAME]);
    if found[0] != expected[0] || theirs.is_null() {
        return Err("this is not a journal that geocapacity wrote".into());
    }
    match ["search space", "seed", "data"].into_iter().find(|&key| theirs[key] != ours[key]) {
        Some(key) => Err(format!("this journal's {key} differs from this search's; use a new one")),
        None => Ok(()),
    }
}

/// The trial on a line, if any: optuna-dashboard adds lines of other kinds for a reader's notes.
fn read_line(line: &[u8], space: &Space) -> Result<Option<Record>, &'static str> {
    const DAMAGED: &str = "this line of the journal is damaged";
    let line: Value = serde_json::from_slice(line).or(Err(DAMAGED))?;
    if line.get("op_code").ok_or(DAMAGED)? != CREATE_TRIAL {
        return Ok(None);
    }
    // Its score may be of other data, and would be taken for the best.
    if line["worker_id"] != NAME {
        return Err("another program, such as Optuna, added this trial, so the search cannot be \
                    resumed; use a copy of the journal that ends above this row");
    }
    let trial = TrialLine::deserialize(line).or(Err(DAMAGED))?;
    trial.into_record(space).map(Some).ok_or(DAMAGED)
}

/// ISO 8601, in UTC.
fn timestamp(time: SystemTime) -> String {
    let since = time.duration_since(UNIX_EPOCH).unwrap_or_default();
    let (mut day, second) = (since.as_secs() / 86_400, since.as_secs() % 86_400);
    let (mut year, mut month) = (1970, 0);
    loop {
        let leap = u64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
        let length = [31, 28 + leap, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month];
        if day < length {
            break;
        }
        day -= length;
        (year, month) = if month == 11 { (year + 1, 0) } else { (year, month + 1) };
    }
    let clock = format!("{:02}:{:02}:{:02}", second / 3600, second / 60 % 60, second % 60);
    format!("{year}-{:02}-{:02}T{clock}.{:06}+00:00", month + 1, day + 1, since.subsec_micros())
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// Expected values from GNU `date -u -d @SECONDS`.
    #[test]
    fn timestamps_cross_leap_days_and_years() {
        for (seconds, text) in
            [(1_709_251_199, "2024-02-29T23:59:59"), (1_735_689_600, "2025-01-01T00:00:00")]
        {
            let time = UNIX_EPOCH + Duration::new(seconds, 5_000);
            assert_eq!(timestamp(time), format!("{text}.000005+00:00"));
        }
    }
}
