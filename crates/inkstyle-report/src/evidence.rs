//! The pages behind `identify`, `compare` and `evaluate writers`.
