//! Chooses a search for each piece of a position: the packed search, the pruned search, or else the plain one.

use std::path::Path;

use foldhash::HashMap;

use super::Query;
use super::memory::Search;
use crate::game::{FoundSubject, ImpartialGame, Play, Private};
use crate::nimber::Nimber;
use crate::run::{Error, Result};
use crate::search::{Call, Form, Halt, LARGE, Step, Values};

/// What a pruned search says of a value.
pub(super) enum Answer {
    Is(u32),
    Unwanted,
    /// The question is left to the plain search.
    None,
}

impl<'a, G: ImpartialGame> Query<'a, G> {
    fn split(&self, position: &G::Position, pieces: &mut Vec<G::Position>) {
        if !self.game.components(position, pieces) {
            pieces.push(position.clone());
        }
    }

    /// The pieces of some positions, without the pairs of equal ones, which cancel in normal play.
    pub(super) fn unpaired_pieces<'p>(
        &self,
        positions: impl Iterator<Item = &'p G::Position>,
    ) -> Result<Vec<G::Position>>
    where
        G::Position: 'p,
    {
        let mut pieces = Vec::new();
        positions.for_each(|position| self.split(position, &mut pieces));
        if pieces.len() > 1 {
            let (mut unpaired, mut is_kept) = (HashMap::default(), vec![true; pieces.len()]);
            for (index, piece) in pieces.iter().enumerate() {
                self.budget.control.tick(1024)?;
                let form = self.game.canonical(piece.clone());
                match unpaired.remove(&form) {
                    Some(twin) => [index, twin].into_iter().for_each(|index: usize| is_kept[index] = false),
                    None => _ = unpaired.insert(form, index),
                }
            }
            let mut is_kept = is_kept.into_iter();
            pieces.retain(|_| is_kept.next() == Some(true));
        }
        Ok(pieces)
    }

    /// The value in normal play of a position that the game has no formula for.
    pub(super) fn searched_value(&mut self, position: &G::Position) -> Result<Nimber> {
        let mut pieces = Vec::new();
        let is_bounded = |piece: &G::Position| self.game.max_moves(piece).is_some();
        let is_pruned =
            is_bounded(position) || self.game.components(position, &mut pieces) && pieces.iter().any(is_bounded);
        if !is_pruned {
            return self.plain(|memos, game, budget| memos.values(game, budget).value(position));
        }
        let mut total = Nimber::ZERO;
        for piece in self.unpaired_pieces(std::iter::once(position))? {
            total += &self.piece_value(&piece)?;
        }
        Ok(total)
    }

    pub(super) fn piece_value(&mut self, piece: &G::Position) -> Result<Nimber> {
        match self.game.known_grundy(piece, self.budget.control)? {
            Some(value) => Ok(value),
            None => match self.ask_piece(piece, None)? {
                Answer::Is(value) => Ok(u64::from(value).into()),
                _ => self.plain(|memos, game, budget| memos.values(game, budget).value(piece)),
            },
        }
    }

    pub(super) fn piece_has_value(&mut self, piece: &G::Position, value: &Nimber) -> Result<bool> {
        let small = value.to_u64().filter(|&value| value < LARGE.ilog2().into());
        match small.map(|value| self.ask_piece(piece, Some(1 << value))).transpose()? {
            Some(Answer::Is(found)) => Ok(*value == u64::from(found)),
            Some(Answer::Unwanted) => Ok(false),
            Some(Answer::None) if self.game.known_grundy(piece, self.budget.control)?.is_none() => {
                Ok(self.plain(|memos, game, budget| memos.values(game, budget).value(piece))? == *value)
            }
            _ => Ok(self.piece_value(piece)? == *value),
        }
    }

    fn subject(&self, piece: &G::Position, play: Play) -> Result<FoundSubject<'a>> {
        match self.memory.packer {
            Some(packer) => packer(self.game, piece, play, self.budget.control),
            None => self.game.internals(Private).packed(piece, play, self.budget.control),
        }
    }

    fn ask_piece(&mut self, piece: &G::Position, wanted: Option<Values>) -> Result<Answer> {
        if self.game.max_moves(piece).is_none() {
            return Ok(Answer::None);
        }
        if let Some(subject) = self.subject(piece, Play::Normal)? {
            return self.packed(|call| subject.ask(call, wanted));
        }
        self.pruning(Search::Pruned, |query| {
            let (may_forget, memory) = (query.memory.packed.may_forget, &mut *query.memory);
            let bytes = |memo: &super::pruned::PrunedMemo<_>| memo.cache_info().memory;
            let ask = |memo: &mut super::pruned::PrunedMemo<_>| {
                memo.ask(query.game, &query.budget, may_forget, piece, wanted)
            };
            query.budget.control.ledger.account(&mut memory.pruned, bytes, ask)
        })
    }

    /// The pieces of a sum for the packed search, if it can take them all.
    fn subjects<'p>(
        &self,
        sum: impl IntoIterator<Item = &'p G::Position>,
        play: Play,
    ) -> Result<Option<Vec<Box<dyn crate::search::Subject + 'a>>>>
    where
        G::Position: 'p,
    {
        let (mut subjects, mut pieces) = (Vec::new(), Vec::new());
        for position in sum {
            if self.game.max_moves(position).is_none() {
                return Ok(None);
            }
            self.split(position, &mut pieces);
            for piece in pieces.drain(..) {
                self.budget.control.tick(1024)?;
                let Some(subject) = self.subject(&piece, play)? else { return Ok(None) };
                subjects.push(subject);
            }
        }
        Ok(Some(subjects))
    }

    /// The misère value of a sum by the packed search. All pieces but the hardest are replaced by their form.
    pub(super) fn ask_misere<'p>(
        &mut self,
        sum: impl IntoIterator<Item = &'p G::Position>,
        wanted: Option<Values>,
    ) -> Result<Answer>
    where
        G::Position: 'p,
    {
        let mut subjects = self.subjects(sum, Play::Misere)?.unwrap_or_default();
        subjects.sort_by_key(|subject| subject.difficulty());
        let Some((hardest, others)) = subjects.split_last() else { return Ok(Answer::None) };
        self.packed(|call| {
            let rest = others.iter().try_fold(Form::ZERO, |rest, subject| subject.form_beside(call, rest))?;
            hardest.ask_beside(call, rest, wanted)
        })
    }

    /// Has the packed searches of a sum save to a file.
    pub(super) fn open_checkpoint(&mut self, path: &Path, sum: &[G::Position], play: Play) -> Result<()> {
        let control = self.budget.control;
        let Some(subjects) = self.subjects(sum, play)? else {
            let why =
                "this game has no search that can be saved; of the built-in ones, Cram, Tac-Tix and Node Kayles do";
            return Err(Error::Checkpoint(format!("the checkpoint {} cannot be used: {why}", path.display())));
        };
        let mut question = Vec::new();
        subjects.iter().for_each(|subject| subject.identify(&mut question));
        self.memory.packed.open_checkpoint(path, question, control)
    }

    fn packed(&mut self, work: impl FnOnce(&mut Call<'_>) -> Step<Option<u32>>) -> Result<Answer> {
        let answer = self.pruning(Search::Packed, |query| {
            let (control, positions) = (query.budget.control, &query.budget.opened);
            let work = |memos: &mut _| work(&mut Call { memos, control, positions });
            control.ledger.account(&mut query.memory.packed, |memos| memos.size().1 as u64, work)
        })?;
        if matches!(answer, Answer::None) && self.memory.packed.has_checkpoint() {
            let why = "the search met a position that it cannot pack, or a value above 62";
            self.budget.control.warn(&format!("{why}; it goes on with one thread, and saves no more of its work"))?;
        }
        Ok(answer)
    }

    fn pruning(&mut self, search: Search, work: impl FnOnce(&mut Self) -> Step<Option<u32>>) -> Result<Answer> {
        let opened = self.budget.opened.get();
        let step = work(self);
        self.memory.failed = matches!(step, Err(Halt::Failed(_))).then_some(search);
        match step {
            Ok(value) => Ok(value.map_or(Answer::Unwanted, Answer::Is)),
            Err(Halt::Failed(error)) => Err(*error),
            Err(_) => {
                // The plain search has the whole limit, as it would have had without this try.
                self.budget.opened.set(opened);
                Ok(Answer::None)
            }
        }
    }
}
