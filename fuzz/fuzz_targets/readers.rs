//! Coverage-guided fuzzing of every reader. `tests/library/fuzz` runs the same code on seeded mutations.
#![no_main]

#[path = "../../tests/library/fuzz/exercise.rs"]
mod exercise;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    exercise::exercise(bytes);
});
