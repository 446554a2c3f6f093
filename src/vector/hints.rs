//! Hints that make a large table quicker to reach. None changes what is in it.

/// Starts to bring an item into the cache.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it reads nothing that the program can see.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(item).cast());
    }
    let _ = item;
}

/// Asks for huge pages under memory that is not written yet, which spares most misses of the address cache.
#[allow(unsafe_code)]
pub(crate) fn use_huge_pages<T>(memory: &mut [T]) {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        let bytes = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
        if bytes > 0 {
            let advice = rustix::mm::Advice::LinuxHugepage;
            // SAFETY: the range lies within `memory`, and this advice changes neither its contents nor who may use it.
            let _ = unsafe { rustix::mm::madvise(start.add(skipped).cast(), bytes, advice) };
        }
    }
    let _ = memory;
}
