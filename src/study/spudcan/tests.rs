use super::contender::{Contender, predict};
use super::design::{self, Group, random_group};
use super::findings::numbered;
use super::*;
use crate::io::table::Table;
use crate::report::table::Format;
use crate::spudcan::{Assessor, Method, SpudcanView};

/// Each group as "training/test" or "training/ridge/test", with the samples' digits run together.
fn spelt(groups: Vec<Group>) -> String {
    let spell = |group: Group| {
        let parts = [group.train, group.ridge, group.test].map(|rows| numbered(&rows));
        parts.join("/").replace(' ', "").replace("//", "/")
    };
    groups.into_iter().map(spell).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_groups_are_those_of_the_papers_tables_2_10_and_12() {
    assert_eq!(
        spelt(design::table_2(0)),
        "123/4 124/3 134/2 234/1 12/3 12/4 13/2 13/4 14/2 14/3 23/1 23/4 24/1 24/3 34/1 34/2"
    );
    assert!(spelt(design::table_2(4)).starts_with("567/8 568/7"));
    assert_eq!(
        spelt(design::table_10()),
        "1234/5 1234/6 1234/7 1234/8 5678/1 5678/2 5678/3 5678/4 1357/2 1357/4 1357/6 1357/8 \
         2468/1 2468/3 2468/5 2468/7 1256/3 1256/4 1256/7 1256/8 3478/1 3478/2 3478/5 3478/6"
    );
    assert_eq!(
        spelt(design::table_12()),
        "5678/12/3 5678/12/4 5678/13/2 5678/13/4 5678/14/2 5678/14/3 \
         5678/23/1 5678/23/4 5678/24/1 5678/24/3 5678/34/1 5678/34/2 \
         2468/13/5 2468/13/7 2468/15/3 2468/15/7 2468/17/3 2468/17/5 \
         2468/35/1 2468/35/7 2468/37/1 2468/37/5 2468/57/1 2468/57/3"
    );
}

#[test]
fn random_splits_have_the_papers_sizes_and_scale() {
    let sizes = |group: Group| [group.train.len(), group.ridge.len(), group.test.len()];
    let all = [&[design::TABLE_1, design::TABLE_4][..], &design::TABLE_6].concat();
    let found: Vec<_> = all.iter().map(|&it| sizes(random_group(56, it, 0, 0))).collect();
    assert_eq!(found, [[39, 0, 17], [26, 13, 17], [12, 6, 38], [6, 12, 38], [12, 12, 32]]);
    for count in 14..120 {
        let [single, blend] = [all[0], all[1]].map(|sizes| random_group(count, sizes, 3, 7));
        assert_eq!((single.train, single.test), ([blend.train, blend.ridge].concat(), blend.test));
        for group in all[1..].iter().map(|&sizes| random_group(count, sizes, 3, 7)) {
            let mut rows = [&group.train[..], &group.ridge, &group.test].concat();
            rows.sort_unstable();
            assert!(rows.into_iter().eq(0..count) && sizes(group).iter().all(|&size| size >= 2));
        }
    }
}

#[test]
fn no_test_row_reaches_a_scaler_member_or_combiner() {
    let tests = Tests::simulated_sand_over_clay(0).unwrap();
    let other = Tests::simulated_sand_over_clay(1).unwrap();
    for sizes in [design::TABLE_1, design::TABLE_4] {
        let group = random_group(56, sizes, 0, 0);
        let first_row = |tests: &Tests| -> Vec<f64> {
            let predictions = predict(tests, SpudcanView::SixFeatures, &group, 0).unwrap();
            predictions.iter().map(|series| series.predictions[0].peak.unwrap()).collect()
        };
        // Every test row gets an absurd peak, and all but the first get other features.
        let mut changed = tests.clone();
        group.test.iter().for_each(|&row| changed.peaks[row] = 1e5);
        group.test[1..].iter().for_each(|&row| changed.cases[row] = other.cases[row].clone());
        assert_eq!(first_row(&changed), first_row(&tests));
        changed.peaks[group.train[0]] *= 3.0;
        assert_ne!(first_row(&changed), first_row(&tests));
    }
}

#[test]
fn every_table_gets_finite_scores_whatever_the_thread_count() {
    let (sand, clay) =
        (Tests::simulated_sand_over_clay(0).unwrap(), Tests::simulated_three_layer(0).unwrap());
    let results = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let findings = pool.install(|| Study::new().seeds(2).run(&sand, &clay, || {})).unwrap();
        [findings.results(), findings.claims()].map(|table| table.render(Format::Csv))
    };
    let [csv, claims] = results(1);
    assert_eq!([csv.clone(), claims.clone()], results(3));
    // Hu's model made the peaks, so only the claim about it cannot be judged.
    assert_eq!(
        (claims.matches("of 2 seeds").count(), claims.matches("cannot tell").count()),
        (16, 1)
    );
    let table = Table::from_bytes("results.csv", csv.as_bytes()).unwrap();
    let column = |name| table.required_column(name).unwrap();
    let mut numbers: Vec<_> = (0..table.rows()).map(|row| column("table").text(row)).collect();
    numbers.dedup();
    assert_eq!(numbers, ["1", "3", "4", "5", "7", "8", "9", "11", "13"]);
    assert!(column("mre").numbers().unwrap().iter().all(|mre| mre.is_some_and(|mre| mre > 0.0)));
    assert!((0..table.rows()).all(|row| column("data").text(row) == "simulated"));
}

#[test]
fn a_users_three_layer_table_is_sorted_by_kind() {
    let rows = (0..9).map(|n| match n % 2 {
        0 => format!("t{n},50,1{n},60,3,4,20,200\n"),
        _ => format!("t{n},10,5{n},12,3,4,20,200\n"),
    });
    let rows: Vec<String> = rows.collect();
    let read = |rows: &[String]| {
        let text = "id,su1 [kPa],su2 [kPa],su3 [kPa],t1 [m],t2 [m],t3 [m],peak [kPa]\n".to_owned()
            + &rows.concat();
        Tests::three_layer(&Table::from_bytes("clay.csv", text.as_bytes())?)
    };
    assert_eq!(read(&rows).unwrap().ids, ["t1", "t3", "t5", "t7", "t0", "t2", "t4", "t6"]);
    assert!(read(&rows[..7]).unwrap_err().to_string().contains("4 soft-stiff-soft tests"));
}

#[test]
fn simulated_tests_keep_their_label_through_a_file() {
    let csv = Tests::simulated_sand_over_clay(0).unwrap().made_here.unwrap();
    let read = |csv: &str| Tests::sand_over_clay(&Table::from_bytes("t.csv", csv.as_bytes())?);
    assert_eq!(read(&csv).unwrap().source(), "simulated");
    assert_eq!(read(&csv.replace("simulated", "T")).unwrap().source(), "t.csv");
}

/// The assessor solves every depth of the curve, on a finer mesh.
#[test]
fn a_simulated_peak_is_that_of_the_whole_limit_analysis() {
    let series = simulation::ClaySeries::solve(0, 2, 5, &|| {}).unwrap();
    for row in [0, 4] {
        let whole = Assessor::new().peak_pressure(&series.tests.cases[row], Method::LimitAnalysis);
        let ratio = series.solved[row] / whole.unwrap().unwrap();
        assert!((0.98..1.025).contains(&ratio), "{ratio}");
    }
}

#[test]
fn a_wild_prediction_names_the_feature_that_is_out_of_reach() {
    let mut text = "id,su1 [kPa],su2 [kPa],su3 [kPa],t1 [m],t2 [m],t3 [m],peak [kPa]\n".to_owned();
    text += "a,10,50,12,3,4,20,300\nb,10,51,12,3,4,20,200\nc,10,90,12,3,4,20,250\n";
    let table = Table::from_bytes("clay.csv", text.as_bytes()).unwrap();
    let tests = Tests::read(&table, SpudcanView::ThreeLayers).unwrap();
    let group = Group { train: vec![0, 1], ridge: Vec::new(), test: vec![2] };
    let series = predict(&tests, SpudcanView::ThreeLayers, &group, 0).unwrap();
    let reason = |contender| {
        series.iter().find(|it| it.contender == contender).unwrap().predictions[0].reason.clone()
    };
    // The line falls by 100 kPa for each kPa, and 90 is 79 deviations of 0.5 from 50.5.
    let said = reason(Contender::Linear).unwrap().to_string();
    assert!(said.starts_with("-3700 kPa") && said.contains("su2 lies 79 "), "{said}");
    assert_eq!(reason(Contender::Forest), None);
}

#[test]
fn the_training_set_grows_from_four_rows_for_every_model() {
    let (growth, steps) =
        (growth::GrowingTraining { seabeds: 16, seeds: 1, seed: 0 }, std::sync::Mutex::new(0));
    let curves = growth.run(&|| *steps.lock().unwrap() += 1).unwrap();
    assert_eq!(steps.into_inner().unwrap(), growth.steps());
    assert!(curves.sizes.iter().map(|size| size.training_rows).eq([4, 8, 12]));
    for size in &curves.sizes {
        assert_eq!(size.errors.len(), 10);
        assert!(size.errors.iter().all(|(_, errors)| errors[0] > 0.0));
    }
}
