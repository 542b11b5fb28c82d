//! All that knows of the interpreter. `_native.pyi` describes it.

use std::time::Duration;

use num_bigint::BigUint;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList};

use crate::job;
use crate::keywords::Keywords;
use crate::tasks;
use crate::value::Value;

/// Work in the background. It stops when it is dropped.
#[pyclass(frozen, module = "knights._native")]
struct Job(job::Job);

#[pymethods]
impl Job {
    #[new]
    fn new(task: &str, keywords: &str, cells: &[u8], counts: Vec<BigUint>) -> PyResult<Job> {
        let task = tasks::named(task).ok_or_else(|| PyValueError::new_err("no such task"))?;
        let keywords = Keywords::new(keywords, cells, counts)
            .map_err(|error| PyValueError::new_err(format!("unreadable keywords: {error}")))?;
        Ok(Job(job::Job::start(task, keywords)?))
    }

    /// The messages that come within this time, or `None` after the last. It releases the GIL.
    fn wait<'py>(&self, py: Python<'py>, milliseconds: u64) -> PyResult<Bound<'py, PyAny>> {
        let messages = py.detach(|| self.0.wait(Duration::from_millis(milliseconds)));
        to_python(py, messages.map(Value::List).into())
    }

    /// The share of the work that is done.
    fn done(&self) -> f64 {
        self.0.done()
    }

    /// Asks the work to end.
    fn stop(&self) {
        self.0.stop();
    }
}

fn to_python(py: Python<'_>, value: Value) -> PyResult<Bound<'_, PyAny>> {
    match value {
        Value::None => Ok(py.None().into_bound(py)),
        Value::Bool(truth) => truth.into_bound_py_any(py),
        // A large number goes through `int.from_bytes`.
        Value::Int(number) => match i64::try_from(&number) {
            Ok(small) => small.into_bound_py_any(py),
            Err(_) => number.into_bound_py_any(py),
        },
        Value::Float(number) => number.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::Bytes(bytes) => Ok(PyBytes::new(py, &bytes).into_any()),
        Value::List(items) => {
            let list = PyList::empty(py);
            items.into_iter().try_for_each(|item| list.append(to_python(py, item)?))?;
            Ok(list.into_any())
        }
        Value::Record(fields) => {
            let dict = PyDict::new(py);
            fields
                .into_iter()
                .try_for_each(|(name, it)| dict.set_item(name, to_python(py, it)?))?;
            Ok(dict.into_any())
        }
    }
}

/// The compiled part of knights. Use the functions of the package instead.
#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Job>()?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))
}
