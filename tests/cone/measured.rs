//! Real files, against what pygef and python-ags4 read from them.

use approx::assert_abs_diff_eq;
use geocapacity::io::soil::read_profiles;

use crate::common::{Scratch, csv_rows, data, number, run};

#[test]
#[ignore = "needs GEOCAPACITY_DATA"]
fn measured_soundings_read_as_other_programs_read_them() {
    for row in csv_rows(&std::fs::read_to_string(data("cpt/expected.csv")).unwrap()) {
        let profiles = read_profiles(data(&format!("cpt/{}", row["file"]))).unwrap();
        let readings = profiles.iter().next().unwrap().1.cone().unwrap().sounding().readings();
        let greatest = readings.iter().max_by(|a, b| a.qc().partial_cmp(&b.qc()).unwrap()).unwrap();
        assert_abs_diff_eq!(
            greatest.qc().unwrap() / 1e3,
            number(&row, "greatest qc [MPa]"),
            epsilon = 1e-3
        );
        // pygef gives the penetration length, and drops the last rows for their void friction.
        for (reading, header) in [
            (&readings[0], "first [m]"),
            (&readings[readings.len() - 1], "last [m]"),
            (greatest, "at [m]"),
        ] {
            assert_abs_diff_eq!(reading.depth(), number(&row, header), epsilon = 0.04);
        }
        assert_abs_diff_eq!(readings.len() as f64, number(&row, "rows kept"), epsilon = 4.0);
        assert_eq!(readings.iter().any(|it| it.u2().is_some()), row["u2"] == "True");
        for ratio in row["area ratio"].split_whitespace() {
            assert!(readings.iter().any(|it| it.area_ratio() == ratio.parse().ok()), "{row:?}");
        }
    }
}

#[test]
#[ignore = "needs GEOCAPACITY_DATA"]
fn measured_soundings_run_through_every_command() {
    let scratch = Scratch::new();
    let pile = "id,profile,type,shape,width [mm],water table [m],design load [kN],safety factor\n\
                P,all,precast,square,250,1,50,2\n";
    let pile = scratch.file("pile.csv", pile);
    let leg = scratch.file("leg.csv", "id,profile,diameter [m],preload [MN]\nL,all,6,8\n");
    for entry in std::fs::read_dir(data("cpt")).unwrap() {
        let file = entry.unwrap().path().display().to_string();
        if file.ends_with("expected.csv") {
            continue;
        }
        let rows = |command: &[&str]| run(&[command, &[&file, "--format", "csv"]].concat()).rows();
        assert!(rows(&["cpt"]).len() > 300, "{file}");
        assert!((4..70).contains(&rows(&["layers"]).len()), "{file}");
        assert!(
            number(&rows(&["pile", &pile, "--summary", "--layers"])[0], "required toe depth [m]")
                > 0.0,
            "{file}"
        );
        assert!(
            !rows(&["spudcan", &leg, "--summary", "--layers"])[0]["verdict"].is_empty(),
            "{file}"
        );
    }
}
