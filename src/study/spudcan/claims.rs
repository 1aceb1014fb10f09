//! What the paper concludes, each put as a comparison of two errors.

use statrs::statistics::Statistics;

use super::contender::Contender::{self, Classical, MultiView, Network};
use super::score::{ContenderErrors, Replication, median};
use crate::spudcan::Method;

/// It holds where its first figure is below its second.
pub(super) struct Claim {
    pub(super) statement: &'static str,
    /// What the two figures are.
    pub(super) comparison: &'static str,
    /// NaN for a figure that the data cannot give.
    pub(super) figures: fn(&Seed<'_>) -> [f64; 2],
}

/// The scores of every experiment with one seed.
pub(super) struct Seed<'a> {
    pub(super) replications: &'a [Replication],
    pub(super) repeat: usize,
    /// Whether the sand-over-clay peaks were simulated from Hu's model.
    pub(super) is_hu_the_source: bool,
}

impl Seed<'_> {
    /// The scores of the first experiment in the paper's `table`, or for Table 3 of both.
    fn scores(&self, table: usize) -> impl Iterator<Item = &ContenderErrors> {
        let found = self.replications.iter().filter(move |it| it.experiment.table == table);
        let found = found.take(if table == 3 { 2 } else { 1 });
        found.filter_map(|it| it.seeds.get(self.repeat)).flatten()
    }

    /// One figure for each of `models`.
    fn each(
        &self,
        table: usize,
        models: &[Contender],
        figure: fn(&ContenderErrors) -> f64,
    ) -> Vec<f64> {
        let of = |&model| self.scores(table).filter(|it| it.contender == model).map(figure).mean();
        models.iter().map(of).collect()
    }

    fn best(&self, table: usize, models: &[Contender], figure: fn(&ContenderErrors) -> f64) -> f64 {
        self.each(table, models, figure).into_iter().fold(f64::NAN, f64::min)
    }

    fn worst(&self, table: usize, models: &[Contender]) -> f64 {
        self.each(table, models, MRE).into_iter().fold(f64::NAN, f64::max)
    }

    fn mre(&self, table: usize, model: Contender) -> f64 {
        self.best(table, &[model], MRE)
    }

    fn blend_and_best_member(&self, table: usize, figure: fn(&ContenderErrors) -> f64) -> [f64; 2] {
        [self.best(table, &[MultiView], figure), self.best(table, MEMBERS, figure)]
    }
}

const MRE: fn(&ContenderErrors) -> f64 = |score| score.mre;
const RMSE: fn(&ContenderErrors) -> f64 = |score| score.rmse;
const EARLIER_GROUPS: fn(&ContenderErrors) -> f64 = |score| score.parts[0];
const LATER_GROUPS: fn(&ContenderErrors) -> f64 = |score| score.parts[1];

const LEARNERS: &[Contender] = &Contender::LEARNERS;
const MEMBERS: &[Contender] = &Contender::MEMBERS;
const NOT_MEMBERS: &[Contender] = &[Contender::Forest, Contender::GaussianSvr, Contender::Linear];
/// The network is the last of the learners.
const NOT_THE_NETWORK: &[Contender] = LEARNERS.split_at(5).0;
const CODE_METHODS: &[Contender] = &[
    Classical(Method::LoadSpread3),
    Classical(Method::LoadSpread5),
    Classical(Method::PunchingShear),
];

/// The paper says "comparable" and "equivalent" without a figure. We allow this factor.
const COMPARABLE: f64 = 1.25;

pub(super) const CLAIMS: [Claim; 17] = [
    Claim {
        statement: "In sand over clay, all six learners are within 20%",
        comparison: "Table 1: the worst learner, against 20",
        figures: |seed| [seed.worst(1, LEARNERS), 20.0],
    },
    Claim {
        statement: "They beat the code methods",
        comparison: "Table 1: the worst learner, against the best code method",
        figures: |seed| [seed.worst(1, LEARNERS), seed.best(1, CODE_METHODS, MRE)],
    },
    Claim {
        statement: "They are comparable with Hu's model",
        comparison: "Table 1: the best learner, against 1.25 times Hu's, unless that made the peaks",
        figures: |seed| {
            let hu =
                if seed.is_hu_the_source { f64::NAN } else { seed.mre(1, Classical(Method::Hu)) };
            [seed.best(1, LEARNERS, MRE), COMPARABLE * hu]
        },
    },
    Claim {
        statement: "The two polynomial SVRs and the network are the best three",
        comparison: "Table 1: the worst of them, against the best of the others",
        figures: |seed| [seed.worst(1, MEMBERS), seed.best(1, NOT_MEMBERS, MRE)],
    },
    Claim {
        statement: "The network is the best learner in sand over clay",
        comparison: "Table 1: its RMSE, against the lowest of the others",
        figures: |seed| [seed.best(1, &[Network], RMSE), seed.best(1, NOT_THE_NETWORK, RMSE)],
    },
    Claim {
        statement: "The network is the best learner in three-layer clay",
        comparison: "Table 3, both kinds: the network, against the best of the others",
        figures: |seed| [seed.mre(3, Network), seed.best(3, NOT_THE_NETWORK, MRE)],
    },
    Claim {
        statement: "Multi-view learning beats each of its members",
        comparison: "Table 4: the blend, against its best member",
        figures: |seed| seed.blend_and_best_member(4, MRE),
    },
    Claim {
        statement: "It is also steadier than they are",
        comparison: "Table 4: the RMSE of the blend, against that of its best member",
        figures: |seed| seed.blend_and_best_member(4, RMSE),
    },
    Claim {
        statement: "Six features do better than three",
        comparison: "The blend in Table 4, against Table 5",
        figures: |seed| [seed.mre(4, MultiView), seed.mre(5, MultiView)],
    },
    Claim {
        statement: "Twelve tests are enough for the members",
        comparison: "Table 7: the worst member, against 15",
        figures: |seed| [seed.worst(7, MEMBERS), 15.0],
    },
    Claim {
        statement: "Six tests are too few for the ridge",
        comparison: "Table 7: the worst member, against the blend",
        figures: |seed| [seed.worst(7, MEMBERS), seed.mre(7, MultiView)],
    },
    Claim {
        statement: "The blend rescues members that had only six tests",
        comparison: "Table 8: the blend, against its best member",
        figures: |seed| seed.blend_and_best_member(8, MRE),
    },
    Claim {
        statement: "Over twenty training tests do better than twelve",
        comparison: "The blend in Table 4, against Table 9",
        figures: |seed| [seed.mre(4, MultiView), seed.mre(9, MultiView)],
    },
    Claim {
        statement: "Training on both kinds of three-layer clay beats training on the other kind",
        comparison: "Table 11: the median learner in groups 9 to 24, against groups 1 to 8",
        figures: |seed| {
            [LATER_GROUPS, EARLIER_GROUPS].map(|part| median(seed.each(11, LEARNERS, part)))
        },
    },
    Claim {
        statement: "One model for both kinds is as good as one for each",
        comparison: "The network in groups 9 to 24 of Table 11, against 1.25 times Table 3",
        figures: |seed| {
            [seed.best(11, &[Network], LATER_GROUPS), COMPARABLE * seed.mre(3, Network)]
        },
    },
    Claim {
        statement: "The blend beats its members where they saw one kind of clay",
        comparison: "Table 13, groups 1 to 12: the blend, against its best member",
        figures: |seed| seed.blend_and_best_member(13, EARLIER_GROUPS),
    },
    Claim {
        statement: "It also beats them where they saw both kinds",
        comparison: "Table 13, groups 13 to 24: the blend, against its best member",
        figures: |seed| seed.blend_and_best_member(13, LATER_GROUPS),
    },
];
