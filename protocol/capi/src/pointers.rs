//! Reading and writing the caller's memory.

use std::ffi::{CStr, c_char};
use std::marker::PhantomData;
use std::slice;

use crate::error::{Error, Result};

/// No struct will be this large, so such a `size` was never set.
const MAX_STRUCT_BYTES: usize = 4096;

/// UTF-8 that ends with a zero byte.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct LambeerText(*const c_char);

// SAFETY: it is only an address, of bytes that belong to no thread.
unsafe impl Send for LambeerText {}

impl Default for LambeerText {
    fn default() -> Self {
        Self(c"".as_ptr())
    }
}

impl LambeerText {
    /// Text for the caller, which this library never reads back.
    pub(crate) fn lend(terminated: *const u8) -> Self {
        Self(terminated.cast())
    }

    /// Copies text from the caller, for whom null means none.
    pub(crate) fn optional(self, name: &str) -> Result<Option<String>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: it is not null, and the caller promises terminated text that lasts for the call.
        let text = unsafe { CStr::from_ptr(self.0) }.to_str();
        Ok(Some(text.map_err(|_| Error::argument(name, "is not UTF-8"))?.to_owned()))
    }

    pub(crate) fn required(self, name: &str) -> Result<String> {
        self.optional(name)?.ok_or_else(|| null(name))
    }
}

pub(crate) fn null(name: &str) -> Error {
    Error::argument(name, "is null")
}

/// A struct of the caller's, whose `size` has been checked.
pub(crate) struct Record<T> {
    start: *mut u8,
    size: usize,
    of: PhantomData<T>,
}

impl<T> Record<T> {
    /// # Safety
    /// `T` is `repr(C)`, begins with `size: u32`, and any bits are a `T`. `pointer` is null, or for
    /// as long as the record lives leads to that many bytes, which are writable if it is written.
    pub(crate) unsafe fn new(name: &str, pointer: *const T) -> Result<Self> {
        if pointer.is_null() {
            return Err(null(name));
        }
        // SAFETY: it is not null, and every version of the struct begins with its size.
        let size = unsafe { pointer.cast::<u32>().read_unaligned() } as usize;
        if !(size_of::<T>()..=MAX_STRUCT_BYTES).contains(&size) {
            return Err(Error::argument(
                name,
                format!("has a size of {size}; set it to the struct's sizeof"),
            ));
        }
        Ok(Self { start: pointer.cast_mut().cast(), size, of: PhantomData })
    }

    /// Refuses a newer caller's fields unless they are zero, since they could not be obeyed.
    pub(crate) fn read(self) -> Result<T> {
        // SAFETY: `new` found `size` bytes, which is at least a `T`, and the caller has zeroed or set them.
        let (value, newer) = unsafe {
            let newer = slice::from_raw_parts(self.start.add(size_of::<T>()), self.size - size_of::<T>());
            (self.start.cast::<T>().read_unaligned(), newer)
        };
        if newer.iter().any(|byte| *byte != 0) {
            return Err(Error::argument(
                "size",
                "covers fields that are set, and that this library does not know",
            ));
        }
        Ok(value)
    }

    /// Keeps the caller's `size`, and zeroes a newer caller's fields.
    pub(crate) fn write(self, value: T) {
        // SAFETY: `new` found `size` writable bytes, which is at least a `T`.
        unsafe {
            self.start.write_bytes(0, self.size);
            self.start.cast::<T>().write_unaligned(value);
            self.start.cast::<u32>().write_unaligned(self.size as u32);
        }
    }
}
