//! The paper's experiments, with the figures that it reports on its own centrifuge tests.

use super::design::{self, Group, Sizes};
use crate::spudcan::SpudcanView::{self, SixFeatures, ThreeFeatures, ThreeLayers};

/// How an experiment's rows are chosen.
#[derive(Debug, Clone, Copy)]
pub(super) enum Rows {
    /// At random from the sand-over-clay tests. The paper's own run is the given repeat.
    Random(Sizes, u64),
    /// As the paper lists them in the given table, from the three-layer tests.
    Listed(usize, fn() -> Vec<Group>),
}

#[derive(Debug)]
pub(super) struct Experiment {
    pub(super) table: usize,
    pub(super) figure: usize,
    pub(super) name: &'static str,
    pub(super) view: SpudcanView,
    pub(super) rows: Rows,
    /// The paper's mean relative error in per cent, for each learner in turn.
    pub(super) mre: &'static [f64],
    /// The paper's root mean square error in kPa.
    pub(super) rmse: &'static [f64],
    /// The first and last of groups that it sets against others, and what their models had seen.
    pub(super) parts: &'static [(usize, usize, &'static str)],
    /// On the paper's figures.
    pub(super) remark: Option<&'static str>,
}

#[rustfmt::skip]
pub(super) const EXPERIMENTS: [Experiment; 11] = [
    Experiment {
        table: 1, figure: 2, name: "sand over clay, first split",
        view: SixFeatures, rows: Rows::Random(design::TABLE_1, 0),
        mre: &[18.9, 18.2, 13.6, 13.3, 19.8, 11.1], rmse: &[99.19, 123.35, 74.87, 73.21, 103.37, 69.34],
        parts: &[], remark: None,
    },
    Experiment {
        table: 1, figure: 2, name: "sand over clay, second split",
        view: SixFeatures, rows: Rows::Random(design::TABLE_1, 1),
        mre: &[13.5, 18.3, 11.7, 10.6, 18.9, 12.4], rmse: &[88.6, 123.37, 74.09, 63.33, 103.34, 72.34],
        parts: &[], remark: None,
    },
    Experiment {
        table: 3, figure: 3, name: "soft-stiff-soft clay",
        view: ThreeLayers, rows: Rows::Listed(2, || design::table_2(0)),
        mre: &[55.4, 18.6, 7.8, 15.9, 24.8, 7.3], rmse: &[182.08, 107.69, 40.46, 103.35, 96.30, 23.52],
        parts: &[], remark: None,
    },
    Experiment {
        table: 3, figure: 3, name: "stiff-soft-stiff clay",
        view: ThreeLayers, rows: Rows::Listed(2, || design::table_2(4)),
        mre: &[44.5, 17.7, 9.9, 12.2, 17.9, 7.7], rmse: &[147.42, 117.6, 71.38, 72.28, 107.43, 37.11],
        parts: &[], remark: None,
    },
    Experiment {
        table: 4, figure: 4, name: "multi-view, six features",
        view: SixFeatures, rows: Rows::Random(design::TABLE_4, 0),
        mre: &[11.4, 9.5, 8.2, 6.2], rmse: &[54.33, 42.87, 47.18, 28.59],
        parts: &[], remark: None,
    },
    Experiment {
        table: 5, figure: 5, name: "multi-view, three features",
        view: ThreeFeatures, rows: Rows::Random(design::TABLE_4, 0),
        mre: &[14.0, 11.0, 11.0, 9.0], rmse: &[99.19, 123.35, 74.87, 73.21],
        parts: &[],
        remark: Some("The paper's RMSE row repeats the first four of its Table 1, and looks like a copying error."),
    },
    Experiment {
        table: 7, figure: 6, name: "training combination 1",
        view: SixFeatures, rows: Rows::Random(design::TABLE_6[0], 0),
        mre: &[13.7, 14.3, 10.2, 17.5], rmse: &[46.27, 51.02, 51.41, 90.85],
        parts: &[], remark: None,
    },
    Experiment {
        table: 8, figure: 7, name: "training combination 2",
        view: SixFeatures, rows: Rows::Random(design::TABLE_6[1], 0),
        mre: &[138.9, 142.5, 24.7, 16.9], rmse: &[543.71, 562.04, 83.75, 68.05],
        parts: &[], remark: None,
    },
    Experiment {
        table: 9, figure: 8, name: "training combination 3",
        view: SixFeatures, rows: Rows::Random(design::TABLE_6[2], 0),
        mre: &[12.5, 28.2, 14.5, 10.1], rmse: &[46.43, 124.40, 66.27, 40.22],
        parts: &[], remark: None,
    },
    Experiment {
        table: 11, figure: 9, name: "three-layer clay, pooled",
        view: ThreeLayers, rows: Rows::Listed(10, design::table_10),
        mre: &[58.4, 22.9, 18.7, 39.4, 24.7, 13.5], rmse: &[165.36, 93.27, 86.70, 237.70, 77.21, 42.71],
        parts: &[(1, 8, "the other kind"), (9, 24, "both kinds")], remark: None,
    },
    Experiment {
        table: 13, figure: 10, name: "multi-view, three-layer clay",
        view: ThreeLayers, rows: Rows::Listed(12, design::table_12),
        mre: &[27.1, 29.2, 30.4, 10.6], rmse: &[129.33, 159.14, 79.65, 43.66],
        parts: &[(1, 12, "the other kind"), (13, 24, "both kinds")], remark: None,
    },
];
