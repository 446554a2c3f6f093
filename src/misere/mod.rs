//! Misère theory for any game: canonical forms, the genus and quotients.

mod algebra;
mod arena;
mod form;
mod genus;
mod notation;
mod quotient;
mod structure;

pub(crate) use algebra::{Form, FormList, Forms};
pub(crate) use arena::Arena;
pub use form::MisereForm;
pub(crate) use genus::Genera;
pub use genus::{Genus, GenusKind};
pub(crate) use quotient::{Element, Generators, Hunt, Parts};
pub use quotient::{Quotient, Unfinished};
