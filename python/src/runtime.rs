//! Running library work from Python: without the GIL, stopped by Ctrl-C, safe after a fork, and never a panic.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use inkstyle_core::{Error, Progress};
use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use rayon::ThreadPool;

/// How often Python's signal handlers get their turn.
const PATIENCE: Duration = Duration::from_millis(30);

pyo3::import_exception!(inkstyle.errors, InkstyleError);
pyo3::import_exception!(inkstyle.errors, InputError);
pyo3::import_exception!(inkstyle.errors, SettingsError);
pyo3::import_exception!(inkstyle.errors, TooLittleDataError);
pyo3::import_exception!(inkstyle.errors, LimitError);
pyo3::import_exception!(inkstyle.errors, SavedFileError);
pyo3::import_exception!(inkstyle.errors, OverwriteError);

static THREADS: AtomicUsize = AtomicUsize::new(0);
/// The pool, with the process and the thread count that it was made for. Locked only with the GIL held, so no fork
/// can copy it locked.
static POOL: Mutex<Option<(u32, usize, Arc<ThreadPool>)>> = Mutex::new(None);

/// Sets the threads for later calls; 0 is all cores.
#[pyfunction]
pub fn set_threads(threads: usize) {
    THREADS.store(threads, Ordering::Relaxed);
}

fn pool(_gil: Python<'_>) -> PyResult<Arc<ThreadPool>> {
    let (process, threads) = (std::process::id(), THREADS.load(Ordering::Relaxed));
    let mut slot = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let pool = match slot.take() {
        Some((owner, count, pool)) if (owner, count) == (process, threads) => pool,
        stale => {
            // A fork copies the pool but not its threads, which dropping it would try to wake.
            std::mem::forget(stale.filter(|(owner, ..)| *owner != process));
            let built = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            Arc::new(built.map_err(|cause| PyRuntimeError::new_err(cause.to_string()))?)
        }
    };
    *slot = Some((process, threads, pool.clone()));
    Ok(pool)
}

struct Interrupt(AtomicBool);

impl Progress for Interrupt {
    fn cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Runs `work` on our threads while this one listens for signals.
pub fn run<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&dyn Progress) -> inkstyle_core::Result<T> + Send,
) -> PyResult<T> {
    let (pool, interrupt, mut signal) = (pool(py)?, Interrupt(AtomicBool::new(false)), None);
    let outcome = py.detach(|| {
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            let interrupt = &interrupt;
            scope.spawn(move |_| _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(interrupt))).ok()));
            loop {
                match receiver.recv_timeout(PATIENCE) {
                    Ok(outcome) => break outcome,
                    Err(mpsc::RecvTimeoutError::Disconnected) => break None,
                    Err(mpsc::RecvTimeoutError::Timeout) => {
                        signal = signal.take().or_else(|| Python::attach(|py| py.check_signals()).err());
                        interrupt.0.store(signal.is_some(), Ordering::Relaxed);
                    }
                }
            }
        })
    });
    match (signal, outcome) {
        (Some(signal), _) => Err(signal),
        (None, Some(result)) => result.map_err(raised),
        (None, None) => {
            Err(InkstyleError::new_err("inkstyle failed unexpectedly; this is a fault in it, not in your data"))
        }
    }
}

/// The Python exception for an error of the library.
pub fn raised(error: Error) -> PyErr {
    let message = crate::wording::worded(&error.message());
    match error {
        Error::Input(_) => InputError::new_err(message),
        Error::Settings(_) => SettingsError::new_err(message),
        Error::TooLittleData(_) => TooLittleDataError::new_err(message),
        Error::Limit(_) => LimitError::new_err(message),
        Error::Saved { .. } => SavedFileError::new_err(message),
        Error::WouldOverwrite(_) => OverwriteError::new_err(message),
        // With a number, Python picks the subclass, such as FileNotFoundError.
        Error::Io { cause, .. } => match cause.raw_os_error() {
            Some(number) => PyOSError::new_err((number, message)),
            None => PyOSError::new_err(message),
        },
        _ => InkstyleError::new_err(message),
    }
}
