//! All that knows of the interpreter. `_native.pyi` describes it.

use std::time::Duration;

use knights_board::Square;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyString};

use crate::job;
use crate::keywords::Keywords;
use crate::tasks;
use crate::value::Value;

/// No keyword is deeper, and a list may hold itself.
const MOST_NESTING: usize = 8;

/// Work in the background. It stops when it is dropped.
#[pyclass(frozen, module = "knights._native")]
struct Job(job::Job);

#[pymethods]
impl Job {
    /// `plain` turns what is no built-in value, such as a NumPy array, into one.
    #[new]
    fn new(
        task: &str,
        keywords: &Bound<PyDict>,
        cells: &[u8],
        plain: &Bound<PyAny>,
    ) -> PyResult<Job> {
        let task = tasks::named(task).ok_or_else(|| PyValueError::new_err("no such task"))?;
        let read = |(name, value): (Bound<PyAny>, Bound<PyAny>)| {
            let (py, name) = (plain.py(), name.extract::<String>()?);
            let value = from_python(&value, plain, MOST_NESTING).map_err(|error| {
                let message = format!("{name}: {}", error.value(py));
                match error {
                    _ if error.is_instance_of::<PyTypeError>(py) => PyTypeError::new_err(message),
                    _ if error.is_instance_of::<PyValueError>(py) => PyValueError::new_err(message),
                    other => other,
                }
            })?;
            Ok((name, value))
        };
        let named = keywords.iter().map(read).collect::<PyResult<_>>()?;
        let cells = cells.as_chunks().0.iter().map(|&bytes| Square::new(u32::from_ne_bytes(bytes)));
        Ok(Job(job::Job::start(task, Keywords { named, cells: cells.collect() })?))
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

fn from_python(given: &Bound<PyAny>, plain: &Bound<PyAny>, depth: usize) -> PyResult<Value> {
    let too_deep = || PyValueError::new_err("it is nested too deeply");
    let inner =
        |it: Bound<PyAny>| from_python(&it, plain, depth.checked_sub(1).ok_or_else(too_deep)?);
    Ok(if given.is_instance_of::<PyString>() {
        Value::Text(given.extract()?)
    } else if given.is_instance_of::<PyBool>() {
        Value::Bool(given.extract()?)
    } else if given.is_instance_of::<PyInt>() {
        Value::Int(given.extract()?)
    } else if given.is_instance_of::<PyFloat>() {
        Value::Float(given.extract()?)
    } else if given.is_instance_of::<PyList>() {
        Value::List(given.try_iter()?.map(|item| inner(item?)).collect::<PyResult<_>>()?)
    } else if given.is_none() {
        Value::None
    } else {
        inner(plain.call1((given,))?)?
    })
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
