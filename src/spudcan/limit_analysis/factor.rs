//! The stiffness matrix, its Cholesky factor from faer, and solutions with that factor.
//!
//! Each factor serves dozens of solutions, and its supernodes are too small for general dense
//! kernels. So it is packed once into panels that need only products of whole vectors.

use std::fmt::Debug;

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::linalg::cholesky::supernodal::SupernodalLltRef;
use faer::sparse::linalg::cholesky::{
    CholeskySymbolicParams, SymbolicCholeskyRaw, SymmetricOrdering, factorize_symbolic_cholesky,
};
use faer::sparse::linalg::{SupernodalThreshold, SymbolicSupernodalParams};
use faer::sparse::{SparseColMatRef, SymbolicSparseColMatRef};
use faer::{MatRef, Par, Side};
use fearless_simd::{Level, dispatch, prelude::*};

use super::lanes::{LANES, Lanes, Vector, gather, scatter};
use crate::{Error, Result};

/// The most columns in a panel.
const PANEL_WIDTH: usize = 16;

/// Supernodes are merged up to these widths if that adds no more than these shares of zeros.
const MERGING: [(usize, f64); 3] = [(8, 0.5), (PANEL_WIDTH, 0.3), (usize::MAX, 0.05)];

/// A row, a column, and a term of the entry there.
pub(super) type Term = (u32, u32, f64);

pub(super) fn failed(cause: impl Debug) -> Error {
    Error::Numerical(format!("the limit analysis could not factorise its equations: {cause:?}"))
}

/// The upper triangle of a symmetric matrix, in compressed columns whose rows are in no order.
pub(super) struct UpperTriangle {
    column_starts: Vec<u32>,
    rows: Vec<u32>,
    values: Vec<f64>,
}

impl UpperTriangle {
    /// Adds up `terms`. It counts where faer's constructor sorts, which would take longer than
    /// the factorisation.
    pub(super) fn summing(size: usize, terms: &[Term]) -> Self {
        let mut ends = vec![0; size + 1];
        terms.iter().for_each(|&(_, column, _)| ends[column as usize + 1] += 1);
        (0..size).for_each(|column| ends[column + 1] += ends[column]);
        let (mut rows, mut values) = (vec![0; terms.len()], vec![0.0; terms.len()]);
        for &(row, column, value) in terms {
            let end = &mut ends[column as usize];
            (rows[*end], values[*end]) = (row, value);
            *end += 1;
        }

        let (mut column_starts, mut kept, mut begin) = (vec![0], 0, 0);
        // For each row, one past the position of its latest entry.
        let mut latest = vec![0; size];
        for &end in &ends[..size] {
            let start = kept;
            for term in begin..end {
                let latest = &mut latest[rows[term] as usize];
                if *latest > start {
                    values[*latest - 1] += values[term];
                } else {
                    (rows[kept], values[kept]) = (rows[term], values[term]);
                    kept += 1;
                    *latest = kept;
                }
            }
            column_starts.push(kept as u32);
            begin = end;
        }
        rows.truncate(kept);
        values.truncate(kept);
        Self { column_starts, rows, values }
    }

    pub(super) fn pattern(&self) -> SymbolicSparseColMatRef<'_, u32> {
        let (size, starts) = (self.column_starts.len() - 1, &self.column_starts);
        SymbolicSparseColMatRef::new_unsorted_checked(size, size, starts, None, &self.rows)
    }
}

/// The inverse of a Cholesky factor, as a product of one elementary matrix for each panel.
pub(super) struct CholeskyFactor {
    panels: Vec<Panel>,
    /// The rows of each panel in turn, padded with the position after the last unknown.
    rows: Vec<[u32; LANES]>,
    /// The columns of each panel in turn.
    values: Vec<Lanes>,
}

/// With `A` the diagonal block of some columns of the factor and `B` the block below, a panel
/// holds `inverse(A)` above `-B inverse(A)`.
struct Panel {
    first_column: usize,
    width: usize,
    /// In whole vectors.
    height: usize,
}

impl CholeskyFactor {
    /// The unknowns of `matrix` must be in a good order already.
    pub(super) fn of(matrix: &UpperTriangle, level: Level) -> Result<Self> {
        let settings = CholeskySymbolicParams {
            supernodal_flop_ratio_threshold: SupernodalThreshold::FORCE_SUPERNODAL,
            supernodal_params: SymbolicSupernodalParams { relax: Some(&MERGING) },
            ..Default::default()
        };
        let (pattern, order) = (matrix.pattern(), SymmetricOrdering::Identity);
        let symbolic =
            factorize_symbolic_cholesky(pattern, Side::Upper, order, settings).map_err(failed)?;
        let mut values = vec![0.0; symbolic.len_val()];
        let scratch = symbolic.factorize_numeric_llt_scratch::<f64>(Par::Seq, Default::default());
        symbolic
            .factorize_numeric_llt(
                &mut values,
                SparseColMatRef::new(pattern, &matrix.values),
                Side::Upper,
                Default::default(),
                Par::Seq,
                MemStack::new(&mut MemBuffer::new(scratch)),
                Default::default(),
            )
            .map_err(failed)?;
        let SymbolicCholeskyRaw::Supernodal(symbolic) = symbolic.raw() else {
            return Err(failed("the factor has no supernodes"));
        };

        let lower = SupernodalLltRef::new(symbolic, &values);
        let packed = Vec::with_capacity(values.len() / LANES + symbolic.nrows());
        let mut factor = Self { panels: Vec::new(), rows: Vec::new(), values: packed };
        let mut rows = Vec::new();
        for supernode in (0..symbolic.n_supernodes()).map(|index| lower.supernode(index)) {
            let (block, start) = (supernode.val(), supernode.start());
            rows.clear();
            rows.extend((start..start + block.ncols()).map(|row| row as u32));
            rows.extend(supernode.pattern());
            for first in (0..block.ncols()).step_by(PANEL_WIDTH) {
                let columns = block.get(first.., first..block.ncols().min(first + PANEL_WIDTH));
                let padding = symbolic.nrows() as u32;
                dispatch!(level, simd => factor.push(simd, columns, &rows[first..], padding));
            }
        }
        Ok(factor)
    }

    #[inline(always)]
    fn push<S: Simd>(&mut self, simd: S, columns: MatRef<'_, f64>, rows: &[u32], padding: u32) {
        let (width, height) = (columns.ncols(), rows.len().div_ceil(LANES));
        self.panels.push(Panel { first_column: rows[0] as usize, width, height });
        for chunk in rows.chunks(LANES) {
            self.rows.push(std::array::from_fn(|lane| *chunk.get(lane).unwrap_or(&padding)));
        }
        let start = self.values.len();
        self.values.resize(start + width * height, Lanes::default());
        for j in (0..width).rev() {
            let (column, later) = self.values[start + j * height..].split_at_mut(height);
            column[j / LANES].0[j % LANES] = 1.0;
            for (i, below) in
                (width..).zip(columns.col(j).subrows(width, rows.len() - width).iter())
            {
                column[i / LANES].0[i % LANES] = -below;
            }
            let reciprocal = columns[(j, j)].recip();
            for (tile, entries) in column.iter_mut().enumerate() {
                let mut sum = entries.load(simd);
                for k in j + 1..width {
                    let known = later[(k - j - 1) * height + tile].load(simd);
                    sum = known.mul_add(-columns[(k, j)], sum);
                }
                *entries = Lanes::of(sum * reciprocal);
            }
        }
    }

    /// Replaces the loads in `x` by the solution. `x` has at least one finite entry to spare.
    #[inline(always)]
    pub(super) fn solve<S: Simd>(&self, simd: S, x: &mut [f64]) {
        let (mut rows, mut values) = (&self.rows[..], &self.values[..]);
        let mut own = [0.0; PANEL_WIDTH];
        for &Panel { first_column, width, height } in &self.panels {
            let (panel_rows, panel);
            (panel_rows, rows) = rows.split_at(height);
            (panel, values) = values.split_at(width * height);
            for (own, x) in own.iter_mut().zip(&mut x[first_column..first_column + width]) {
                *own = std::mem::take(x);
            }
            for (tile, positions) in panel_rows.iter().enumerate() {
                let mut sum = Vector::splat(simd, 0.0);
                for (j, &own) in own[..width].iter().enumerate() {
                    sum = panel[j * height + tile].load(simd).mul_add(own, sum);
                }
                scatter(sum, x, positions);
            }
        }

        let (mut rows, mut values) = (&self.rows[..], &self.values[..]);
        let mut known = Vec::new();
        for &Panel { first_column, width, height } in self.panels.iter().rev() {
            let (panel_rows, panel);
            (rows, panel_rows) = rows.split_at(rows.len() - height);
            (values, panel) = values.split_at(values.len() - width * height);
            known.clear();
            for positions in panel_rows {
                known.push(gather(simd, x, positions));
            }
            for (j, x) in x[first_column..first_column + width].iter_mut().enumerate() {
                let mut sum = Vector::splat(simd, 0.0);
                for (entries, &known) in panel[j * height..][..height].iter().zip(&known) {
                    sum = entries.load(simd).mul_add(known, sum);
                }
                *x = sum.reduce_sum();
            }
        }
    }
}
