#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| inkstyle_fuzz::check_reader("ink.zip", "PK", bytes));
