//! Where the options of some hundreds of cells lie, and which of them neighbouring cells share.

use smallvec::SmallVec;

use super::Job;
use crate::rule::language::expr::Op;
use crate::rule::moves::columns::{Column, Lanes};
use crate::rule::moves::loops::{Anchor, Frame, Halt, Lister, Loops, Reach, Run};
use crate::rule::tables::Extent;
use crate::run::{Error, Result};
use crate::vector::Bits;

/// With more strands than this, a batch no longer fits the cache.
const MOST_STRANDS: usize = 1 << 10;
/// The most lanes of a batch, and about the most steps that it may take to prepare.
const MOST_LANES: usize = 1024;
const MOST_STEPS: u64 = 1 << 20;
/// The positions at which a strand is looked at, to see what neighbours share.
const PROBES: usize = 8;
/// With up to so many axes, neighbours may lie on a diagonal.
const FEW_AXES: usize = 4;

/// How the options of a strand are gathered.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Afresh,
    /// Its runs share their start with those of some neighbour, which is kept at a place.
    Growing,
    /// Its runs overlap those of some neighbour, but have another start.
    Sliding,
    /// They share their start, but with no neighbour that was found.
    Hashed,
    /// Their step depends on the position. A long one ends at the edge of the table, as do those of the cells along it.
    Scaled,
    /// By the interpreter, one position at a time.
    Interpreted,
}

struct Strand {
    case: usize,
    fixed: Vec<i64>,
    way: Way,
    is_reversed: bool,
    places: Places,
}

/// A place for each line of positions in one direction: a linear form modulo a power of 2, from `first` on.
#[derive(Default)]
struct Places {
    factors: Vec<i64>,
    /// The form also has the quotient of the number on this axis by a divisor, times a factor.
    quotient: (usize, i64, i64),
    first: usize,
    count: usize,
}

/// The strands of a rule in one box.
pub(super) struct Strands {
    all: Vec<Strand>,
    bits: Bits,
    /// How many places there are for starts, and for windows.
    pub places: [usize; 2],
    pub most_lanes: usize,
}

/// What a lane is, before any option is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Plain,
    OutsideDomain,
    /// Its heaps are not in order, so it has the value of another cell.
    Unsorted,
    Hard,
}

pub(super) struct Options {
    pub case: usize,
    pub needs_move: bool,
    pub parts: usize,
    pub way: Way,
    pub reach: Reach,
    pub places: Vec<i32>,
}

pub(super) struct Batch {
    position: Vec<Column>,
    /// By lane.
    pub cells: Vec<i32>,
    pub marks: Vec<Mark>,
    /// By strand.
    pub options: Vec<Options>,
    /// A bound on the cells that its runs may read, apart from those that extend a start which is kept.
    pub most_reads: u64,
}

impl Batch {
    pub fn position(&self, lane: usize) -> SmallVec<[i64; 8]> {
        self.position.iter().map(|column| column.get(lane).unwrap_or(0)).collect()
    }
}

fn frame<'a>(lanes: Lanes, position: &'a [Column], extent: &'a Extent, live: Column) -> Frame<'a> {
    let (sides, strides, is_hard) = (&extent.sides, &extent.strides, vec![false; lanes.len]);
    Frame { lanes, position, sides, strides, live, is_hard, usable: lanes.len, steps: 0 }
}

impl Strands {
    /// `None` if batches cannot serve. `most_places` is what memory allows, and a tally that counts cells cannot slide.
    pub fn new(extent: &Extent, most_places: usize, can_slide: bool, job: &Job<'_>) -> Result<Option<Self>> {
        let (mut all, bits, mut places) = (Vec::new(), Bits::chosen()?, [0; 2]);
        for (index, case) in job.small.cases.iter().enumerate() {
            let strand = |fixed, way| Strand { case: index, fixed, way, is_reversed: false, places: Places::default() };
            match case.strands() {
                Some(strands) if !is_sparse(case, &strands, extent, bits, job)? => {
                    all.extend(strands.into_iter().map(|fixed| strand(fixed, Way::Afresh)));
                }
                _ => all.push(strand(Vec::new(), Way::Interpreted)),
            }
        }
        if all.len() > MOST_STRANDS || extent.len >= i32::MAX as usize {
            return Ok(None);
        }
        let steps =
            job.small.domain_steps + all.iter().map(|strand| job.small.cases[strand.case].lane_steps()).sum::<u64>();
        let most_each = most_places / all.len().max(1);
        for strand in all.iter_mut().filter(|strand| strand.way == Way::Afresh) {
            let case = &job.small.cases[strand.case];
            let Some(step) = case.constant_step() else {
                strand.way = if case.has_runs() { Way::Scaled } else { Way::Afresh };
                continue;
            };
            let found = strand.neighbour(case, step, can_slide, extent, bits, job)?;
            let placed = found.and_then(|(way, is_reversed, direction)| {
                Some((way, is_reversed, Places::along(&direction, extent, way == Way::Growing, most_each)?))
            });
            if let Some((way, is_reversed, own)) = placed {
                let used = &mut places[usize::from(way == Way::Sliding)];
                (strand.way, strand.is_reversed, strand.places) = (way, is_reversed, Places { first: *used, ..own });
                *used += strand.places.count;
            } else if let Some(anchor) = case.anchor {
                (strand.way, strand.is_reversed) = (Way::Hashed, anchor == Anchor::Last);
            }
        }
        Ok(Some(Self { all, bits, places, most_lanes: ((MOST_STEPS / steps.max(1)) as usize).clamp(1, MOST_LANES) }))
    }

    /// `numbers` has the lanes for each axis. The batch may leave out the last lanes, but not the first.
    pub fn prepare(&self, numbers: Vec<Vec<i32>>, extent: &Extent, job: &Job<'_>) -> Result<Batch> {
        let lanes = Lanes { len: numbers[0].len(), bits: self.bits };
        let position = Vec::from_iter(numbers.into_iter().map(|numbers| lanes.column(numbers)));
        let pairs = job.program.model.sorted.iter().flat_map(|sorted| position[sorted.heaps()].windows(2));
        let is_sorted =
            pairs.fold(Column::same(1), |all, pair| lanes.both(&all, &lanes.apply(Op::AtMost, &pair[0], &pair[1])));
        let live = lanes.all(is_sorted.clone(), &job.small.domain, &position);
        let mut frame = frame(lanes, &position, extent, live.clone());
        job.control.tick(200 + (2 + job.small.domain_steps / 16) * lanes.len as u64)?;
        let mut options = Vec::new();
        for strand in &self.all {
            let (case, way) = (&job.small.cases[strand.case], strand.way);
            let reach = match way {
                Way::Interpreted => Reach::Nothing,
                _ => case.reach(&strand.fixed, strand.is_reversed, &mut frame),
            };
            job.control.tick(600 + std::mem::take(&mut frame.steps))?;
            if way == Way::Interpreted || !matches!(reach, Reach::Nothing) {
                let places = strand.places.of(lanes, &position);
                options.push(Options {
                    case: strand.case,
                    needs_move: case.needs_move,
                    parts: case.parts(),
                    way,
                    reach,
                    places,
                });
            }
        }
        let mut marks = Vec::from_iter(
            frame.is_hard[..frame.usable].iter().map(|&is_hard| if is_hard { Mark::Hard } else { Mark::Plain }),
        );
        for (lane, mark) in marks.iter_mut().enumerate().take(if live.constant() == Some(1) { 0 } else { usize::MAX }) {
            *mark = match (is_sorted.get(lane), live.get(lane)) {
                (Some(0), _) => Mark::Unsorted,
                (_, Some(0)) => Mark::OutsideDomain,
                (_, None) => Mark::Hard,
                _ => *mark,
            };
        }
        let terms = Vec::from_iter(position.iter().zip(extent.strides.iter().map(|&stride| stride as i64)));
        let afresh =
            options.iter().filter(|options| options.way == Way::Afresh && matches!(options.reach, Reach::Runs { .. }));
        let most_reads = (afresh.count() * lanes.len) as u64 * extent.sides.iter().max().map_or(0, |&side| side as u64);
        Ok(Batch { cells: lanes.wrapping_sum((0, &terms)), marks, options, position, most_reads })
    }
}

/// Positions that are spread over the upper three quarters of each side, in order if the rule sorts them.
fn probes(extent: &Extent, job: &Job<'_>) -> Vec<Vec<i64>> {
    let mut state = 0u64;
    let mut entry = |&side: &usize| {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let fraction = (state ^ state >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 48;
        (side - 1 - (((side - side / 4) * fraction as usize) >> 16)) as i64
    };
    let mut probes = Vec::from_iter((0..PROBES).map(|_| Vec::from_iter(extent.sides.iter().map(&mut entry))));
    probes.iter_mut().for_each(|probe| job.program.model.sort(probe));
    probes
}

fn columns(positions: &[Vec<i64>], lanes: Lanes) -> Vec<Column> {
    let column = |axis: usize| lanes.column(positions.iter().map(|position| position[axis] as i32).collect());
    (0..positions[0].len()).map(column).collect()
}

/// Whether the interpreter, which skips stretches of candidates, takes fewer steps than testing them all does.
fn is_sparse(case: &Loops<i64>, strands: &[Vec<i64>], extent: &Extent, bits: Bits, job: &Job<'_>) -> Result<bool> {
    if !case.has_candidates() {
        return Ok(false);
    }
    let (lanes, mut lister, mut by_columns) = (Lanes { len: 1, bits }, Lister::new(job.control), 0);
    let probes = &probes(extent, job)[..2];
    for probe in probes.chunks(1) {
        let position = columns(probe, lanes);
        let mut frame = frame(lanes, &position, extent, Column::same(1));
        strands.iter().for_each(|fixed| drop(case.reach(fixed, false, &mut frame)));
        by_columns += frame.steps;
    }
    let before = job.control.steps_done();
    for probe in probes {
        lister.start_at(probe);
        let mut take = |_: Run<'_, i64>| {
            if job.control.steps_done() - before < by_columns { Ok(()) } else { Err(Halt::Asked) }
        };
        match case.list(&mut lister, &mut take) {
            Ok(()) => {}
            Err(Halt::Error(error)) if !matches!(*error, Error::Limit { .. }) => return Err(*error),
            Err(_) => return Ok(false),
        }
    }
    Ok(!case.has_divisors() && job.control.steps_done() - before < by_columns)
}

/// The ways from a position to a neighbour that may share a run with it, each with its first entry that is not 0 positive.
fn directions(step: &[i64], extent: &Extent) -> Vec<Vec<i64>> {
    let axes = step.len();
    let with = |entries: &[(usize, i64)]| {
        let mut direction = vec![0; axes];
        entries.iter().for_each(|&(axis, entry)| direction[axis] = entry);
        direction
    };
    let mut all = Vec::from_iter((1..=4).flat_map(|length| (0..axes).rev().map(move |axis| with(&[(axis, length)]))));
    let sign = step.iter().find(|&&gain| gain != 0).map_or(1, |gain| gain.signum());
    all.push(step.iter().map(|gain| gain.saturating_mul(sign)).collect());
    for (first, second) in
        (0..axes).flat_map(|second| (0..second).map(move |first| (first, second))).filter(|_| axes <= FEW_AXES)
    {
        for (a, b) in [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1)].into_iter().flat_map(|(a, b)| [(a, b), (a, -b)]) {
            all.push(with(&[(first, a), (second, b)]));
        }
    }
    let fits = |direction: &Vec<i64>| {
        direction.iter().zip(&extent.sides).all(|(entry, &side)| entry.unsigned_abs() < side as u64)
    };
    all.retain(|direction| fits(direction) && direction.iter().any(|&entry| entry != 0));
    all
}

impl Strand {
    /// The direction in which positions share most of their runs, and how. It is a guess, and affects only the time.
    fn neighbour(
        &self,
        case: &Loops<i64>,
        step: &[i64],
        can_slide: bool,
        extent: &Extent,
        bits: Bits,
        job: &Job<'_>,
    ) -> Result<Option<(Way, bool, Vec<i64>)>> {
        /// What keeping a start, and a window, costs at each position, in options that could be read instead.
        const OVERHEADS: [i64; 2] = [1, 12];
        let (mut positions, directions) = (probes(extent, job), directions(step, extent));
        for (direction, probe) in
            directions.iter().flat_map(|direction| (0..PROBES).map(move |probe| (direction, probe)))
        {
            positions.push(positions[probe].iter().zip(direction).map(|(entry, back)| (entry - back).max(0)).collect());
        }
        let lanes = Lanes { len: positions.len(), bits };
        let position = columns(&positions, lanes);
        let mut frame = frame(lanes, &position, extent, Column::same(1));
        let reach = case.reach(&self.fixed, false, &mut frame);
        job.control.tick(frame.steps + 100 * lanes.len as u64)?;
        let Reach::Runs { starts, counts, strides } = reach else { return Ok(None) };
        let ways = [Way::Growing, Way::Sliding].into_iter().zip(OVERHEADS).take(1 + usize::from(can_slide));
        let mut best = (0, None);
        for (index, direction) in directions.into_iter().enumerate() {
            for ((way, overhead), is_reversed) in ways.clone().flat_map(|way| [(way, false), (way, true)]) {
                let saving = |probe: usize| {
                    let [(start, count), (old_start, old_count)] = [probe, PROBES * (index + 1) + probe]
                        .map(|lane| (i64::from(starts[lane]), i64::from(counts[lane])));
                    let (moved, stride) = (start - old_start, i64::from(strides[probe]));
                    let ahead = (stride != 0 && moved % stride == 0).then(|| moved / stride)?;
                    let (dropped, added) = (ahead, ahead + count - old_count);
                    let (dropped, added) = if is_reversed { (-added, -dropped) } else { (dropped, added) };
                    let is_shared = count > 0 && added >= 0 && (dropped == 0 || dropped > 0 && way == Way::Sliding);
                    is_shared.then_some(old_count - 2 * dropped - overhead)
                };
                let total = (0..PROBES)
                    .map(|probe| saving(probe).unwrap_or(if counts[probe] > 0 { -overhead } else { 0 }))
                    .sum();
                if total > best.0 {
                    best = (total, Some((way, is_reversed, direction.clone())));
                }
            }
        }
        Ok(best.1)
    }
}

impl Places {
    /// Each line gets the number of its first position, in a box that has only as much of the direction's first axis as one
    /// step takes. A table that is filled in order is on only the lines of the later axes at one time, so the others may
    /// share places. `is_roomy` asks for a place for every line all the same, where those are few.
    fn along(direction: &[i64], extent: &Extent, is_roomy: bool, most: usize) -> Option<Self> {
        const FEW_LINES: usize = 1 << 14;
        let axis = direction.iter().position(|&entry| entry != 0)?;
        let mut sides = extent.sides.clone();
        sides[axis] = direction[axis] as usize;
        let (lines, is_slanted) = (Extent::new(sides), direction[axis + 1..].iter().any(|&entry| entry != 0));
        let room = |lines: usize| (lines << usize::from(is_slanted)).next_power_of_two();
        let (needed, every) = (room(lines.strides[axis] * lines.sides[axis]), room(lines.len));
        let count = if is_roomy && every <= FEW_LINES.min(most) { every } else { needed };
        let mut factors = Vec::from_iter(lines.strides.iter().map(|&stride| stride as i64));
        factors[..if count == every { 0 } else { axis }].fill(0);
        let per_step = factors.iter().zip(direction).map(|(factor, entry)| factor * entry).sum::<i64>();
        (count <= most).then_some(Self { factors, quotient: (axis, direction[axis], -per_step), first: 0, count })
    }

    fn of(&self, lanes: Lanes, position: &[Column]) -> Vec<i32> {
        if self.count == 0 {
            return Vec::new();
        }
        let (axis, divisor, factor) = self.quotient;
        let quotient = lanes.apply(Op::Divide, &position[axis], &Column::same(divisor));
        let terms = Vec::from_iter(position.iter().zip(self.factors.iter().copied()).chain([(&quotient, factor)]));
        let (mut places, mask, first) = (lanes.wrapping_sum((0, &terms)), self.count as i32 - 1, self.first as i32);
        places.iter_mut().for_each(|place| *place = (*place & mask) + first);
        places
    }
}
