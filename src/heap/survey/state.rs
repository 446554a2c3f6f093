//! A survey as the contents of a checkpoint. docs/formats.md lists the fields.

use std::borrow::Cow;

use super::Run;
use super::preperiod::PreperiodSearch;
use super::tally::{Seen, Tally};
use super::watch::{Finding, MOST_WINDOWS, STRIDE, Watch};
use crate::heap::engine::{Engine, Job, Pass, Space};
use crate::heap::period::Period;
use crate::heap::sequence::{Recurrence, Sequence};
use crate::heap::values::{Values, Window, with_cells};
use crate::run::{
    Control, Result, brief,
    checkpoint::{Checkpoint, Reader},
};
use crate::vector::{Backend, Cell};

#[derive(Default)]
struct Writer<'a>(Vec<Cow<'a, [u8]>>);

impl<'a> Writer<'a> {
    fn words(&mut self, words: impl IntoIterator<Item = u64>) {
        self.0.push(words.into_iter().flat_map(u64::to_le_bytes).collect());
    }

    /// A count, and then the items, least significant byte first.
    fn items<C: Cell>(&mut self, items: &'a [C]) {
        self.words([items.len() as u64]);
        let bytes = bytemuck::cast_slice::<C, u8>(items);
        let swapped = || bytes.chunks(size_of::<C>()).flat_map(|item| item.iter().rev().copied()).collect();
        self.0.push(if cfg!(target_endian = "big") { swapped() } else { bytes.into() });
    }

    /// A count, and then each window's end and values.
    fn windows(&mut self, windows: &'a [Window]) {
        self.words([windows.len() as u64]);
        for window in windows {
            self.words([window.end as u64]);
            self.items(&window.values);
        }
    }

    fn period(&mut self, period: Option<Period>) {
        self.words(period.map_or([0; 3], |found| [found.preperiod, found.period, found.saltus]));
    }
}

fn width_of<C>(_: &[C]) -> u64 {
    size_of::<C>() as u64
}

fn read_period(fields: &mut Reader<'_>) -> Option<Option<Period>> {
    let (preperiod, period, saltus) = (fields.word()?, fields.word()?, fields.word()?);
    Some((period > 0).then_some(Period { preperiod, period, saltus, proved: true }))
}

fn read_pairs(fields: &mut Reader<'_>) -> Option<impl Iterator<Item = (u64, u64)>> {
    let pairs = fields.items(16)?.as_chunks::<8>().0.as_chunks().0.iter();
    Some(pairs.map(|&[first, second]| (u64::from_le_bytes(first), u64::from_le_bytes(second))))
}

fn number(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte))
}

/// At most `most` windows of `len` values, in increasing order.
fn read_windows(fields: &mut Reader<'_>, len: usize, most: usize) -> Option<Vec<Window>> {
    let count = fields.size().filter(|&count| count <= most && (count == 0 || len == Watch::window_len(len)))?;
    let mut window = || {
        let (end, values) = (fields.size()?, fields.items(2)?.chunks(2).map(|value| number(value) as u16));
        Some(Window { end, values: values.collect() }).filter(|window| window.values.len() == len && end >= len)
    };
    let windows: Vec<_> = (0..count).map(|_| window()).collect::<Option<_>>()?;
    windows.is_sorted_by(|earlier, later| earlier.end < later.end).then_some(windows)
}

/// The work under way, which format 1 does not have.
fn read_unfinished(
    fields: &mut Reader<'_>,
    len: usize,
    heap: usize,
) -> Option<(Option<PreperiodSearch>, Option<Pass>)> {
    let (period, next, preperiod) = (fields.size()?, fields.size()?, fields.size()?);
    let cursors = [read_windows(fields, len, 1)?.pop(), read_windows(fields, len, 1)?.pop()];
    let (first, words) = (fields.size()?, read_pairs(fields)?);
    let missing = words.map(|(low, high)| u128::from(high) << 64 | u128::from(low)).collect();
    let fits = next.checked_add(period)? <= heap && preperiod <= next && first <= heap.div_ceil(2);
    let search = (period > 0).then_some(PreperiodSearch { period, next, preperiod, cursors });
    fits.then_some((search, (first > 0).then_some(Pass { heap, first, missing })))
}

/// The fields of a checkpoint, which agree with one another.
struct Stored<'a> {
    tally: Tally,
    period: Option<Period>,
    width: usize,
    /// The values before the gap and after it.
    values: [&'a [u8]; 2],
    space: Option<Space>,
    watch: Option<Watch>,
    windows: Vec<Window>,
    pass: Option<Pass>,
}

impl<'a> Stored<'a> {
    fn read(fields: &mut Reader<'a>, format: u32, heaps: u64) -> Option<Self> {
        let seen: Vec<Seen> = read_pairs(fields)?.map(|(count, last)| Seen { count, last }).collect();
        let tally = Tally { heaps, seen, records: read_pairs(fields)?.collect() };
        let (period, width) = (read_period(fields)?, fields.size().filter(|width| [1, 2, 4].contains(width))?);
        let values = [fields.items(width)?, fields.items(width)?];
        let (mask, flipped) = (u32::try_from(fields.word()?).ok()?, fields.size().filter(|&flipped| flipped <= 2)?);
        let space = (mask != 0).then_some(Space { mask, flipped_at: flipped.checked_sub(1) });
        let (len, next, seen) = (fields.size()?, fields.size()?, read_period(fields)?);
        let windows = read_windows(fields, len, MOST_WINDOWS)?;
        let (search, pass) =
            if format == 1 { (None, None) } else { read_unfinished(fields, len, heaps.try_into().ok()?)? };
        let finding = seen.map(Finding::Seen).or(search.map(Finding::Recurs)).unwrap_or(Finding::Nothing);
        let watch = (len > 0).then(|| Watch::new(len, next, &windows, finding));
        let stored = Self { tally, period, width, values, space, watch, windows, pass };
        (fields.0.is_empty() && stored.is_consistent()).then_some(stored)
    }

    fn is_consistent(&self) -> bool {
        let Tally { heaps, seen, records } = &self.tally;
        let [head, tail] = self.values.map(|values| (values.len() / self.width) as u64);
        let fits =
            |found: Period| found.preperiod.saturating_add(found.period) <= *heaps && found.saltus <= u32::MAX.into();
        let is_counted = |value: &[u8]| (number(value) as usize) < seen.len() / 2;
        let window_fits = |window: &Window| {
            window.end as u64 <= *heaps && window.values.iter().all(|&value| usize::from(value) < seen.len() / 2)
        };
        let watch_fits = |watch: &Watch| match &watch.finding {
            Finding::Nothing => {
                let is_recent = watch.next as u64 <= *heaps + STRIDE as u64
                    && watch.next.saturating_sub(watch.len) as u64 >= heaps - tail;
                is_recent
                    && watch.next.is_multiple_of(STRIDE)
                    && self.windows.last().is_none_or(|last| last.end <= watch.next)
            }
            Finding::Recurs(search) => search.cursors.iter().flatten().all(window_fits),
            Finding::Seen(found) => fits(*found) && found.saltus == 0,
        };
        seen.iter().try_fold(0, |sum: u64, seen| sum.checked_add(seen.count)) == Some(*heaps)
            && seen.iter().all(|seen| seen.last < *heaps)
            && *heaps <= super::MAX_HEAPS
            && seen.len() as u64 == records.last().map_or(0, |record| record.1.saturating_add(1).saturating_mul(2))
            && self.values.iter().all(|values| values.chunks(self.width).all(is_counted))
            && self.period.is_none_or(|found| fits(found) && (found.saltus == 0 || self.space.is_none()))
            && self.windows.iter().all(window_fits)
            && match self.space {
                None => head == *heaps && tail == 0 && self.watch.is_none() && self.pass.is_none(),
                Some(_) => head + tail < *heaps && self.watch.as_ref().is_none_or(watch_fits),
            }
    }

    fn values(&self, control: &Control) -> Result<Values> {
        let mut values = Values::default();
        values.reserve((self.values[0].len() + self.values[1].len()) / self.width + 1, control)?;
        for (index, stretch) in self.values.into_iter().enumerate() {
            if index == 1 && self.space.is_some() {
                let bits = self.tally.seen.len().div_ceil(2).next_power_of_two() as u32 - 1;
                values.skip_to(self.tally.heaps as usize - stretch.len() / self.width, bits, control)?;
            }
            for piece in stretch.chunks(1 << 16) {
                control.tick(piece.len() as u64)?;
                values.extend(&piece.chunks(self.width).map(number).collect::<Vec<_>>(), control)?;
            }
        }
        Ok(values)
    }
}

impl<'a, R: Recurrence> Run<'a, R> {
    pub fn save(&mut self, checkpoint: &mut Checkpoint) -> Result<()> {
        self.tally.catch_up(&self.sequence.values, self.control)?;
        // Apart from the observer, which may be why the run stops.
        let identity = self.rules.identity(self.tally.heaps, &Control::default())?;
        let engine = self.rules.engine(&mut self.sequence.work).map(|(_, engine)| &*engine);
        let space = engine.and_then(Engine::pinned);
        let (Tally { heaps, seen, records }, values, mut out) = (&self.tally, &self.sequence.values, Writer::default());
        out.items(identity.as_bytes());
        out.words([*heaps, seen.len() as u64].into_iter().chain(seen.iter().flat_map(|seen| [seen.count, seen.last])));
        out.words([records.len() as u64].into_iter().chain(records.iter().flat_map(|&(heap, value)| [heap, value])));
        out.period(self.sequence.period);
        let watch = self.watch.as_ref().filter(|_| space.is_some());
        with_cells!(values.cells(), cells => {
            let head = if space.is_some() { values.gap().start } else { cells.len() };
            // The watch may be behind, after an interrupt.
            let unwatched = watch.filter(|watch| matches!(watch.finding, Finding::Nothing));
            let unwatched = unwatched.map_or(0, |watch| values.len() + watch.len - watch.next);
            out.words([width_of(cells)]);
            out.items(&cells[..head]);
            out.items(&cells[head.max(cells.len().saturating_sub(head.max(unwatched)))..]);
        });
        out.words(
            space.map_or([0; 2], |space| [space.mask.into(), space.flipped_at.map_or(0, |parity| parity as u64 + 1)]),
        );
        out.words(watch.map_or([0; 2], |watch| [watch.len as u64, watch.next as u64]));
        let (search, seen) = match watch.map(|watch| &watch.finding) {
            Some(Finding::Recurs(search)) => (Some(search), None),
            Some(Finding::Seen(found)) => (None, Some(*found)),
            _ => (None, None),
        };
        out.period(seen);
        out.windows(if watch.is_some() { &values.windows } else { &[] });
        out.words(
            search.map_or([0; 3], |search| [search.period, search.next, search.preperiod].map(|heap| heap as u64)),
        );
        (0..2).for_each(|side| out.windows(search.map_or(&[], |search| search.cursors[side].as_slice())));
        let pass =
            engine.and_then(|engine| engine.pass.as_ref()).filter(|pass| pass.heap == values.len() && space.is_some());
        out.words(pass.map_or([0; 2], |pass| [pass.first as u64, pass.missing.len() as u64]));
        out.words(pass.into_iter().flat_map(|pass| &pass.missing).flat_map(|&bits| [bits as u64, (bits >> 64) as u64]));
        checkpoint.write(&out.0.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }

    /// Returns whether the values are sure to be this game's. If not, they must be [compared](Self::compare_values).
    pub fn load(&mut self, checkpoint: &Checkpoint, contents: &[u8]) -> Result<bool> {
        let (mut fields, control) = (Reader(contents), self.control);
        let damaged = || checkpoint.refuse("is damaged: its fields do not agree");
        let (Some(identity), Some(heaps)) = (fields.items(1), fields.word()) else {
            return Err(damaged());
        };
        let stored = Stored::read(&mut fields, checkpoint.format(), heaps).ok_or_else(damaged)?;
        // Only a game on the engine drops values, so for the others the file's own size bounds this call.
        let own = self.rules.identity(heaps.min(contents.len() as u64), control)?;
        let is_sure = !self.rules.must_compare_values(identity, &own);
        if is_sure && identity != own.as_bytes() {
            let (theirs, own) = (brief(String::from_utf8_lossy(identity).escape_debug()), brief(own));
            return Err(checkpoint.refuse(&format!("belongs to another game: {theirs}, and not {own}")));
        }
        let mut values = stored.values(control)?;
        if let Some(space) = stored.space {
            let (code, engine) = self.rules.engine(&mut self.sequence.work).ok_or_else(damaged)?;
            *engine = Engine::resuming(Job { code, backend: Backend::chosen()?, control }, &values, space)?
                .ok_or_else(damaged)?;
            if stored
                .watch
                .as_ref()
                .is_some_and(|watch| engine.state_len(code).map(Watch::window_len) != Some(watch.len))
            {
                return Err(damaged());
            }
            (values.windows, engine.pass) = (stored.windows, stored.pass);
        }
        (self.sequence.values, self.sequence.period) = (values, stored.period);
        (self.tally, self.watch) = (stored.tally, stored.watch);
        Ok(is_sure)
    }

    /// Computes each loaded value again, and refuses the checkpoint at the first that differs.
    pub fn compare_values(&self, checkpoint: &Checkpoint) -> Result<()> {
        let (stored, mut own) = (&self.sequence.values, Sequence::default());
        for heap in 0..stored.len() {
            self.control.set_progress(heap as u64, Some(stored.len() as u64));
            if own.values.len() <= heap {
                let _stored = self.control.ledger.hold(stored.bytes());
                own.step(self.rules, stored.len(), self.control)?;
            }
            let (theirs, value) = (stored.get(heap), own.values.get(heap));
            if theirs != value {
                let why =
                    format!("belongs to another game: heap {heap} has the value {theirs} there, and {value} here");
                return Err(checkpoint.refuse(&why));
            }
        }
        Ok(())
    }
}
