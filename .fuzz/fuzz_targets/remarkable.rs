#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| inkstyle_fuzz::check_reader("ink.rm", "reMarkable .lines file, version=", bytes));
