//! The options that turn a sounding's resistance into undrained strength.

use geocapacity::Result;
use geocapacity::io::soil::Profiles;
use geocapacity::soil::cone::Nkt;

// (A doc comment would replace the command's own help.)
#[derive(clap::Args)]
pub struct ConeFactor {
    /// Cone factor of every sounding, in su = (qt - total stress)/Nkt [default: 14]
    #[arg(long, value_name = "FACTOR")]
    nkt: Option<f64>,
    /// Range of Nkt that gives a spudcan its upper and lower bounds [default: 10,20, scaled with --nkt]
    #[arg(long, value_name = "LEAST,GREATEST", value_parser = range)]
    nkt_range: Option<(f64, f64)>,
}

impl ConeFactor {
    /// Gives every sounding the factor, if one was asked for.
    pub fn apply(&self, profiles: Profiles) -> Result<Profiles> {
        let nkt = match (self.nkt, self.nkt_range) {
            (None, None) => return Ok(profiles),
            (Some(best), None) => Nkt::new(best),
            (Some(best), Some((least, greatest))) => Nkt::new(best)?.with_range(least, greatest),
            (None, Some((least, greatest))) => Nkt::between(least, greatest),
        };
        profiles.with_nkt(nkt?)
    }
}

fn range(text: &str) -> Result<(f64, f64), &'static str> {
    let ends = text.split_once([',', '-', ':']);
    let ends = ends.and_then(|(a, b)| a.trim().parse().ok().zip(b.trim().parse().ok()));
    ends.ok_or("give two numbers, such as 12,18")
}
