//! Which notes reach standard error, and in what words.

use geocapacity::note::{Note, Severity, gathered};
use geocapacity::units::UnitSystem;

/// Lesser notes are shown only while the messages fit in this many lines.
const ROOM: usize = 10;

/// Every note once, worst first.
pub fn in_full(notes: Vec<Note>, system: UnitSystem) -> Vec<String> {
    gathered(notes).iter().map(|note| line(note, system)).collect()
}

/// As [`in_full`] if that is short. Otherwise one note of each kind, and a count of the rest: no
/// kind of warning is ever left out.
pub fn in_brief(notes: Vec<Note>, system: UnitSystem) -> Vec<String> {
    let notes = gathered(notes);
    if notes.len() <= ROOM {
        return notes.iter().map(|note| line(note, system)).collect();
    }
    let mut kinds: Vec<(&Note, usize)> = Vec::new();
    for note in &notes {
        match kinds.iter_mut().find(|(first, _)| first.is(note.kind())) {
            Some((_, others)) => *others += 1,
            None => kinds.push((note, 0)),
        }
    }
    let warnings = kinds.iter().filter(|(note, _)| note.severity() == Severity::Warning).count();
    kinds.truncate(warnings.max(ROOM));
    let with_count = |&(note, others): &(&Note, usize)| match others {
        0 => line(note, system),
        _ => format!("{} (and {others} more like it)", line(note, system)),
    };
    let unseen = notes.len() - kinds.len();
    let rest = (unseen > 0).then(|| format!("note: {unseen} more; --verbose prints them all"));
    kinds.iter().map(with_count).chain(rest).collect()
}

fn line(note: &Note, system: UnitSystem) -> String {
    let label = if note.severity() == Severity::Warning { "warning" } else { "note" };
    format!("{label}: {}", note.worded(system))
}

#[cfg(test)]
mod tests {
    use geocapacity::note::NoteKind;

    use super::*;

    #[test]
    fn a_flood_is_counted_and_hides_no_rare_warning() {
        const SKIPPED: NoteKind = NoteKind::caution("skipped", "row {row} was skipped");
        const DRY: NoteKind = NoteKind::warning("dry", "no water table");
        let mut notes: Vec<Note> =
            (0..10_000usize).map(|row| SKIPPED.note().with("row", row)).collect();
        notes.extend([DRY.note().about("Q"), DRY.note().about("R")]);
        assert_eq!(in_full(notes.clone(), UnitSystem::Si).len(), 10_001);
        assert_eq!(
            in_brief(notes, UnitSystem::Si),
            [
                "warning: Q, R: no water table",
                "note: row 0 was skipped (and 9999 more like it)",
                "note: 9999 more; --verbose prints them all"
            ]
        );
    }
}
