//! From an option as it is written to its moves: linear cases, and for each, nested loops or cones.

pub(super) mod cases;
pub(super) mod columns;
pub(super) mod cones;
mod divisors;
mod linear;
pub(super) mod loops;
mod nest;
