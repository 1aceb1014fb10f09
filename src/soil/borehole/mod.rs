//! From the records of a site's boreholes to its profiles. `docs/ags4.md` lists every rule.
//!
//! ```
//! use geocapacity::soil::borehole::{Borehole, Spt, Stratum, interpret};
//!
//! let mut hole = Borehole::default();
//! hole.strata.push(Stratum::new(0.0, 8.0, "Firm grey sandy CLAY"));
//! hole.spts.extend([Spt::new(1.7, "N=8"), Spt::new(5.7, "2,2/3,3,3,3")]);
//!
//! let profile = interpret(&[hole]).remove(0).profile.unwrap();
//! let layers: Vec<_> = profile.layers().iter().map(|it| (it.bottom(), it.su())).collect();
//! assert_eq!(layers, [(4.0, Some(48.0)), (8.0, Some(72.0))]);
//! ```

mod blows;
mod borrowing;
mod layering;
mod records;
mod site;
mod spt;
mod strata;

pub use blows::blow_count;
pub use records::{Borehole, Sample, Spt, Stratum};
pub use site::{InterpretedHole, interpret};
