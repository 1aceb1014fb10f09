//! Load-transfer curves: the share of a resistance that a displacement mobilises.

use crate::pile::method::{Direction, Springs};
use crate::soil::chart;

/// API RP 2A, shaft in clay, against displacement over width. API leaves a residual of 0.7 to 0.9;
/// 0.8 is that of Lehane et al. (2022).
const CLAY_DISPLACEMENTS: [f64; 7] = [0.0, 0.0016, 0.0031, 0.0057, 0.0080, 0.0100, 0.0200];
const CLAY_SHARES: [f64; 7] = [0.0, 0.30, 0.50, 0.75, 0.90, 1.0, 0.8];

/// API RP 2A, shaft in sand: linear up to 0.1 in, m.
const SAND_PEAK_DISPLACEMENT: f64 = 0.002_54;

/// API RP 2A, toe in any soil, against displacement over width.
const TOE_DISPLACEMENTS: [f64; 6] = [0.0, 0.002, 0.013, 0.042, 0.073, 0.100];
const TOE_SHARES: [f64; 6] = [0.0, 0.25, 0.50, 0.75, 0.90, 1.0];

/// Lehane, Li and Bittar (2020): the stiffness coefficient A of the shaft in sand.
const A_IN_COMPRESSION: f64 = 1250.0;
const A_IN_TENSION: f64 = 625.0;

/// kPa.
const ATMOSPHERE: f64 = 100.0;

/// One curve, with the displacement that scales it, m.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Spring {
    ApiClayShaft { width: f64 },
    ApiSandShaft,
    UnifiedShaft { peak: f64 },
    ApiToe { width: f64 },
    UnifiedToe { width: f64 },
}

impl Spring {
    /// `stress` is the vertical effective stress, kPa.
    pub(super) fn of_shaft(
        springs: Springs,
        width: f64,
        stress: f64,
        direction: Direction,
    ) -> Self {
        match springs {
            Springs::ApiClay => Self::ApiClayShaft { width },
            Springs::ApiSand => Self::ApiSandShaft,
            Springs::UnifiedSand { cone_resistance } => {
                let a = match direction {
                    Direction::Compression => A_IN_COMPRESSION,
                    Direction::Tension => A_IN_TENSION,
                };
                // wf = D q^0.5 s'^0.25 / (A pa^0.75)
                let peak =
                    width * (cone_resistance * stress.sqrt()).sqrt() / (a * ATMOSPHERE.powf(0.75));
                Self::UnifiedShaft { peak: peak.max(1e-5) }
            }
        }
    }

    pub(super) fn of_toe(springs: Springs, width: f64) -> Self {
        match springs {
            Springs::ApiClay | Springs::ApiSand => Self::ApiToe { width },
            Springs::UnifiedSand { .. } => Self::UnifiedToe { width },
        }
    }

    /// The share of the peak resistance at a displacement, m.
    pub(super) fn share(self, displacement: f64) -> f64 {
        match self {
            Self::ApiClayShaft { width } => {
                chart::read(&CLAY_DISPLACEMENTS, &CLAY_SHARES, displacement / width)
            }
            Self::ApiSandShaft => (displacement / SAND_PEAK_DISPLACEMENT).min(1.0),
            Self::UnifiedShaft { peak } => {
                let x = (displacement / peak).min(1.0);
                x * (2.0 - x)
            }
            Self::ApiToe { width } => {
                chart::read(&TOE_DISPLACEMENTS, &TOE_SHARES, displacement / width)
            }
            Self::UnifiedToe { width } => {
                let y = displacement / width;
                (y / (0.01 + 0.9 * y)).min(1.0)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// OpenSees 3.7.1 at the point that its manual publishes. It joins its points by straight lines.
    #[test]
    fn the_unified_springs_match_opensees() {
        let sand = Springs::UnifiedSand { cone_resistance: 39_928.0 };
        for line in
            include_str!("../../../tests/fixtures/settlement/unified-springs.csv").lines().skip(1)
        {
            let cells: Vec<&str> = line.split(',').collect();
            let [millimetres, expected] = [1, 2].map(|at| cells[at].parse::<f64>().unwrap());
            let (spring, peak) = match cells[0] {
                "toe" => (Spring::of_toe(sand, 2.44), 7630.0),
                _ if millimetres > 0.0 => {
                    (Spring::of_shaft(sand, 2.44, 203.8, Direction::Compression), 84.3)
                }
                _ => (Spring::of_shaft(sand, 2.44, 203.8, Direction::Tension), -63.2),
            };
            let error = peak * spring.share(millimetres.abs() / 1e3) / expected - 1.0;
            assert!(
                error.abs() < if millimetres.abs() <= 5.0 { 0.05 } else { 0.01 },
                "{line}: {error}"
            );
        }
    }
}
