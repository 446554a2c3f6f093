//! The crate through its public interface. It is one program, so that it is linked once.

mod classics;
mod conformance;
mod naive;
mod octal;
#[cfg(feature = "serde")]
mod serde;
mod solver;
