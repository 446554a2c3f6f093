//! Nimber arithmetic on integers, iterables and NumPy arrays.

use bytemuck::Pod;
use num_bigint::BigUint;
use num_traits::{PrimInt, ToPrimitive, Zero};
use numpy::{PyArrayMethods, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::{PyValueError, PyZeroDivisionError};
use pyo3::prelude::*;

use super::arrays::with_integer_array;
use super::call::Call;
use super::integers::{read_natural, write_natural, wrong_type};
use crate::nimber::Field;
use crate::nimber::sums::{Seen, XorAndOr, backend, count_word_columns, read_columns, sealed::Sums};
use crate::{Control, Error, Limit, Limits, Play, Result};

type Object<'py> = Bound<'py, PyAny>;

const WHAT: &str = "a value";
/// Integers read between looks for Ctrl-C.
const BATCH: usize = 1 << 12;
/// The most values from an iterable that a mex keeps. It cannot drop any until it knows their number.
const MAX_KEPT: usize = 100_000_000;

/// Takes in numbers that are not negative.
trait Sink {
    fn take_words<T: PrimInt + Pod + Sync>(&mut self, words: &[T], xor: u64) -> PyResult<()>;
    fn take_integers(&mut self, integers: &[BigUint]) -> PyResult<()>;

    /// Takes in an iterable of integers or, if `in_pieces`, of contiguous arrays.
    fn take_all(&mut self, values: &Object<'_>, in_pieces: bool) -> PyResult<()> {
        let (py, mut batch) = (values.py(), Vec::new());
        for item in values.try_iter()? {
            let item = item?;
            if in_pieces {
                with_integer_array!(item, array => {
                    let array = array.try_readonly()?;
                    let words = array.as_slice()?;
                    self.take_words(words, checked_xor(words)?)?;
                }, return Err(wrong_type(&item, "a piece", "an integer array")));
            } else {
                batch.push(read_natural(&item, WHAT, Error::Position)?);
            }
            if in_pieces || batch.len() == BATCH {
                self.take_integers(&batch)?;
                batch.clear();
                py.check_signals()?;
            }
        }
        self.take_integers(&batch)
    }
}

/// The XOR of some words, unless one is negative. One pass finds out both.
fn checked_xor<T: PrimInt + std::fmt::Display>(words: &[T]) -> Result<u64> {
    let (xor, or) = backend().run(XorAndOr(words));
    xor.to_u64().filter(|_| or >= T::zero()).ok_or_else(|| {
        let negative = words.iter().copied().find(|&word| word < T::zero()).unwrap_or(or);
        Error::Position(format!("{WHAT} is {negative}, but cannot be negative"))
    })
}

struct Xor(BigUint);

impl Sink for Xor {
    fn take_words<T>(&mut self, _: &[T], xor: u64) -> PyResult<()> {
        self.0 ^= BigUint::from(xor);
        Ok(())
    }

    fn take_integers(&mut self, integers: &[BigUint]) -> PyResult<()> {
        self.0 ^= crate::nim_sum(integers);
        Ok(())
    }
}

struct Columns(Vec<u64>);

impl Sink for Columns {
    fn take_words<T: Pod>(&mut self, words: &[T], _: u64) -> PyResult<()> {
        match size_of::<T>() {
            1 => count_word_columns::<u8>(backend(), bytemuck::cast_slice(words), &mut self.0),
            2 => count_word_columns::<u16>(backend(), bytemuck::cast_slice(words), &mut self.0),
            4 => count_word_columns::<u32>(backend(), bytemuck::cast_slice(words), &mut self.0),
            _ => count_word_columns::<u64>(backend(), bytemuck::cast_slice(words), &mut self.0),
        }
        Ok(())
    }

    fn take_integers(&mut self, integers: &[BigUint]) -> PyResult<()> {
        BigUint::count_columns(integers, &mut self.0);
        Ok(())
    }
}

struct Mex {
    seen: Seen,
    kept: Vec<u32>,
}

impl Sink for Mex {
    fn take_words<T: PrimInt>(&mut self, words: &[T], _: u64) -> PyResult<()> {
        self.seen.mark(words);
        Ok(())
    }

    fn take_integers(&mut self, integers: &[BigUint]) -> PyResult<()> {
        self.kept.extend(integers.iter().map(|integer| integer.to_u32().unwrap_or(u32::MAX)));
        if self.kept.len() > MAX_KEPT {
            let message = format!("mex takes at most {MAX_KEPT} values from an iterable; a NumPy array may have more");
            return Err(PyValueError::new_err(message));
        }
        Ok(())
    }
}

#[pyfunction]
pub(super) fn nim_sum<'py>(values: &Object<'py>, in_pieces: bool) -> PyResult<Object<'py>> {
    let mut sum = Xor(BigUint::ZERO);
    sum.take_all(values, in_pieces)?;
    write_natural(values.py(), &sum.0)
}

#[pyfunction]
pub(super) fn moore_sum<'py>(values: &Object<'py>, in_pieces: bool, m: &Object<'py>) -> PyResult<Object<'py>> {
    let (m, mut columns) = (read_natural(m, "m", Error::Rules)?, Columns(Vec::new()));
    columns.take_all(values, in_pieces)?;
    compute(values.py(), columns.0.len() as u64 * m.bits(), |control| read_columns(&columns.0, &m, control))
}

/// `count` is the size of an array that comes in pieces.
#[pyfunction]
pub(super) fn mex(values: &Object<'_>, count: Option<usize>) -> PyResult<u64> {
    let (limits, bytes) = (Limits::default(), count.unwrap_or(0) / 8);
    if bytes as u64 > limits.memory {
        return Err(limits.exceeded(Limit::Memory, format!("the mex of this array would take {bytes} bytes")).into());
    }
    let mut mex = Mex { seen: Seen::new(count.unwrap_or(0)), kept: Vec::new() };
    mex.take_all(values, count.is_some())?;
    Ok(if count.is_some() { mex.seen.least_missing() } else { crate::mex(&mex.kept) })
}

/// Runs arithmetic on numbers of this many bits, without the interpreter if it can be long.
fn compute<'py>(
    py: Python<'py>,
    bits: u64,
    work: impl FnOnce(&Control) -> Result<BigUint> + Send,
) -> PyResult<Object<'py>> {
    let (control, quiet) = (Control::default(), false.into_pyobject(py)?.to_owned().into_any());
    let result = match bits {
        ..1024 => work(&control)?,
        _ => Call::new(py, control.limits, Play::Normal, Some(&quiet))?.detached("", work)?,
    };
    write_natural(py, &result)
}

fn read(number: &Object<'_>) -> PyResult<BigUint> {
    read_natural(number, "a nimber", Error::Position)
}

#[pyfunction]
pub(super) fn nim_product<'py>(a: &Object<'py>, b: &Object<'py>) -> PyResult<Object<'py>> {
    let (py, a, b) = (a.py(), read(a)?, read(b)?);
    compute(py, a.bits().max(b.bits()), |control| Field(control).product(&a, &b))
}

#[pyfunction]
pub(super) fn nim_products(
    a: PyReadonlyArray1<'_, u64>,
    b: PyReadonlyArray1<'_, u64>,
    mut out: PyReadwriteArray1<'_, u64>,
) -> PyResult<()> {
    for ((out, &a), &b) in out.as_slice_mut()?.iter_mut().zip(a.as_slice()?).zip(b.as_slice()?) {
        *out = crate::nim_product(a, b);
    }
    Ok(())
}

#[pyfunction]
pub(super) fn nim_inverse<'py>(number: &Object<'py>) -> PyResult<Object<'py>> {
    let (py, number) = (number.py(), read(number)?);
    if number.is_zero() {
        return Err(PyZeroDivisionError::new_err("the nimber 0 has no inverse"));
    }
    compute(py, number.bits(), |control| Field(control).inverse(&number))
}

#[pyfunction]
pub(super) fn nim_sqrt<'py>(number: &Object<'py>) -> PyResult<Object<'py>> {
    let (py, number) = (number.py(), read(number)?);
    compute(py, number.bits(), |control| Field(control).sqrt(&number))
}

#[pyfunction]
pub(super) fn nim_power<'py>(base: &Object<'py>, exponent: &Object<'py>) -> PyResult<Object<'py>> {
    let (py, base, exponent) = (base.py(), read(base)?, read(exponent)?);
    compute(py, base.bits().max(exponent.bits()), |control| Field(control).pow(&base, &exponent))
}
