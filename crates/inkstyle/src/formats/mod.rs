//! Ink files, into and out of [`ink`](crate::ink). Nothing else reads them.
