//! The pruned search, which knows no game: its memo, its threads, its checkpoints, and its way with misère play.

mod book;
mod memos;
mod meter;
mod misere;
mod pruned;
mod question;
mod saver;
mod space;
mod subject;
mod sums;
mod table;
#[cfg(test)]
mod tests;
mod values;

pub(crate) use memos::Memos;
pub(crate) use meter::{Halt, Meter, Round, Step};
pub(crate) use pruned::Search;
pub(crate) use space::{Memo, Root, Rules, Sink};
pub(crate) use subject::{Call, Packed, Subject};
pub(crate) use table::{Key, Words};
pub(crate) use values::{ANY, Dearest, Fact, LARGE, Values};
