//! Another Rust library that a game might link, with its own allocations and unwinding.

/// Counts the digits of a number, or gives 0 for one that it panics at.
#[unsafe(no_mangle)]
pub extern "C" fn other_count_digits(number: i32) -> usize {
    std::panic::set_hook(Box::new(|_| {}));
    std::panic::catch_unwind(|| u32::try_from(number).unwrap().to_string().len()).unwrap_or(0)
}
