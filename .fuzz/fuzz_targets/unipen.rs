#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| inkstyle_fuzz::check_reader("ink.unp", ".VERSION 1.0\n", bytes));
